/** Column types, their Java values, and their Calcite counterparts. Uses error. */
@NullMarked
package io.civilizer.core.type;

import org.jspecify.annotations.NullMarked;
