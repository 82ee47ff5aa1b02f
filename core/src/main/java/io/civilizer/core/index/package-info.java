/**
 * The offline run that profiles tables, links them and has them examined. Uses the rest of core.
 */
@NullMarked
package io.civilizer.core.index;

import org.jspecify.annotations.NullMarked;
