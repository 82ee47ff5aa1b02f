/** What the workbench asks of the server: its files, logins and statements. Uses {@code http}. */
@NullMarked
package io.civilizer.server.browser;

import org.jspecify.annotations.NullMarked;
