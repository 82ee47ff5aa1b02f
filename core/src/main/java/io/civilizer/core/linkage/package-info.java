/** The linkage graph, and how its edges are found. Uses profile. */
@NullMarked
package io.civilizer.core.linkage;

import org.jspecify.annotations.NullMarked;
