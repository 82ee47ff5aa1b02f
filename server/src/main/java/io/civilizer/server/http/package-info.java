/** The HTTP port, which Avatica's protocol and the workbench share. */
@NullMarked
package io.civilizer.server.http;

import org.jspecify.annotations.NullMarked;
