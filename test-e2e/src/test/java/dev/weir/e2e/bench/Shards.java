package dev.weir.e2e.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Daemon;
import dev.weir.e2e.harness.Sandbox;
import java.util.List;

/**
 * A cold sync by one Weir, and by two that share the apps evenly. The main one of the two also has
 * the repository. Their row has the CPU and the memory of the one that took more CPU.
 */
final class Shards {
  static final Scenario SCENARIO =
      new Scenario(
          "shards",
          List.of(
              trial("Weir", ""),
              trial(
                  "Weir, the busier of two shards",
                  "!" + Sandbox.SHARD_LABEL,
                  Sandbox.SHARD_LABEL + "=second")));

  private Shards() {}

  private static Scenario.Trial trial(String name, String... selectors) {
    return new Scenario.Trial(new Contender.Sharded(name, List.of(selectors)), Shards::run);
  }

  private static void run(Arena arena) {
    Fleet fleet = arena.fleet();
    List<ObjectNode> kustomizations = fleet.kustomizations("1h", false);
    for (int i = 1; i < kustomizations.size(); i += 2) {
      kustomizations.get(i).withObject("/metadata/labels").put(Sandbox.SHARD_LABEL, "second");
    }
    List<Daemon> shards = arena.contender().processes();
    long[] before = shards.stream().mapToLong(shard -> shard.cpuTime().toMillis()).toArray();
    Measurement all = Syncs.sync(arena, fleet, kustomizations);
    long[] after = shards.stream().mapToLong(shard -> shard.cpuTime().toMillis()).toArray();
    long cpu = 0;
    long peak = 0;
    for (int i = 0; i < shards.size(); i++) {
      if (after[i] - before[i] > cpu) {
        cpu = after[i] - before[i];
        peak = Measurement.status(shards.get(i), "VmHWM");
      }
      System.err.printf("  %d ms of CPU; %s%n", after[i] - before[i], holdings(shards.get(i)));
    }
    arena.record(
        fleet.size() + " apps, cold, in shards",
        new Measurement(all.millis(), all.requests(), cpu, all.clusterCpuMillis(), peak));
  }

  /** A line of the histogram has a class's instances in column 1, and their bytes in column 2. */
  private static String holdings(Daemon weir) {
    String histogram = Command.run("jcmd", Long.toString(weir.pid()), "GC.class_histogram").ok();
    return "holds %d copies of Flux's objects and %d of applied ones' states, in a live heap of %d MiB"
        .formatted(
            figure(histogram, "dev.weir.services.runtime.Stored", 1),
            figure(histogram, "dev.weir.services.cluster.LiveState", 1),
            figure(histogram, "Total", 2) >> 20);
  }

  private static long figure(String histogram, String word, int column) {
    return histogram
        .lines()
        .map(line -> List.of(line.strip().split(" +")))
        .filter(words -> words.contains(word))
        .mapToLong(words -> Long.parseLong(words.get(column)))
        .findFirst()
        .orElseThrow();
  }
}
