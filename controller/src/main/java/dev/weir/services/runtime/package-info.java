/**
 * What every controller shares: the queue, finalizers, conditions, retries, events, metrics and
 * logs. A feature implements {@link dev.weir.services.runtime.Reconciler} and talks to the rest
 * through its {@link dev.weir.services.runtime.ReconcileContext}.
 */
@NullMarked
package dev.weir.services.runtime;

import org.jspecify.annotations.NullMarked;
