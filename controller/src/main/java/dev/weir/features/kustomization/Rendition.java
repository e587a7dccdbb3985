package dev.weir.features.kustomization;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.kustomize.KustomizationSpec;
import dev.weir.api.kustomize.KustomizationStatus;
import dev.weir.api.meta.ApiJson;
import dev.weir.engines.gate.Version;
import dev.weir.services.desired.Build;
import dev.weir.services.gate.VersionSnapshot;
import dev.weir.services.runtime.Status;
import dev.weir.values.manifest.CommitInfo;
import dev.weir.values.manifest.ObjectId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What one run applies: a build, with the spec and the revision that gave it. */
record Rendition(Kustomization kustomization, Build build, Revision revision) {
  /** The fields of the spec that decide where and how the same objects are written. */
  private static final List<String> SETTINGS = List.of("kubeConfig", "ignore");

  /** The fields that say when and with whose rights. A change of them waits at no gate. */
  private static final List<String> UNGATED =
      List.of("interval", "retryInterval", "timeout", "serviceAccountName");

  /** What a {@link VersionSnapshot} keeps beside the objects. */
  private record Details(
      KustomizationSpec spec, String buildDigest, Map<String, String> metadata) {}

  /**
   * Gives a stored version the spec that it had, but with the present {@link #UNGATED} fields, and
   * with no way to delete that the user has turned off since.
   */
  static Rendition of(VersionSnapshot snapshot, Kustomization now) {
    ObjectNode stored = snapshot.details().deepCopy();
    ObjectNode spec = stored.withObjectProperty("spec");
    ObjectNode present = ApiJson.encode(now.spec());
    Stream.of("prune", "force")
        .forEach(field ->
            spec.put(field, spec.path(field).asBoolean() && present.path(field).asBoolean()));
    // An account of another cluster would mean nothing in this one.
    if (spec.path("kubeConfig").equals(present.path("kubeConfig"))) {
      spec.remove(UNGATED).setAll(present.retain(UNGATED));
    }
    Details details = ApiJson.decode(stored, Details.class);
    // Later commits that left the objects alone have moved the history's revision on.
    Revision revision =
        now.status().history().stream()
            .filter(entry -> snapshot.version().digest().equals(History.versionOf(entry).digest()))
            .map(entry -> Revision.of(entry.metadata()))
            .findFirst()
            .orElseGet(() -> Revision.of(details.metadata));
    return new Rendition(
        new Kustomization(now.metadata(), details.spec, now.status()),
        new Build(snapshot.objects(), details.buildDigest, List.of(), List.of()),
        revision);
  }

  /** Whether the last run succeeded with this very build and spec. */
  boolean isAsBefore() {
    KustomizationStatus status = kustomization.status();
    return status.observedGeneration() == kustomization.metadata().generation()
        && History.lastSucceededWith(status, build);
  }

  /** As {@link #isAsBefore}, and no run since has begun on anything else. */
  boolean isApplied() {
    return isAsBefore()
        && kustomization.status().conditions().stream()
            .anyMatch(condition ->
                condition.type().equals(Status.READY)
                    && condition.status().equals("True")
                    && condition.observedGeneration() == kustomization.metadata().generation());
  }

  Version version() {
    return VersionSnapshot.versionOf(build.objects(), settings(), revision.name());
  }

  VersionSnapshot snapshot(Map<ObjectId, List<String>> secretFields) {
    Map<String, String> metadata = new HashMap<>(revision.asMetadata());
    revision.commit().map(CommitInfo::asMetadata).ifPresent(metadata::putAll);
    return new VersionSnapshot(
        version(),
        ApiJson.encode(new Details(kustomization.spec(), build.digest(), metadata)),
        settings(),
        build.objects(),
        secretFields);
  }

  private ObjectNode settings() {
    return ApiJson.encode(kustomization.spec()).retain(SETTINGS);
  }
}
