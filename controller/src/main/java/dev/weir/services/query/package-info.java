/**
 * A read model of a cluster that Weir or Flux runs: what needs a person, why, and what happened. It
 * only reads, with the rights of whoever asks.
 *
 * <p>{@link dev.weir.services.query.Triage} makes the judgements and sends no request. The three
 * queries feed it: status from lists or watches, and the others object by object.
 */
@NullMarked
package dev.weir.services.query;

import org.jspecify.annotations.NullMarked;
