package dev.weir.features.stack;

import dev.weir.engines.gate.Version;
import dev.weir.engines.plan.Owner;
import dev.weir.services.gate.Deployable;
import dev.weir.services.runtime.Status;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A Stack or an instance, as the gates see it. Its status has the digest of what is applied, and
 * has none while another version is being written.
 *
 * @param selectedWith for an instance, its Stack
 */
record GatedOwner(Owner owner, List<Selected> selectedWith, Status status) implements Deployable {
  private static final String DIGEST = "lastAppliedDigest";

  @Override
  public Optional<Version> applied() {
    return Optional.ofNullable(status.get(DIGEST).textValue())
        .map(digest -> new Version(digest, status.get("lastAppliedRevision").asText("")));
  }

  boolean isAt(Version version) {
    return applied().filter(version::isSameAs).isPresent();
  }

  /** Runs the step that writes a version whole. */
  <T> T writing(Version version, Supplier<T> write) {
    if (!isAt(version)) {
      status.set(DIGEST, null);
    }
    T result = write.get();
    status.set(DIGEST, version.digest());
    status.set("lastAppliedRevision", version.revision());
    return result;
  }
}
