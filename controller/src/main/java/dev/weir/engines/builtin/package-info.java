/**
 * What Kubernetes' Go types say about the fields of built-in kinds, and what follows from it: the
 * rule for empty fields, {@link dev.weir.engines.builtin.EmptyFields}, and a schema for each kind.
 */
@NullMarked
package dev.weir.engines.builtin;

import org.jspecify.annotations.NullMarked;
