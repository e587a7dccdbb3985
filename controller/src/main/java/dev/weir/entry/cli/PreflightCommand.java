package dev.weir.entry.cli;

import dev.weir.engines.installation.Arguments;
import dev.weir.engines.installation.ChartValues;
import dev.weir.engines.installation.Translation;
import dev.weir.entry.app.AppOptions;
import dev.weir.entry.app.Preflight;
import dev.weir.features.preview.report.Escapes;
import dev.weir.services.runtime.DryRun;
import dev.weir.services.runtime.PlannedChange;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "preflight",
    description = {
      "Lists what Weir would change, prune or upgrade in a cluster that Flux runs. Writes nothing.",
      "Runs with that Flux's settings, and any flags of weir run. Exits with 1 if it finds a difference, and 2 if it could not check all."
    },
    modelTransformer = LimitOptions.class,
    footer = {
      "%nExamples:",
      "  weir preflight --context production",
      "  weir preflight --values > weir-values.yaml",
      "  weir preflight --watch-label-selector sharding.fluxcd.io/key=shard1"
    })
final class PreflightCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @Mixin ArtifactOptions artifacts = new ArtifactOptions();

  @Option(
      names = "--values",
      description = "Instead, print the values of Weir's chart that equal this Flux.")
  boolean values;

  @Mixin AppOptions options = new AppOptions();

  @Override
  public Integer call() throws IOException {
    Optional<Translation> flux = Preflight.findFlux(options, LimitOptions.of(spec));
    if (values) {
      return printValues(
          flux.orElseThrow(() ->
              new WeirException(
                  "found neither a FluxInstance nor Flux's Deployments; if they are not in flux-system, pass --flux-namespace")));
    }
    List<String> taken = flux.map(found -> notGiven(found.flags())).orElse(List.of());
    List<PlannedChange> lines = new ArrayList<>();
    flux.ifPresent(found -> {
      if (!taken.isEmpty()) {
        lines.add(
            new PlannedChange(
                found.origin(),
                PlannedChange.Type.NOTE,
                "checked as "
                    + found.release()
                    + " is set up here, with "
                    + String.join(" ", taken)));
      }
      found
          .notes()
          .forEach(
              note -> lines.add(new PlannedChange(found.origin(), PlannedChange.Type.NOTE, note)));
      found
          .problems()
          .forEach(problem ->
              lines.add(
                  new PlannedChange(
                      problem.subject(), PlannedChange.Type.UNSUPPORTED, problem.message())));
    });
    DryRun.Report report = withFlags(taken).dryRun(flux);
    lines.addAll(report.plannedChanges());
    return print(new DryRun.Report(report.objects(), lines));
  }

  private List<String> givenArguments() {
    List<String> all = spec.root().commandLine().getParseResult().originalArgs();
    return all.subList(1, all.size());
  }

  private List<String> notGiven(Arguments flags) {
    Arguments given = Arguments.parse(givenArguments());
    return flags.settings().stream()
        .filter(setting -> given.value(setting.name()).isEmpty())
        .map(Object::toString)
        .toList();
  }

  /** This command as it would be with further flags. */
  private PreflightCommand withFlags(List<String> flags) {
    PreflightCommand command = new PreflightCommand();
    try {
      new CommandLine(command)
          .setExpandAtFiles(false)
          .setCaseInsensitiveEnumValuesAllowed(true)
          .parseArgs(
              Stream.concat(flags.stream(), givenArguments().stream()).toArray(String[]::new));
    } catch (CommandLine.ParameterException e) {
      throw new WeirException("Weir does not take one of Flux's settings: " + e.getMessage(), e);
    }
    return command;
  }

  private int printValues(Translation flux) {
    spec.commandLine().getOut().print(ChartValues.file(flux));
    spec.commandLine().getOut().flush();
    flux.notes().forEach(note -> spec.commandLine().getErr().println("note: " + note));
    flux.problems()
        .forEach(problem ->
            spec.commandLine()
                .getErr()
                .println(Escapes.line("weir: cannot carry over " + problem)));
    return flux.problems().isEmpty() ? Weir.OK : Weir.ERROR;
  }

  private DryRun.Report dryRun(Optional<Translation> flux) throws IOException {
    Path scratch = Files.createTempDirectory("weir-preflight");
    try {
      return Preflight.of(options, LimitOptions.of(spec), flux, artifacts.url, scratch);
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
