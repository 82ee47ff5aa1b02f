/** The commands. Results go to standard output, and all else to standard error. */
@NullMarked
package io.civilizer.cli;

import org.jspecify.annotations.NullMarked;
