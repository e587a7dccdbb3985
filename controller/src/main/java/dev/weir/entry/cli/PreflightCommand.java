package dev.weir.entry.cli;

import dev.weir.entry.app.AppOptions;
import dev.weir.entry.app.Preflight;
import dev.weir.services.runtime.DryRun;
import dev.weir.services.runtime.PlannedChange;
import dev.weir.values.manifest.ObjectId;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "preflight",
    description = {
      "Lists what Weir would change, prune or upgrade in a cluster that Flux runs. Writes nothing.",
      "Takes the flags of weir run. Exits with 1 if it finds a difference, and 2 if it could not check all."
    },
    modelTransformer = LimitOptions.class,
    footer = {
      "%nExamples:",
      "  weir preflight --context production",
      "  weir preflight --watch-label-selector sharding.fluxcd.io/key=shard1"
    })
final class PreflightCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @Option(
      names = "--artifacts-url",
      paramLabel = "URL",
      description =
          "A port forward to Flux's source-controller (default: the API server's service proxy).")
  String artifactsUrl = "";

  @Mixin AppOptions options = new AppOptions();

  @Override
  public Integer call() throws IOException {
    Path scratch = Files.createTempDirectory("weir-preflight");
    try {
      return print(
          Preflight.of(
              options,
              LimitOptions.of(spec),
              artifactsUrl,
              scratch,
              spec.commandLine().getParseResult()::hasMatchedOption));
    } finally {
      try (Stream<Path> files = Files.walk(scratch)) {
        files.toList().reversed().forEach(file -> file.toFile().delete());
      }
    }
  }

  private int print(DryRun.Report report) {
    PrintWriter out = spec.commandLine().getOut();
    ObjectId subject = null;
    for (PlannedChange planned : report.plannedChanges()) {
      if (!planned.subject().equals(subject)) {
        subject = planned.subject();
        out.println(subject);
      }
      out.printf(
          "  %-12s %s%n",
          planned.type().name().toLowerCase(Locale.ROOT),
          planned.message().replace("\n", "\n" + " ".repeat(15)));
    }
    out.flush();
    long unchecked = count(report, PlannedChange.Type.UNCHECKED);
    long differences =
        report.plannedChanges().size() - unchecked - count(report, PlannedChange.Type.NOTE);
    spec.commandLine()
        .getErr()
        .printf(
            "Objects: %d, differences: %d, unchecked: %d%n",
            report.objects(), differences, unchecked);
    return unchecked > 0 ? Weir.ERROR : differences > 0 ? Weir.DIFFERENCES : Weir.OK;
  }

  private static long count(DryRun.Report report, PlannedChange.Type type) {
    return report.plannedChanges().stream().filter(planned -> planned.type() == type).count();
  }
}
