package dev.weir.entry.cli;

import dev.weir.clients.kube.Connection;
import dev.weir.entry.report.JsonReports;
import dev.weir.entry.report.StatusReport;
import dev.weir.services.query.ClusterStatus;
import dev.weir.services.query.Kinds;
import dev.weir.services.query.State;
import dev.weir.services.query.StatusQuery;
import dev.weir.services.query.StatusWatch;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "status",
    description =
        "Shows what in a cluster needs a person, the most urgent first. Exits with 1 if anything does.",
    footer = {
      "%nExamples:",
      "  weir status",
      "  weir status -n shop --watch",
      "  weir status --kind helmrelease --state failing,held -o json"
    })
final class StatusCommand implements Callable<Integer> {
  private static final String CLEAR = "\u001b[H\u001b[2J";

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @Mixin QueryOptions options = new QueryOptions();
  @Mixin FilterOptions filters = new FilterOptions();

  @Option(
      names = "--state",
      paramLabel = "STATE",
      split = ",",
      description = "Only these states: ${COMPLETION-CANDIDATES}.")
  Set<State> states = new HashSet<>();

  @Option(names = "--all", description = "Leave no row out, and list every object.")
  boolean all;

  @Option(
      names = {"-w", "--watch"},
      description = "Print it again whenever it changes.")
  boolean watch;

  @Override
  public Integer call() throws InterruptedException {
    try (Connection connection = options.connect()) {
      Kinds kinds = new Kinds(connection.client().discovery());
      StatusQuery query =
          new StatusQuery(
              connection.client(),
              kinds,
              options.ownNamespace(),
              filters.filter(options.namespace, kinds),
              states);
      if (watch) {
        follow(query);
        return Weir.OK;
      }
      ClusterStatus status = query.read();
      options.print(spec, reportOf(status, Instant.now()), status.notes());
      return status.needsPerson() ? Weir.NEEDS_PERSON : Weir.OK;
    }
  }

  /** A terminal is redrawn, ages and all. Anything else gets a report only for a change. */
  private void follow(StatusQuery query) throws InterruptedException {
    boolean redraws = !options.isJson() && Terminal.isTerminal(1);
    Instant start = Instant.now();
    String last = "";
    try (StatusWatch changes = query.watch()) {
      while (!spec.commandLine().getOut().checkError()) {
        ClusterStatus status = changes.next();
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        String content = reportOf(status, redraws ? now : start) + status.notes();
        if (!content.equals(last)) {
          String heading = options.isJson() ? "" : redraws ? CLEAR : "--- " + now + "\n";
          options.print(spec, heading + reportOf(status, now), status.notes());
        }
        last = content;
      }
    }
  }

  private String reportOf(ClusterStatus status, Instant now) {
    return options.isJson()
        ? JsonReports.of(status, watch)
        : StatusReport.of(
            status, all || states.contains(State.READY) || states.contains(State.WAITING), now);
  }
}
