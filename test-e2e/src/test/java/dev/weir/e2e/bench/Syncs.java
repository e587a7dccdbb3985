package dev.weir.e2e.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Kube;
import java.util.List;

/** The scenarios that take Kustomizations from an empty cluster to Ready. */
final class Syncs {
  private static final int DEPTH = 8;

  private Syncs() {}

  /** The least that any tool must do: one apply for each object. */
  static void floor(Arena arena, Fleet fleet) {
    Kube kube = arena.contender().user().kube();
    List<ObjectNode> objects = fleet.objects();
    // Connects and discovers before the clock starts.
    kube.list("Service", Fleet.NAMESPACE);
    arena.record(fleet.size() + " apps, cold", arena.measure(() -> Bulk.apply(kube, objects)));
    fleet.verify(arena.kube());
  }

  static void cold(Arena arena, Fleet fleet) {
    arena.record(
        fleet.size() + " apps, cold", sync(arena, fleet, fleet.kustomizations("1h", false)));
  }

  /** For half as many apps as the user chose: Flux's time grows with the square of their number. */
  static void healthyAndCommit(Arena arena) {
    Fleet fleet = arena.fleet().part(2);
    healthy(arena, fleet);
    OneCommit.run(arena, fleet, "A commit to one of them", "2.0.0");
  }

  static void healthy(Arena arena, Fleet fleet) {
    arena.startDeploymentController();
    arena.record(
        fleet.size() + " apps, cold, with health checks",
        sync(arena, fleet, fleet.kustomizations("1h", true)));
  }

  /**
   * Each app depends on the one before it. The last is declared first, so all but one must wait.
   */
  static void chain(Arena arena) {
    Fleet fleet = new Fleet(DEPTH);
    List<ObjectNode> links = fleet.kustomizations("1h", false);
    for (int i = 1; i < DEPTH; i++) {
      links.get(i).withArray("/spec/dependsOn").addObject().put("name", fleet.names().get(i - 1));
    }
    arena.record("A chain " + DEPTH + " deep", sync(arena, fleet, links.reversed()));
  }

  static Measurement sync(Arena arena, Fleet fleet, List<ObjectNode> kustomizations) {
    arena.repo().commit(fleet.files());
    Measurement cost =
        arena.measure(() -> {
          arena.declareSource(kustomizations.getFirst().at("/spec/interval").asText());
          Bulk.apply(arena.kube(), kustomizations);
          arena.awaitApplied(fleet.names());
        });
    fleet.verify(arena.kube());
    return cost;
  }
}
