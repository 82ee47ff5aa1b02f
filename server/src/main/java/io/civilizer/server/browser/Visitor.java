package io.civilizer.server.browser;

import io.civilizer.core.workspace.Users;
import java.util.Optional;

/**
 * Who has logged in at a browser.
 *
 * @param login empty for the owner, and on a server without users
 * @param isOwner whether they started {@code civilizer ui}, and so may name this machine's files
 */
record Visitor(String name, Optional<Users.User> login, boolean isOwner) {
  boolean isReadOnly() {
    return login.filter(Users.User::isReadOnly).isPresent();
  }
}
