/**
 * The workspace's two SQLite databases: people's decisions, and the index. Uses the records of
 * profile, linkage and quality.
 */
@NullMarked
package io.civilizer.core.store;

import org.jspecify.annotations.NullMarked;
