package dev.weir.features.kustomization;

import dev.weir.values.manifest.Key;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.kustomize.KustomizationSpec;
import dev.weir.api.kustomize.SourceReference;
import dev.weir.api.meta.KubeConfigReference;
import dev.weir.services.apply.IgnoredFields;
import dev.weir.services.cluster.Owner;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.SpecDuration;
import dev.weir.services.source.SourceId;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What follows from a Kustomization's spec, with Flux's defaults. */
final class Specs {
  private static final Duration SHORTEST_TIMEOUT = Duration.ofSeconds(30);

  private Specs() {}

  static Owner ownerOf(Kustomization kustomization) {
    return new Owner(Owner.Type.KUSTOMIZATION, Key.of(kustomization.metadata()));
  }

  static SourceId sourceOf(Kustomization kustomization) {
    SourceReference reference = kustomization.spec().sourceRef();
    return new SourceId(
        reference.kind(),
        Key.of(kustomization.metadata()).resolve(reference.namespace(), reference.name()));
  }

  /** Equal for Kustomizations that are known to deploy to the same cluster; empty for the local. */
  static String clusterOf(Kustomization kustomization) {
    return clusterOf(kustomization.metadata().namespace(), kustomization.spec().kubeConfig());
  }

  static String clusterOf(String namespace, @Nullable KubeConfigReference reference) {
    return reference == null ? "" : namespace + "/" + reference;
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
