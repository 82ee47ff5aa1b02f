/** Names of tables and columns: quoting, parsing and looking up. Uses text and error. */
@NullMarked
package io.civilizer.core.name;

import org.jspecify.annotations.NullMarked;
