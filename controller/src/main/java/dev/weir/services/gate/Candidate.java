package dev.weir.services.gate;

import dev.weir.engines.gate.Version;
import java.util.function.Supplier;

/**
 * What an owner wants now. Its suppliers are not asked for an owner that no gate concerns.
 *
 * @param promoted the revision that the owners of a policy's {@code after} must have had
 * @param isApplied whether the owner's status proves that it is applied already
 */
public record Candidate(
    Supplier<Version> version,
    Supplier<VersionSnapshot> snapshot,
    String promoted,
    boolean isApplied) {}
