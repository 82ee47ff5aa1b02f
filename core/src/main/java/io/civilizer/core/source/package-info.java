/**
 * What a store must implement to be a source. Sources see plans, never an engine. Uses name and
 * type.
 */
@NullMarked
package io.civilizer.core.source;

import org.jspecify.annotations.NullMarked;
