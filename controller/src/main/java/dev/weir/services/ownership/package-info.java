/**
 * Fills an {@link dev.weir.engines.plan.OwnershipIndex} from a running cluster. Start at {@link
 * dev.weir.services.ownership.Owners}.
 */
@NullMarked
package dev.weir.services.ownership;

import org.jspecify.annotations.NullMarked;
