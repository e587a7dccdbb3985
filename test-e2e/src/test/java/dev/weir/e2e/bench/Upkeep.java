package dev.weir.e2e.bench;

import dev.weir.e2e.harness.ApiRequest;
import dev.weir.e2e.harness.Kube;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a fleet that is in sync costs Weir: at its interval, on drift and after a restart. */
final class Upkeep {
  private static final int DRIFTS = 100;

  private Upkeep() {}

  static void run(Arena arena) {
    Fleet fleet = arena.fleet();
    arena.startDeploymentController();
    arena.record(
        "The cold sync before these", Syncs.sync(arena, fleet, fleet.kustomizations("30s", true)));
    idle(arena);
    drift(arena);
    restart(arena);
    fleet.verify(arena.kube());
  }

  /** It lasts until each Kustomization has run again. Watches are not counted. */
  private static void idle(Arena arena) {
    Map<String, Long> before = runs(arena);
    int sent = arena.weir().requests().size();
    Measurement cost = arena.measure(() -> awaitRunsAfter(arena, before));
    long requests =
        arena.weir().requests().stream().skip(sent).filter(each -> !each.isWatch()).count();
    arena.record("Idle for an interval", cost.sending(requests));
  }

  private static void drift(Arena arena) {
    List<Long> times = new ArrayList<>();
    Measurement cost =
        arena.measure(() -> {
          for (int i = 0; i < Math.min(DRIFTS, arena.fleet().size()); i++) {
            String app = arena.fleet().names().get(i);
            times.add(i % 2 == 0 ? edit(arena.kube(), app) : delete(arena.kube(), app));
          }
        });
    times.sort(null);
    arena.record(
        "Drift, 95th percentile of " + times.size(),
        cost.taking(times.get(Math.ceilDiv(times.size() * 95, 100) - 1)));
  }

  static long edit(Kube kube, String app) {
    LiveObject deployment = kube.object("Deployment", Fleet.NAMESPACE, app);
    long generation = deployment.get().at("/metadata/generation").asLong();
    return Bulk.millisUntil(
        deployment,
        () -> deployment.patch("spec: {template: {spec: {serviceAccountName: drifted}}}"),
        state ->
            state.at("/metadata/generation").asLong() > generation + 1
                && state.at("/spec/template/spec/serviceAccountName").asText().equals(app));
  }

  static long delete(Kube kube, String app) {
    LiveObject service = kube.object("Service", Fleet.NAMESPACE, app);
    String uid = service.text("/metadata/uid");
    return Bulk.millisUntil(
        service, service::delete, state -> !state.at("/metadata/uid").asText().equals(uid));
  }

  /** From the start of the process until each Kustomization has been checked. */
  private static void restart(Arena arena) {
    WeirProcess weir = arena.weir();
    weir.stop();
    int sent = weir.requests().size();
    Measurement cost =
        arena.measure(() -> {
          weir.restart();
          awaitRunsAfter(arena, Map.of());
        });
    arena.awaitApplied(arena.fleet().names());
    List<ApiRequest> writes =
        weir.requests().stream()
            .skip(sent)
            .filter(each -> each.isWrite() && Fleet.RESOURCES.contains(each.resource()))
            .toList();
    if (!writes.isEmpty()) {
      throw new AssertionError("a restart wrote to workloads: " + writes);
    }
    arena.record("Restart", cost);
  }

  /** A scrape of a thousand objects' series is work for Weir too, so it is seldom made. */
  private static void awaitRunsAfter(Arena arena, Map<String, Long> before) {
    Wait.until(
        "the runs to end",
        () ->
            totalRuns(arena)
                >= before.values().stream().mapToLong(count -> count).sum() + arena.fleet().size());
    Wait.until(
        "every Kustomization to run",
        () -> {
          Map<String, Long> now = runs(arena);
          return arena.fleet().names().stream()
              .allMatch(app -> now.getOrDefault(app, 0L) > before.getOrDefault(app, 0L));
        });
  }

  private static long totalRuns(Arena arena) {
    return (long)
        Series.sum(
            arena.weir(), "controller_runtime_reconcile_total", "controller=\"kustomization\"");
  }

  private static Map<String, Long> runs(Arena arena) {
    return Series.of(
            arena.weir(), "gotk_reconcile_duration_seconds_count", "kind=\"Kustomization\"")
        .entrySet()
        .stream()
        .collect(
            Collectors.toMap(
                each -> each.getKey().replaceAll(".*[{,]name=\"(.*?)\".*", "$1"),
                each -> each.getValue().longValue()));
  }
}
