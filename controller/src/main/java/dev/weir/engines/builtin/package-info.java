/**
 * What Kubernetes' Go types say about the fields of built-in kinds, and the rule for empty fields
 * that follows from it, {@link dev.weir.engines.builtin.EmptyFields}.
 */
@NullMarked
package dev.weir.engines.builtin;

import org.jspecify.annotations.NullMarked;
