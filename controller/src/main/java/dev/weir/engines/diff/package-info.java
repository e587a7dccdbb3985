/** Compares objects field by field, and masks what stems from a Secret. */
@NullMarked
package dev.weir.engines.diff;

import org.jspecify.annotations.NullMarked;
