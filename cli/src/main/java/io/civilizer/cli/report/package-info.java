/** `civilizer report`: the linkage graph as a page, or for other graph tools. */
@NullMarked
package io.civilizer.cli.report;

import org.jspecify.annotations.NullMarked;
