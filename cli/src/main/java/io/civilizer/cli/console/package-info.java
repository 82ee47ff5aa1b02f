/** Shows SQL's results to people and programs: the console, scripts, and the output formats. */
@NullMarked
package io.civilizer.cli.console;

import org.jspecify.annotations.NullMarked;
