package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.health.Observed;
import dev.weir.values.manifest.FluxParts;
import dev.weir.values.manifest.ObjectId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The Deployments of Weir and of Flux. While they are down, every object keeps its last status. */
final class Controllers {
  private Controllers() {}

  static boolean isOne(JsonNode workload) {
    return FluxParts.isPartOfFlux(workload) && ObjectId.of(workload).is("apps", "Deployment");
  }

  /**
   * Those that are down. Some may be scaled to zero, as Flux's are beside Weir, but not all.
   *
   * @param inspect takes a close look at one that has no available pod
   */
  static List<Problem> problemsAmong(
      List<JsonNode> workloads, Function<ObjectId, Optional<Unhealthy>> inspect) {
    List<Observed> all =
        workloads.stream()
            .filter(Controllers::isOne)
            .sorted(Comparator.comparing(each -> ObjectId.of(each).toString()))
            .map(Observed::new)
            .toList();
    List<Observed> wanted = all.stream().filter(each -> each.wantedReplicas() > 0).toList();
    if (wanted.isEmpty()) {
      return all.stream()
          .map(each -> down(ObjectId.of(each.json()), "it is scaled to zero"))
          .toList();
    }
    return wanted.stream()
        .filter(each -> each.count("availableReplicas") == 0)
        .flatMap(each -> inspect.apply(ObjectId.of(each.json())).stream())
        .filter(Unhealthy::isBroken)
        .map(found -> down(found.id(), found.cause()))
        .toList();
  }

  private static Problem down(ObjectId controller, String cause) {
    return new Problem(
        controller,
        State.FAILING,
        "ControllerDown",
        "the controller is down, so other states may be out of date: " + cause,
        Optional.empty());
  }
}
