/**
 * The workspace folder: its configuration file, its secrets and the places of its state. Uses
 * source and setting.
 */
@NullMarked
package io.civilizer.core.workspace;

import org.jspecify.annotations.NullMarked;
