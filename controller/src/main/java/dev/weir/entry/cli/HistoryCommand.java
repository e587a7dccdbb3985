package dev.weir.entry.cli;

import dev.weir.api.meta.GoDuration;
import dev.weir.clients.git.LocalRepository;
import dev.weir.clients.kube.Connection;
import dev.weir.entry.report.HistoryReport;
import dev.weir.entry.report.JsonReports;
import dev.weir.services.query.HistoryQuery;
import dev.weir.services.query.Kinds;
import dev.weir.services.query.Timeline;
import dev.weir.values.fault.WeirException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "history",
    description = "Lists what one owner or the whole cluster has applied, the newest first.",
    footer = {"%nExamples:", "  weir history --since 2h", "  weir history helmrelease/web -n shop"})
final class HistoryCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @Mixin QueryOptions options = new QueryOptions();
  @Mixin FilterOptions filters = new FilterOptions();

  @Parameters(
      arity = "0..2",
      paramLabel = "[KIND/NAME]",
      hideParamSyntax = true,
      description = "An owner, or an object that it applies. Without it, all owners.")
  List<String> subject = new ArrayList<>();

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Only changes after this: 90m, 2d, 2026-10-01 or 2026-10-01T14:00:00Z.")
  String since = "";

  @Option(names = "--limit", paramLabel = "COUNT", description = "The most to list (default: 50).")
  int limit = 50;

  @Override
  public Integer call() {
    Instant from = since.isEmpty() ? Instant.MIN : timeOf(since, Instant.now());
    if (limit < 1) {
      throw new WeirException("--limit must be 1 or more");
    }
    if (!subject.isEmpty() && filters.isSet()) {
      throw new WeirException("name one object, or choose some with --kind, -l and -A; not both");
    }
    Optional<LocalRepository> checkout = QueryOptions.checkout();
    try (Connection connection = options.connect()) {
      Kinds kinds = new Kinds(connection.client().discovery());
      HistoryQuery query = new HistoryQuery(connection.client(), kinds, checkout, from, limit);
      Timeline timeline =
          subject.isEmpty()
              ? query.ofCluster(filters.filter(options.namespace, kinds), options.ownNamespace())
              : query.of(options.subjectOf(subject));
      options.print(
          spec,
          options.isJson() ? JsonReports.of(timeline) : HistoryReport.of(timeline),
          timeline.notes());
      return Weir.OK;
    } finally {
      checkout.ifPresent(LocalRepository::close);
    }
  }

  /** A date alone is the start of that day in UTC, in which the report gives its times. */
  static Instant timeOf(String text, Instant now) {
    try {
      if (text.matches("\\d{1,5}d")) {
        return now.minus(Duration.ofDays(Long.parseLong(text.replace("d", ""))));
      }
      if (text.matches("\\d{4}-.*")) {
        return text.contains("T")
            ? Instant.parse(text)
            : LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC);
      }
      return now.minus(GoDuration.parse(text).abs());
    } catch (DateTimeException | IllegalArgumentException e) {
      throw new WeirException(
          "--since: \"%s\" is no time; write it as 90m, 2d, 2026-10-01 or 2026-10-01T14:00:00Z"
              .formatted(text),
          e);
    }
  }
}
