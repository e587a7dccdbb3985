package dev.weir.e2e.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Runs scenarios and prints their medians as a Markdown table; single runs go to stderr. */
public final class Bench {

  private static final String SOAK = "soak";

  private static final Contender FLOOR = new Contender.NoController("floor");
  private static final Contender WEIR = new Contender.Weir();
  private static final Contender FLUX_DEFAULT = new Contender.Flux("Flux, default settings", 0, 0);

  /** As in fluxcd/flux-benchmark. */
  private static final Contender FLUX_TUNED =
      new Contender.Flux("Flux, benchmark settings", 20, 10);

  /** At the default size these fit in 20 minutes, with Flux and the commands' benchmark. */
  private static final List<Scenario> USUAL =
      List.of(
          Scenario.of("charts", RealCharts::run, WEIR, FLUX_TUNED),
          Scenario.of("tenants", Tenants::run, WEIR, FLUX_TUNED),
          Scenario.of("healthy", Syncs::healthyAndCommit, WEIR, FLUX_TUNED),
          Scenario.of("helm", Releases::run, WEIR, FLUX_TUNED),
          Scenario.of("clusters", ManyClusters::run, WEIR, FLUX_TUNED),
          Scenario.of("bulky", Bulky::run, WEIR, FLUX_TUNED),
          besideFloor("cold", 1),
          Shards.SCENARIO,
          Scenario.of("upkeep", Upkeep::run, WEIR),
          Scenario.of("reports", arena -> Reports.run(arena, arena.fleet()), WEIR));

  private static final List<Scenario> ON_REQUEST =
      List.of(
          Scenario.of("clusters-helm", ManyClusters::runReleases, WEIR, FLUX_TUNED),
          Scenario.of("sources", Sources::run, WEIR, FLUX_TUNED),
          Scenario.of("chain", Syncs::chain, WEIR, FLUX_DEFAULT),
          Scenario.of("small", arena -> Syncs.healthy(arena, new Fleet(10)), WEIR, FLUX_DEFAULT),
          besideFloor("large", 10),
          Scenario.of("reports-large", arena -> Reports.run(arena, arena.fleet().times(10)), WEIR),
          Scenario.of("console", Browsing::run, new Contender.NoController("weir ui")));

  private Bench() {}

  /** A cold sync of so many times the chosen number of apps. */
  private static Scenario besideFloor(String name, int times) {
    return new Scenario(
        name,
        List.of(
            new Scenario.Trial(FLOOR, arena -> Syncs.floor(arena, arena.fleet().times(times))),
            new Scenario.Trial(WEIR, arena -> Syncs.cold(arena, arena.fleet().times(times)))));
  }

  public static void main(String[] arguments) {
    List<String> words = List.of(arguments);
    List<Scenario> all = Stream.concat(USUAL.stream(), ON_REQUEST.stream()).toList();
    List<String> known = Stream.concat(all.stream().map(Scenario::name), Stream.of(SOAK)).toList();
    List<String> chosen =
        words.size() > 3
            ? words.subList(3, words.size())
            : USUAL.stream().map(Scenario::name).toList();
    if (words.size() < 3
        || !words.stream().limit(3).allMatch(Bench::isCount)
        || !known.containsAll(chosen)) {
      System.err.println(
          "usage: make bench APPS=1000 RUNS=1 MINUTES=5 SCENARIOS='"
              + String.join(" ", known)
              + "'");
      System.exit(2);
    }
    Fleet fleet = new Fleet(Integer.parseInt(words.get(0)));
    int runs = Integer.parseInt(words.get(1));
    System.out.printf(
        "Median of %d runs, %d cores%n%n", runs, Runtime.getRuntime().availableProcessors());
    System.out.println(
        "| Step | Contender | Time | Times the first | Requests | CPU | Cluster's CPU | Peak memory |");
    System.out.println("|---|---|---|---|---|---|---|---|");
    all.stream()
        .filter(scenario -> chosen.contains(scenario.name()))
        .forEach(scenario -> measure(scenario, fleet, runs).forEach(Bench::print));

    if (chosen.contains(SOAK)) {
      System.out.println();
      Soak.run(fleet, Duration.ofMinutes(Integer.parseInt(words.get(2))));
    }
  }

  /** The contenders take turns, so that a change in the machine's load touches them all. */
  private static Map<String, Map<String, List<Measurement>>> measure(
      Scenario scenario, Fleet fleet, int runs) {
    Map<String, Map<String, List<Measurement>>> byStep = new LinkedHashMap<>();
    long start = System.nanoTime();
    for (int run = 1; run <= runs; run++) {
      for (Scenario.Trial trial : scenario.trials()) {
        String contender = trial.contender().name();
        try (Arena arena = new Arena(trial.contender(), fleet)) {
          trial.work().accept(arena);
          arena
              .steps()
              .forEach((step, cost) -> {
                System.err.printf("%s; %s: %s%n", step, contender, cost);
                byStep
                    .computeIfAbsent(step, _ -> new LinkedHashMap<>())
                    .computeIfAbsent(contender, _ -> new ArrayList<>())
                    .add(cost);
              });
        }
      }
    }
    System.err.printf(
        "The scenario %s took %d s%n", scenario.name(), Measurement.millisSince(start) / 1000);
    return byStep;
  }

  private static void print(String step, Map<String, List<Measurement>> results) {
    double baseline = (double) Measurement.median(results.values().iterator().next()).millis();
    results.forEach((contender, runs) -> {
      Measurement cost = Measurement.median(runs);
      System.out.printf(
          Locale.ROOT,
          "| %s | %s | %s | %.1f | %d | %s | %s | %s |%n",
          step,
          contender,
          seconds(cost.millis()),
          cost.millis() / baseline,
          cost.requests(),
          cost.cpuMillis() == 0 ? "-" : seconds(cost.cpuMillis()),
          cost.clusterCpuMillis() == 0 ? "-" : seconds(cost.clusterCpuMillis()),
          cost.peakKibibytes() == 0 ? "-" : cost.peakKibibytes() / 1024 + " MiB");
    });
  }

  private static String seconds(long millis) {
    return String.format(Locale.ROOT, "%.2f s", millis / 1000.0);
  }

  private static boolean isCount(String word) {
    return word.matches("[1-9][0-9]{0,4}");
  }
}
