/** Cells, what is suspected of them, and what people decided. Values only. Uses name and type. */
@NullMarked
package io.civilizer.core.quality;

import org.jspecify.annotations.NullMarked;
