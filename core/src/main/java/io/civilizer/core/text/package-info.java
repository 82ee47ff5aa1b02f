/** Normalising and comparing text. Uses nothing else. */
@NullMarked
package io.civilizer.core.text;

import org.jspecify.annotations.NullMarked;
