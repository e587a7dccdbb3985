package dev.weir.services.action;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.ResourceType;
import java.time.Instant;

/**
 * Tells that Flux runs a cluster which has Weir's kinds, as before a take-over and after a
 * hand-back. No object shows it, since Weir writes them as Flux does.
 */
final class FluxLease {
  private static final String NAMESPACE = "flux-system";

  /** A shard's Lease has a suffix. While this one is held, every Weir waits. */
  private static final String NAME = "kustomize-controller-leader-election";

  private FluxLease() {}

  /** False if the viewer may not know. */
  static boolean isHeld(KubeClient kube) {
    return kube.may("get", ResourceType.LEASE, NAMESPACE, NAME)
        && kube.get(ResourceType.LEASE.ref(NAMESPACE, NAME))
            .filter(lease -> isHeld(lease.path("spec"), Instant.now()))
            .isPresent();
  }

  static boolean isHeld(JsonNode spec, Instant now) {
    return !spec.path("holderIdentity").asText("").isEmpty()
        && spec.hasNonNull("renewTime")
        && Instant.parse(spec.path("renewTime").asText())
            .plusSeconds(spec.path("leaseDurationSeconds").asInt())
            .isAfter(now);
  }
}
