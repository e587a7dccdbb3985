/**
 * Decides what happens to each object of an owner, and why. It only reads, through {@link
 * dev.weir.engines.plan.ObjectReader}, so the controller and the previews get the same answers.
 * Start at {@link dev.weir.engines.plan.WritePlanner} and {@link
 * dev.weir.engines.plan.RemovalPlanner}.
 */
@NullMarked
package dev.weir.engines.plan;

import org.jspecify.annotations.NullMarked;
