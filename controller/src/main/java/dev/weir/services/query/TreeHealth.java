package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.diagnosis.Causes;
import dev.weir.engines.diagnosis.Evidence;
import dev.weir.engines.diagnosis.Patience;
import dev.weir.engines.health.HealthRules;
import dev.weir.services.cluster.Parallel;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.LabelSelector;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How the objects of a tree fare. Each is judged by itself, and only the worst few are looked into
 * with further requests.
 */
final class TreeHealth {
  private static final int MOST_INSPECTED = 20;

  /** A pod's own status names most causes, such as an image that cannot be pulled. */
  private static final Evidence NO_EVIDENCE =
      new Evidence() {
        @Override
        public Optional<JsonNode> get(Evidence.Kind kind, String namespace, String name) {
          return Optional.empty();
        }

        @Override
        public Stream<JsonNode> list(Evidence.Kind kind, String namespace, LabelSelector selector) {
          return Stream.empty();
        }

        @Override
        public Stream<JsonNode> listMetadata(
            Evidence.Kind kind, String namespace, LabelSelector selector) {
          return Stream.empty();
        }

        @Override
        public List<JsonNode> eventsOf(JsonNode object) {
          return List.of();
        }
      };

  private final Inspector inspector;
  private final HealthRules rules;

  TreeHealth(Inspector inspector, HealthRules rules) {
    this.inspector = inspector;
    this.rules = rules;
  }

  /** Those that are not healthy. Takes the objects at the top of the tree first. */
  Map<ObjectId, Unhealthy> of(List<JsonNode> objects) {
    Map<ObjectId, Unhealthy> found = new HashMap<>();
    List<Map.Entry<Unhealthy, JsonNode>> suspects = new ArrayList<>();
    for (JsonNode live : objects) {
      glance(live).ifPresent(trouble -> suspects.add(Map.entry(trouble, live)));
    }
    suspects.forEach(suspect -> found.put(suspect.getKey().id(), suspect.getKey()));
    Parallel.map(
            suspects.stream()
                .sorted(Comparator.comparing(suspect -> suspect.getKey().diagnosis().isPresent()))
                .limit(MOST_INSPECTED)
                .toList(),
            suspect -> inspector.explain(suspect.getKey(), suspect.getValue()))
        .orThrow()
        .forEach(explained -> found.put(explained.id(), explained));
    return found;
  }

  /** With no request. */
  Optional<Unhealthy> glance(JsonNode live) {
    ObjectId id = ObjectId.of(live);
    if (!LiveFacts.hasHealth(id) && !live.path("metadata").has("deletionTimestamp")) {
      return Optional.empty();
    }
    try {
      Optional<Unhealthy> trouble = Unhealthy.of(live, rules, inspector.now());
      return id.is("", "Pod")
          ? new Causes(NO_EVIDENCE, inspector.now(), Patience.WHILE_STARTING)
              .of(live)
              .map(cause -> Unhealthy.because(id, cause))
              .or(() -> trouble)
          : trouble;
    } catch (WeirException _) {
      // An expression that fails is the owner's own failure.
      return Optional.empty();
    }
  }
}
