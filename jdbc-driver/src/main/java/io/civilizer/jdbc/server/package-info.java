/** `civilizer serve`: Avatica's JSON protocol over HTTP, on one workspace. */
@NullMarked
package io.civilizer.jdbc.server;

import org.jspecify.annotations.NullMarked;
