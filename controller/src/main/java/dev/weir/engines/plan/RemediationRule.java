package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps what existed before the release whose failure is being undone. */
public final class RemediationRule {
  /** A release puts it on an object that it takes over from no owner, as from kubectl. */
  public static final String ADOPTED = "weir.dev/adopted";

  private RemediationRule() {}

  public static boolean isAdopted(JsonNode live) {
    return live.at("/metadata/annotations").has(ADOPTED);
  }

  /**
   * An adopted object leaves the inventory, as if the release had never seen it. Any other older
   * one came from an earlier revision or another owner, so nothing else tracks it, and it stays
   * listed.
   */
  static Optional<Step> check(Cause.Remediation remediation, JsonNode live, ObjectReader cluster) {
    ObjectId id = ObjectId.of(live);
    if (isAdopted(live) || remediation.existedBefore().test(live)) {
      return Optional.of(
          new Step.Keep(
              id,
              isAdopted(live) ? Step.Why.PROTECTED : Step.Why.WAITING,
              "existed before the release"));
    }
    return olderObjectOf(live, cluster, new HashSet<>())
        .map(older ->
            new Step.Keep(
                id,
                Step.Why.WAITING,
                "takes along " + older + ", which existed before the release"));
  }

  /** Something that a child owner has adopted, and that its deletion would delete. */
  private static Optional<ObjectId> olderObjectOf(
      JsonNode owner, ObjectReader cluster, Set<ObjectId> seen) {
    if (Owner.of(owner).isEmpty()
        || owner.path("spec").has("kubeConfig")
        || !seen.add(ObjectId.of(owner))) {
      return Optional.empty();
    }
    String born = owner.at("/metadata/creationTimestamp").asText();
    return InventoryEntry.idsOf(owner).stream()
        .filter(id -> !id.isCrd())
        .flatMap(id -> cluster.get(id).stream())
        .flatMap(live ->
            isAdopted(live) || live.at("/metadata/creationTimestamp").asText().compareTo(born) < 0
                ? Stream.of(ObjectId.of(live))
                : olderObjectOf(live, cluster, seen).stream())
        .findFirst();
  }
}
