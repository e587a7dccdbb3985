/** Decides whether an owner's change may go now: policies, windows, approvals and promotion. */
@NullMarked
package dev.weir.engines.gate;

import org.jspecify.annotations.NullMarked;
