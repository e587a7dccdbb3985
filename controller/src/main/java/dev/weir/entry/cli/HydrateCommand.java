package dev.weir.entry.cli;

import dev.weir.engines.kpt.Kpt;
import dev.weir.engines.kpt.Outside;
import dev.weir.features.hydrate.Changes;
import dev.weir.features.hydrate.Connections;
import dev.weir.features.hydrate.Fleet;
import dev.weir.features.hydrate.FunctionRuntime;
import dev.weir.features.hydrate.Hydration;
import dev.weir.features.hydrate.Outputs;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code weir hydrate}. */
@Command(
    name = "hydrate",
    description =
        "Renders kpt packages into rendered/, and each cluster's overlays into manifests/.",
    subcommands = SyncCommand.class,
    modelTransformer = LimitOptions.class,
    footer = {"%nExamples:", "  weir hydrate", "  weir hydrate --check production"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class HydrateCommand implements Callable<Integer> {
  enum Clean {
    RENDERED,
    MANIFESTS,
    ALL
  }

  @Spec private CommandSpec spec;
  @Mixin private RemoteOptions remoteOptions;

  @Parameters(paramLabel = "CLUSTER", description = "A folder of overlays/ (default: all).")
  private List<String> clusters = new ArrayList<>();

  @Option(
      names = {"-C", "--directory"},
      paramLabel = "DIR",
      description = "The repository's root (default: this directory).")
  private Path directory = Path.of(".");

  @Option(
      names = "--check",
      description = "Writes nothing; prints a diff and exits with 1 if the output is stale.")
  private boolean check;

  @Option(
      names = "--clean",
      arity = "0..1",
      fallbackValue = "all",
      paramLabel = "WHAT",
      description = "Only removes output: rendered, manifests or all (the default).")
  private @Nullable Clean clean;

  @Option(
      names = "--from-rendered",
      description = "Takes rendered/ as it is, and writes only manifests/.")
  private boolean fromRendered;

  @Option(
      names = "--allow-unset-setters",
      description = "Keeps a field whose setter has no value, as kpt does, instead of failing.")
  private boolean allowUnsetSetters;

  Path directory() {
    return directory;
  }

  boolean hasOwnWork() {
    return check || clean != null || fromRendered || !clusters.isEmpty();
  }

  @Override
  public Integer call() {
    Fleet fleet = new Fleet(directory, LimitOptions.of(spec));
    if (clean != null) {
      if (check || fromRendered || !clusters.isEmpty()) {
        throw new WeirException("--clean goes with no cluster, --check or --from-rendered");
      }
      return apply(
          new Outputs(fleet, warnings(spec))
              .clean(clean != Clean.MANIFESTS, clean != Clean.RENDERED),
          spec);
    }
    Changes changes = plan(fleet, LimitOptions.of(spec));
    if (!check) {
      return apply(changes, spec);
    }
    if (changes.isEmpty()) {
      return Weir.OK;
    }
    spec.commandLine().getOut().print(changes.diff());
    spec.commandLine()
        .getErr()
        .println("weir: the output is stale; run weir hydrate and commit it");
    return Weir.DIFFERENCES;
  }

  private Changes plan(Fleet fleet, Limits limits) {
    try (RemoteOptions.OnDemand remotes = remoteOptions.open(limits)) {
      FunctionRuntime runtime =
          new FunctionRuntime(System.getenv().getOrDefault("KPT_FN_RUNTIME", ""), limits);
      Outside outside = new Connections(runtime, remotes, () -> remoteOptions.network.http(limits));
      Kpt kpt = new Kpt(outside, limits, allowUnsetSetters, warnings(spec));
      return new Hydration(fleet, kpt, remotes, Instant.now()).plan(clusters, fromRendered);
    }
  }

  /** Prints each warning once, though several clusters may give it. */
  static Consumer<String> warnings(CommandSpec command) {
    Set<String> seen = new HashSet<>();
    return warning -> {
      if (seen.add(warning)) {
        command.commandLine().getErr().println("warning: " + warning);
      }
    };
  }

  static int apply(Changes changes, CommandSpec command) {
    changes.apply();
    changes.summary().forEach(command.commandLine().getOut()::println);
    return Weir.OK;
  }
}
