/**
 * Validates what a walk has rendered. The engine finds the problems; this package picks the
 * schemas, judges how grave a problem is for its owner, and words it without any Secret value.
 */
@NullMarked
package dev.weir.features.preview.validation;

import org.jspecify.annotations.NullMarked;
