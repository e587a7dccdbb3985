package dev.weir.entry.cli;

import dev.weir.engines.kustomize.Kustomize;
import dev.weir.engines.kustomize.Remotes;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.yaml.ParseCache;
import dev.weir.values.yaml.YamlWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code weir build}. */
@Command(
    name = "build",
    description = "Prints the objects of a kustomization, as kustomize build does.",
    modelTransformer = LimitOptions.class,
    footer = {
      "%nExamples:",
      "  weir build apps/production",
      "  weir build apps/production --kustomization-file clusters/production/apps.yaml"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class BuildCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "DIR",
      defaultValue = ".",
      description = "The directory that holds kustomization.yaml (default: this one).")
  private Path directory;

  @ArgGroup(exclusive = false)
  private @Nullable FluxBuild flux;

  @Mixin private RemoteOptions remoteOptions;

  @Override
  public Integer call() {
    Limits limits = LimitOptions.of(spec);
    try (RemoteOptions.OnDemand remotes = remoteOptions.open(limits)) {
      return build(LocalDirectory.of(directory, limits), remotes, limits);
    }
  }

  private int build(LocalDirectory local, Remotes remotes, Limits limits) {
    if (flux != null) {
      for (Manifest object : flux.build(local, remotes, limits, this::warn)) {
        YamlWriter.MANIFESTS.writeAll(List.of(object.body()), spec.commandLine().getOut()::print);
        spec.commandLine().getOut().print("---\n");
      }
      return Weir.OK;
    }
    Kustomize.Result result =
        new Kustomize(ParseCache.none(limits), remotes)
            .showingPaths(local::show)
            .build(local.tree(), local.path());
    return print(result.objects(), result.warnings());
  }

  private void warn(String warning) {
    spec.commandLine().getErr().println("warning: " + warning);
  }

  private int print(List<Manifest> objects, List<String> warnings) {
    warnings.forEach(this::warn);
    YamlWriter.MANIFESTS.writeAll(
        objects.stream().map(Manifest::body).toList(), spec.commandLine().getOut()::print);
    return Weir.OK;
  }
}
