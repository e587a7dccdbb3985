package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Puts off the delete or the handover of a paused object, and the delete of a Namespace or a CRD
 * that would take one along.
 *
 * <p>It comes after all other rules, so that a pause changes only when a step is taken. Otherwise
 * the guard would see a smaller removal than the commit makes, and let the rest go.
 *
 * @param pauses gives the pause that is in force for a live object
 */
public record PauseRule(ObjectReader cluster, Function<JsonNode, Optional<SyncPause>> pauses) {

  public Plan applyTo(Plan plan) {
    return new Plan(
        plan.owner(),
        plan.steps().stream().map(this::check).toList(),
        plan.held(),
        plan.approved());
  }

  private Step check(Step step) {
    if (!(step instanceof Step.Delete || step instanceof Step.Transfer)) {
      return step;
    }
    JsonNode live = cluster.get(step.id()).orElseThrow();
    return pauses
        .apply(live)
        .or(() -> step instanceof Step.Delete ? pauseWithin(live) : Optional.empty())
        .<Step>map(pause ->
            new Step.Keep(
                step.id(),
                Step.Why.WAITING,
                pause.object().equals(step.id()) ? pause.describe() : "waits, since " + pause))
        .orElse(step);
  }

  /** A ReplicaSet keeps a copy of its Deployment's annotations, so not every mark counts. */
  private Optional<SyncPause> pauseWithin(JsonNode container) {
    return contentsOf(container).stream()
        .filter(object -> !Owner.namedBy(object).isEmpty() || !ObjectId.of(object).isBuiltIn())
        .flatMap(object -> pauses.apply(object).stream())
        .findFirst();
  }

  private List<JsonNode> contentsOf(JsonNode container) {
    ObjectId id = ObjectId.of(container);
    try {
      if (id.isCrd()) {
        return cluster.list(
            container.at("/spec/group").asText(), container.at("/spec/names/kind").asText(), "");
      }
      return DataKinds.isNamespace(id) ? cluster.contentsOf(id.name()) : List.of();
    } catch (ObjectReader.UnreadableException _) {
      // The guard holds what it cannot look into, so somebody has allowed this delete regardless.
      return List.of();
    }
  }
}
