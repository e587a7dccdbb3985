/**
 * A read model of a cluster that Weir or Flux runs: what needs a person, why, and what happened. It
 * acts with the rights of whoever asks, and only {@link dev.weir.services.query.Pausing} writes.
 *
 * <p>{@link dev.weir.services.query.Triage} makes the judgements and sends no request. The status
 * and the console's {@code Overviews} feed it from lists or watches, and {@code WhyQuery} object by
 * object. The other ways in are {@code TreeQuery}, {@code ValuesQuery}, {@code HistoryQuery},
 * {@code HoldQuery} and {@code RevisionDiffs}.
 */
@NullMarked
package dev.weir.services.query;

import org.jspecify.annotations.NullMarked;
