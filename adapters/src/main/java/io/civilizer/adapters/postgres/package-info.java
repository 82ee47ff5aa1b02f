/** PostgreSQL as a source. Uses core alone. */
@NullMarked
package io.civilizer.adapters.postgres;

import org.jspecify.annotations.NullMarked;
