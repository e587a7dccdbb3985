package dev.weir.features.kustomization;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.kustomize.KustomizationSpec;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.services.deploy.IgnoredFields;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.SpecDuration;
import dev.weir.services.source.SourceId;
import dev.weir.values.manifest.Key;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** What follows from a Kustomization's spec, with Flux's defaults. */
final class Specs {
  private static final Duration SHORTEST_TIMEOUT = Duration.ofSeconds(30);

  private Specs() {}

  static Owner ownerOf(Kustomization kustomization) {
    return new Owner(OwnerKind.KUSTOMIZATION, Key.of(kustomization.metadata()));
  }

  static SourceId sourceOf(Kustomization kustomization) {
    return SourceId.of(kustomization, kustomization.spec().sourceRef());
  }

  /** Whether one Kustomization has the source of another, and has yet to apply its revision. */
  static boolean isBehind(Kustomization one, Kustomization other, String revision) {
    return sourceOf(one).equals(sourceOf(other))
        && !revision.equals(one.status().lastAppliedRevision());
  }

  /** Stalls the run on a field that Weir cannot honour. */
  static void refuseUnsupported(KustomizationSpec spec) {
    if (spec.decryption() != null
        && !Objects.toString(spec.decryption().serviceAccountName(), "").isEmpty()) {
      throw Failure.stall(
          "BuildFailed",
          "spec.decryption.serviceAccountName is not supported: remove it, and name a Secret with age or OpenPGP keys in spec.decryption.secretRef");
    }
  }

  static Duration interval(KustomizationSpec spec) {
    return SpecDuration.of("interval", spec.interval());
  }

  static Duration retryInterval(KustomizationSpec spec) {
    return spec.retryInterval() == null
        ? interval(spec)
        : SpecDuration.of("retryInterval", spec.retryInterval());
  }

  /** It limits health checks and the wait for termination, and nothing else. */
  static Duration timeout(KustomizationSpec spec) {
    Duration timeout =
        spec.timeout() == null
            ? interval(spec).minus(SHORTEST_TIMEOUT)
            : SpecDuration.of("timeout", spec.timeout());
    return timeout.compareTo(SHORTEST_TIMEOUT) < 0 ? SHORTEST_TIMEOUT : timeout;
  }

  /** For an object, the fields that {@code spec.ignore} exempts from drift. */
  static Function<JsonNode, List<JsonPointer>> ignoredFields(KustomizationSpec spec) {
    return new IgnoredFields(spec.ignore(), "spec.ignore", false);
  }
}
