package dev.weir.engines.gate;

import java.time.Instant;
import java.util.Optional;

/**
 * One thing that a change waits for.
 *
 * @param policy the DeployPolicy that asks for it, as {@code namespace/name}; empty if none does
 * @param message a clause, which stays the same for as long as the cause does
 * @param until when it ends by itself, if that is known
 */
public record Wait(WaitReason reason, String policy, String message, Optional<Instant> until) {}
