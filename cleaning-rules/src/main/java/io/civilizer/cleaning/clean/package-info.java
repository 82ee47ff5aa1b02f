/** The table function {@code clean}. It may use lineage and repairs. */
@NullMarked
package io.civilizer.cleaning.clean;

import org.jspecify.annotations.NullMarked;
