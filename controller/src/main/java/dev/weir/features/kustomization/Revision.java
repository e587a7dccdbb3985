package dev.weir.features.kustomization;

import dev.weir.api.source.Artifact;
import dev.weir.values.manifest.CommitInfo;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The revision that a run applies.
 *
 * @param origin for an OCI artifact, the commit that it was made from
 */
record Revision(String name, @Nullable String origin, Optional<CommitInfo> commit) {
  static Revision of(Artifact artifact) {
    return new Revision(
        artifact.revision(),
        artifact.metadata().get("org.opencontainers.image.revision"),
        CommitInfo.in(artifact.metadata()));
  }

  /** From what {@link #asMetadata} and a commit's metadata have. */
  static Revision of(Map<String, String> metadata) {
    return new Revision(
        metadata.getOrDefault("revision", ""),
        metadata.get("originRevision"),
        CommitInfo.in(metadata));
  }

  /** What the owners that get a change first must have had. */
  String promoted() {
    return Objects.requireNonNullElse(origin, name);
  }

  /** As events and the history carry it. */
  Map<String, String> asMetadata() {
    return origin == null
        ? Map.of("revision", name)
        : Map.of("revision", name, "originRevision", origin);
  }
}
