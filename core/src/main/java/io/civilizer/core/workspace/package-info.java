/**
 * The workspace folder: its configuration file, its secrets and the places of its state. Uses
 * source.
 */
@NullMarked
package io.civilizer.core.workspace;

import org.jspecify.annotations.NullMarked;
