/** The registered sources, and the names of their tables. Uses source and workspace. */
@NullMarked
package io.civilizer.core.catalog;

import org.jspecify.annotations.NullMarked;
