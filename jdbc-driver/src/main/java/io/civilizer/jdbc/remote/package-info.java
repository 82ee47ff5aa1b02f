/** The driver's side of a connection to `civilizer serve`. */
@NullMarked
package io.civilizer.jdbc.remote;

import org.jspecify.annotations.NullMarked;
