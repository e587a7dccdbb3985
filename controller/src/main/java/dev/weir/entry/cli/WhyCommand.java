package dev.weir.entry.cli;

import dev.weir.clients.git.LocalRepository;
import dev.weir.clients.kube.Connection;
import dev.weir.clients.kube.KubeClient;
import dev.weir.entry.app.NetworkOptions;
import dev.weir.entry.report.JsonReports;
import dev.weir.entry.report.WhyReport;
import dev.weir.services.query.Explanation;
import dev.weir.services.query.Kinds;
import dev.weir.services.query.RecentReads;
import dev.weir.services.query.SourceAccess;
import dev.weir.services.query.WhyQuery;
import java.time.Instant;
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
    name = "why",
    description =
        "Follows any object to the root cause of what is wrong with it. Exits with 1 if that needs a person.",
    footer = {
      "%nExamples:",
      "  weir why kustomization/apps -n flux-system",
      "  weir why deploy/web -n shop --tail 50"
    })
final class WhyCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @Mixin QueryOptions options = new QueryOptions();

  @Parameters(
      arity = "1..2",
      paramLabel = "KIND/NAME",
      hideParamSyntax = true,
      description = "The object, as in kubectl; KIND/NAMESPACE/NAME works too.")
  List<String> subject = new ArrayList<>();

  @Option(
      names = "--tail",
      paramLabel = "LINES",
      description = "How much of the container's log to show (default: 10); 0 for none.")
  int tail = WhyQuery.LOG_LINES;

  @Mixin ArtifactOptions artifacts = new ArtifactOptions();

  @Override
  public Integer call() {
    Optional<LocalRepository> checkout = QueryOptions.checkout();
    try (Connection connection = options.connect()) {
      KubeClient kube = connection.client();
      Explanation why =
          new WhyQuery(
                  kube,
                  new Kinds(kube.discovery()),
                  new SourceAccess(
                      checkout, artifacts.download(kube, new NetworkOptions()), new RecentReads()))
              .explain(options.subjectOf(subject), tail);
      options.print(
          spec,
          options.isJson() ? JsonReports.of(why) : WhyReport.of(why, Instant.now()),
          why.notes());
      return why.needsPerson() ? Weir.NEEDS_PERSON : Weir.OK;
    } finally {
      checkout.ifPresent(LocalRepository::close);
    }
  }
}
