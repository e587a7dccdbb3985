package dev.weir.bench;

import dev.weir.Programs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * One command on one input, timed as whole processes.
 *
 * @param weir a line of bash, run in the folder
 * @param peer the same work by another program; empty if there is none
 * @param expected what Weir must print; if empty, exactly what the peer prints
 */
record Row(String command, String input, Path folder, String weir, String peer, String expected) {
  static final String HEADER =
      "| Command | Input | Weir | CPU | Peer | CPU |\n|---|---|--:|--:|--:|--:|";

  /** A row is not run again once it has taken this long. */
  private static final double SECONDS_FOR_REPEATS = 2;

  private record Run(double wall, double cpu, String out) {}

  /** The two take turns, so that a change in the machine's load touches both. */
  String measure(int runs) {
    List<Run> ours = new ArrayList<>();
    List<Run> theirs = new ArrayList<>();
    long start = System.nanoTime();
    do {
      ours.add(run(weir));
      if (!peer.isEmpty()) {
        theirs.add(run(peer));
      }
    } while (ours.size() < runs && (System.nanoTime() - start) / 1e9 < SECONDS_FOR_REPEATS);
    String out = ours.getFirst().out();
    if (expected.isEmpty() ? !out.equals(theirs.getFirst().out()) : !out.contains(expected)) {
      throw new IllegalStateException("wrong output of `%s` on %s".formatted(weir, input));
    }
    return "| `%s` | %s | %s | %s |".formatted(command, input, cells(ours), cells(theirs));
  }

  private Run run(String line) {
    String script =
        "PATH=\"$0/bin:$PATH\" TIMEFORMAT=$'\\n%R %U %S' LC_NUMERIC=C; time { " + line + "; }";
    Programs.Result result =
        Programs.run(
            folder,
            Map.of("TZ", "UTC", "KUBECONFIG", folder.resolve("no-cluster").toString()),
            "",
            List.of("bash", "-ec", script, Programs.ROOT.toAbsolutePath().toString()));
    String out = result.ok();
    String[] times = result.err().lines().toList().getLast().split(" ", -1);
    return new Run(
        Double.parseDouble(times[0]),
        Double.parseDouble(times[1]) + Double.parseDouble(times[2]),
        out);
  }

  private static String cells(List<Run> runs) {
    return runs.isEmpty() ? " | " : median(runs, Run::wall) + " | " + median(runs, Run::cpu);
  }

  private static String median(List<Run> runs, ToDoubleFunction<Run> figure) {
    List<Run> sorted = runs.stream().sorted(Comparator.comparingDouble(figure)).toList();
    double seconds =
        (figure.applyAsDouble(sorted.get((sorted.size() - 1) / 2))
                + figure.applyAsDouble(sorted.get(sorted.size() / 2)))
            / 2;
    return String.format(Locale.ROOT, "%.2f s", seconds);
  }
}
