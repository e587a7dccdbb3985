/**
 * Why a workload is not healthy, as a pure function of its pods, claims and Events.
 *
 * <p>A cause's message goes into conditions and alerts, so it keeps two rules. It stays the same
 * while the cause does: no counts, times or generated names. And it never quotes what a container
 * wrote (logs, a termination message, a probe's output), which may hold the value of a Secret that
 * Weir has never read and so cannot mask.
 */
@NullMarked
package dev.weir.engines.diagnosis;

import org.jspecify.annotations.NullMarked;
