package dev.weir.e2e.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.LiveObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The commands that read a cluster, each as a whole process, beside {@code flux get all}. The first
 * app does not build, and thirty depend on it.
 */
final class Reports {
  private static final int WAITING = 30;
  private static final String WEIR = Host.ROOT.resolve("bin/weir").toString();

  private final Arena arena;
  private final Fleet fleet;
  private final ControlPlane.User person;

  private Reports(Arena arena, Fleet fleet) {
    this.arena = arena;
    this.fleet = fleet;
    this.person = arena.plane().newUser();
  }

  static void run(Arena arena, Fleet fleet) {
    Reports reports = new Reports(arena, fleet);
    List<String> names = fleet.names();
    int waiting = Math.min(WAITING, fleet.size() - 1);
    reports.sync(waiting);
    String failing = "Kustomization/" + Fleet.NAMESPACE + "/" + names.getFirst();
    reports.time("1 failing, " + waiting + " waiting", WEIR, "status");
    reports.time(failing + " is failing", WEIR, "why", "ks/" + names.get(waiting));
    reports.time("Succeeded", WEIR, "history");
    reports.time(names.getLast(), "flux", "get", "all", "-A");
  }

  private void sync(int waiting) {
    // Headless Services spare the API server the addresses, which the reports never read.
    Map<String, String> files = new HashMap<>(fleet.files());
    files.replaceAll(
        (_, text) -> text.replace("  selector: {app", "  clusterIP: None\n  selector: {app"));
    List<String> names = fleet.names();
    files.remove(names.getFirst() + "/Service.yaml");
    List<ObjectNode> kustomizations = fleet.kustomizations("1h", false);
    for (ObjectNode dependant : kustomizations.subList(1, waiting + 1)) {
      dependant.withArray("/spec/dependsOn").addObject().put("name", names.getFirst());
    }
    List<String> sound = names.subList(waiting + 1, names.size());
    arena.startDeploymentController();
    arena.repo().commit(files);
    // Measuring waits until Weir has stored its events, so that the server is idle afterwards.
    arena.measure(() -> {
      arena.declareSource("1h");
      Bulk.apply(arena.kube(), kustomizations);
      arena.awaitApplied(sound);
      Bulk.await(
          arena.kube(),
          "Deployment",
          sound,
          state ->
              state
                      .at("/status/conditions")
                      .findValuesAsText("reason")
                      .contains("NewReplicaSetAvailable")
                  && LiveObject.has(state, "Available", "True"));
    });
  }

  private void time(String expected, String... line) {
    List<Command> ran = new ArrayList<>();
    Map<String, String> environment = Map.of("KUBECONFIG", person.kubeconfig().toString());
    Measurement cost =
        Measurement.of(
            person,
            List.of(),
            arena.plane().processes(),
            () -> ran.add(Command.run(List.of(line), environment, new byte[0])));
    if (!ran.getFirst().out().contains(expected)) {
      throw new AssertionError("expected \"" + expected + "\" from " + ran.getFirst());
    }
    String command = line[0].equals(WEIR) ? "weir " + line[1] : String.join(" ", line);
    arena.record("`" + command + "`, " + fleet.size() + " apps", cost);
  }
}
