package dev.weir.entry.cli;

import dev.weir.features.preview.Finding;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.report.HierarchyReport;
import dev.weir.features.preview.report.OwnerFiles;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "render",
    description = "Prints every object of a cluster, from its folder in a checkout.",
    modelTransformer = LimitOptions.class,
    footer = {
      "%nExamples:",
      "  weir render clusters/production",
      "  weir render clusters/production --tree --offline",
      "  weir render clusters/production --output-dir rendered --with extra.yaml"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RenderCommand implements Callable<Integer> {
  private static final class Form {
    @Option(names = "--tree", description = "Show the hierarchy of owners instead.")
    boolean tree;

    @Option(names = "--graph", description = "Show the hierarchy and its dependencies as Mermaid.")
    boolean graph;

    @Option(
        names = "--output-dir",
        paramLabel = "DIR",
        description = "Write a file for each owner, and delete those of an earlier render.")
    @Nullable Path folder;
  }

  @Spec private CommandSpec spec;
  @Mixin private PreviewOptions options = new PreviewOptions();

  @SuppressWarnings("unused") // Declares the flag, which the options read.
  @Mixin
  private ValidateOption validate = new ValidateOption();

  @ArgGroup private Form form = new Form();

  @Parameters(
      paramLabel = "PATH",
      defaultValue = ".",
      description = "The cluster's folder (default: this one).")
  private Path path;

  @Override
  public Integer call() {
    Hierarchy hierarchy;
    try (Checkout checkout = options.checkout(path, spec);
        PreviewOptions.Session session = options.open(spec, false, !form.tree && !form.graph)) {
      hierarchy = session.preview().walk(checkout.workingTree());
    }
    PrintWriter out = spec.commandLine().getOut();
    if (form.tree) {
      out.print(HierarchyReport.tree(hierarchy));
    } else if (form.graph) {
      out.print(HierarchyReport.mermaid(hierarchy));
    } else if (form.folder != null) {
      OwnerFiles.write(hierarchy, form.folder);
    } else {
      hierarchy.units().values().forEach(unit -> out.print(HierarchyReport.yaml(unit)));
    }
    PreviewOptions.print(hierarchy.findings(), spec);
    return hierarchy.has(Finding.Severity.FAULT) || options.refuses(hierarchy.findings())
        ? Weir.ERROR
        : Weir.OK;
  }
}
