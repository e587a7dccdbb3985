package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps what is older than the change that a policy rolls back. The change has taken such an object
 * over, as from another owner, so it is wanted both before and after. It stays in the inventory for
 * the next change to judge.
 *
 * <p>It comes after the other rules, so that an owner which wants the object back gets it.
 *
 * @param changedAt the epoch for a plan that is no such rollback
 * @param wanted what the owner itself takes back from a child that goes
 */
public record RollbackRule(ObjectReader cluster, Instant changedAt, Set<ObjectId> wanted) {

  public Plan applyTo(Plan plan) {
    return changedAt.equals(Instant.EPOCH)
        ? plan
        : new Plan(
            plan.owner(),
            plan.steps().stream().map(this::check).toList(),
            plan.held(),
            plan.approved());
  }

  private Step check(Step step) {
    return Optional.of(step)
        .filter(Step.Delete.class::isInstance)
        .flatMap(_ -> cluster.get(step.id()))
        .flatMap(live -> olderObjectOf(live, new HashSet<>()))
        .<Step>map(older ->
            new Step.Keep(
                step.id(),
                Step.Why.WAITING,
                (older.equals(step.id()) ? "" : "takes along " + older + ", which ")
                    + "existed before the change that is rolled back"))
        .orElse(step);
  }

  /** The object itself, or one that its deletion would delete. */
  private Optional<ObjectId> olderObjectOf(JsonNode live, Set<ObjectId> seen) {
    if (Instant.parse(live.at("/metadata/creationTimestamp").asText()).isBefore(changedAt)) {
      return Optional.of(ObjectId.of(live));
    }
    if (Owner.of(live).isEmpty() || live.path("spec").has("kubeConfig")) {
      return Optional.empty();
    }
    return InventoryEntry.idsOf(live).stream()
        .filter(id -> !id.isCrd() && !wanted.contains(id) && seen.add(id))
        .flatMap(id -> cluster.get(id).stream())
        .flatMap(child -> olderObjectOf(child, seen).stream())
        .findFirst();
  }
}
