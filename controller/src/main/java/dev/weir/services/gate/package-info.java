/**
 * Stands between what an owner wants and what is applied. Start at {@code Passage}; the decisions
 * are in {@link dev.weir.engines.gate}.
 */
@NullMarked
package dev.weir.services.gate;

import org.jspecify.annotations.NullMarked;
