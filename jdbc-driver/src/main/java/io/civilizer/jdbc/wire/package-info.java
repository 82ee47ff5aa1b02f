/**
 * How columns, values and failures travel in Avatica's messages. The driver and the server share
 * it.
 */
@NullMarked
package io.civilizer.jdbc.wire;

import org.jspecify.annotations.NullMarked;
