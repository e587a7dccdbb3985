package dev.weir.engines.validate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds a Service that selects no pods of its owner, although a workload has its name. Any other
 * Service may be for pods that an operator makes.
 */
public final class ServiceSelectors {
  private final Map<Key, JsonNode> workloads = new HashMap<>();

  /** Takes all objects of one owner. */
  public ServiceSelectors(List<? extends JsonNode> objects) {
    for (JsonNode object : objects) {
      ObjectId id = ObjectId.of(object);
      if (Workloads.isSelecting(id)) {
        workloads.put(new Key(id.namespace(), id.name()), object);
      }
    }
  }

  public Optional<Problem> problemOf(JsonNode object, Unknowns unknowns) {
    ObjectId id = ObjectId.of(object);
    JsonNode namesake = workloads.get(new Key(id.namespace(), id.name()));
    JsonNode selector = object.at("/spec/selector");
    if (!id.is("", "Service")
        || namesake == null
        || maySelect(selector, namesake, unknowns)
        || workloads.values().stream().anyMatch(other -> maySelect(selector, other, unknowns))) {
      return Optional.empty();
    }
    String label = Workloads.missed(selector, namesake.at(Workloads.POD_LABELS)).getFirst();
    return Optional.of(
        new Problem(
            Problem.Kind.SUSPECT,
            List.of("spec", "selector", label),
            "does not match the pods of the %s of the same name"
                .formatted(ObjectId.of(namesake).kind()),
            "; give them this label, or correct it"));
  }

  private static boolean maySelect(JsonNode selector, JsonNode workload, Unknowns unknowns) {
    JsonNode labels = workload.at(Workloads.POD_LABELS);
    return Workloads.missed(selector, labels).isEmpty()
        || unknowns.isWithin(selector)
        || unknowns.isWithin(labels);
  }
}
