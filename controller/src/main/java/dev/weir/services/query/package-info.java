/**
 * A read model of a cluster that Weir or Flux runs: what needs a person, why, and what happened. It
 * acts with the rights of whoever asks, and only {@link dev.weir.services.query.Pausing} writes.
 *
 * <p>{@link dev.weir.services.query.Triage} makes the judgements and sends no request. The three
 * queries feed it: status from lists or watches, and the others object by object.
 */
@NullMarked
package dev.weir.services.query;

import org.jspecify.annotations.NullMarked;
