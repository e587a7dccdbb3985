package dev.weir.entry.cli;

import dev.weir.engines.plan.PruneGuard;
import dev.weir.entry.app.PruneGuardOptions;
import dev.weir.features.preview.Finding;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.Snapshot;
import dev.weir.features.preview.diff.Baseline;
import dev.weir.features.preview.diff.ClusterComparison;
import dev.weir.features.preview.diff.ClusterDiff;
import dev.weir.features.preview.diff.Comparison;
import dev.weir.features.preview.diff.Diff;
import dev.weir.features.preview.diff.GateForecast;
import dev.weir.features.preview.diff.LiveBaseline;
import dev.weir.features.preview.diff.RenderedBaseline;
import dev.weir.features.preview.diff.Submodules;
import dev.weir.features.preview.report.ClusterReport;
import dev.weir.features.preview.report.DiffReport;
import dev.weir.features.preview.report.FindingLines;
import dev.weir.values.fault.WeirException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "diff",
    description =
        "Shows what a commit does to a cluster, or how two clusters differ. Exits with 1 if anything differs.",
    modelTransformer = LimitOptions.class,
    footer = {
      "%nExamples:",
      "  weir diff clusters/production --from main",
      "  weir diff clusters/production --from origin/main...HEAD -o markdown",
      "  weir diff clusters/production --live",
      "  weir diff clusters/staging clusters/production"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DiffCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    MARKDOWN,
    JSON
  }

  enum Colour {
    AUTO,
    ALWAYS,
    NEVER
  }

  @Spec private CommandSpec spec;
  @Mixin private PreviewOptions options = new PreviewOptions();

  @SuppressWarnings("unused") // Declares the flag, which the options read.
  @Mixin
  private ValidateOption validate = new ValidateOption();

  @SuppressWarnings("unused") // Declares the flags; see guardOf.
  @Mixin
  private PruneGuardOptions guard = new PruneGuardOptions();

  @Parameters(
      index = "0",
      paramLabel = "PATH",
      defaultValue = ".",
      description = "The cluster's folder (default: this one).")
  private Path path;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "OTHER",
      description = "The folder of a second cluster, to compare the two.")
  private @Nullable Path otherPath;

  @Option(
      names = "--from",
      paramLabel = "REV",
      description = "The earlier revision. A...B is the commit where A and B parted.")
  private @Nullable String earlier;

  @Option(names = "--live", description = "Compare with the cluster, by server-side dry run.")
  private boolean live;

  @Option(
      names = "--to",
      paramLabel = "REV",
      description = "The later revision (default: the working tree).")
  private @Nullable String later;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (the default), markdown or json.")
  private Format format = Format.TEXT;

  @Option(
      names = "--color",
      paramLabel = "WHEN",
      description = "auto (the default), always or never.")
  private Colour colour = Colour.AUTO;

  @Override
  public Integer call() {
    if (otherPath != null) {
      return compareClusters(otherPath);
    }
    if ((earlier != null) == live) {
      throw new CommandLine.ParameterException(
          spec.commandLine(),
          live
              ? "--from and --live are mutually exclusive: compare with a revision or with the cluster"
              : "Missing what to compare with: --from=REV, --live, or a second cluster's folder");
    }
    return compareStates();
  }

  private int compareStates() {
    Diff diff;
    try (Checkout checkout = options.checkout(path, spec);
        PreviewOptions.Session session = options.open(spec, live)) {
      Snapshot files = laterOf(checkout);
      Baseline before;
      Hierarchy after;
      if (earlier == null) {
        after = session.preview().walk(files);
        before = new LiveBaseline(session.cluster().orElseThrow());
      } else {
        Hierarchy old = session.preview().walkBefore(checkout.at(earlier));
        after = session.preview().walkAfter(old, files);
        before =
            new RenderedBaseline(old, after.root().address(), session.preview().updatesTo(after));
      }
      diff = Comparison.of(before, after, guardOf(after), session.terminal()::progress);
      diff =
          GateForecast.addTo(
              diff, before, after, session.preview().policiesOf(after), Instant.now());
      if (earlier != null) {
        diff =
            Submodules.addTo(
                diff,
                after,
                checkout.submodules(Optional.of(earlier)),
                checkout.submodules(Optional.ofNullable(later)));
      }
    }
    print(
        switch (format) {
          case TEXT -> DiffReport.text(diff, isColoured());
          case MARKDOWN -> DiffReport.markdown(diff);
          case JSON -> DiffReport.json(diff);
        },
        diff.findings());
    if (diff.fails() || options.refuses(diff.findings())) {
      return Weir.ERROR;
    }
    return diff.isEmpty() ? Weir.OK : Weir.DIFFERENCES;
  }

  private int compareClusters(Path other) {
    for (OptionSpec option : spec.commandLine().getParseResult().matchedOptions()) {
      String why = whyNotForTwoClusters(option.longestName());
      if (!why.isEmpty()) {
        throw new WeirException(option.longestName() + " does not go with two folders: " + why);
      }
    }
    ClusterDiff diff;
    try (Checkout first = options.checkout(path, spec);
        Checkout second = options.checkout(other, spec);
        PreviewOptions.Session session = options.open(spec, false)) {
      diff =
          ClusterComparison.of(
              path.toString(),
              session.preview().walk(laterOf(first)),
              other.toString(),
              session.preview().walk(laterOf(second)));
    }
    List<Finding> findings = ClusterReport.findingsOf(diff);
    print(
        switch (format) {
          case TEXT -> ClusterReport.text(diff, isColoured());
          case MARKDOWN -> ClusterReport.markdown(diff);
          case JSON -> ClusterReport.json(diff);
        },
        findings);
    if (findings.stream().anyMatch(finding -> finding.severity() == Finding.Severity.FAULT)
        || options.refuses(findings)) {
      return Weir.ERROR;
    }
    return diff.isEmpty() ? Weir.OK : Weir.DIFFERENCES;
  }

  private static String whyNotForTwoClusters(String flag) {
    return switch (flag) {
      case "--from" -> "they are compared with each other; --to=REV reads both at a revision";
      case "--live" -> "they are compared with each other; name one to compare it with its cluster";
      case "--cluster", "--kubeconfig", "--context" ->
          "one cluster cannot answer for both; give the objects that they need with --with";
      default -> flag.startsWith("--prune-guard") ? "comparing them deletes nothing" : "";
    };
  }

  private Snapshot laterOf(Checkout checkout) {
    return later == null ? checkout.workingTree() : checkout.at(later);
  }

  private void print(String report, List<Finding> findings) {
    spec.commandLine().getOut().print(report);
    spec.commandLine().getOut().flush();
    FindingLines.of(findings).forEach(spec.commandLine().getErr()::println);
  }

  /** The walk has merged this command's flags with those of a Weir that the repository installs. */
  private static PruneGuard guardOf(Hierarchy hierarchy) {
    PruneGuardOptions options = new PruneGuardOptions();
    String[] flags =
        hierarchy.flags().words().stream()
            .filter(flag -> flag.startsWith("--prune-guard"))
            .toArray(String[]::new);
    try {
      return flags.length == 0
          ? options.guard()
          : CommandLine.populateCommand(options, flags).guard();
    } catch (CommandLine.ParameterException e) {
      throw new WeirException("the Deployment of Weir has a bad flag: " + e.getMessage(), e);
    }
  }

  private boolean isColoured() {
    return colour == Colour.ALWAYS
        || (colour == Colour.AUTO
            && Objects.toString(System.getenv("NO_COLOR"), "").isEmpty()
            && Terminal.isTerminal(1));
  }
}
