package dev.weir.entry.cli;

import dev.weir.features.preview.Finding;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.Release;
import dev.weir.features.preview.report.Escapes;
import dev.weir.features.preview.report.ValuesReport;
import dev.weir.values.fault.Hints;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.FileBlob;
import dev.weir.values.tree.Tree;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "values",
    description = "Prints the merged values of a HelmRelease, each with where it came from.",
    modelTransformer = LimitOptions.class,
    footer = {
      "%nExamples:",
      "  weir values shop/web clusters/production",
      "  weir values shop/web --context production --no-defaults"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ValuesCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private PreviewOptions options = new PreviewOptions();

  @Parameters(index = "0", paramLabel = "NAMESPACE/NAME", description = "The HelmRelease.")
  private String subject;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "PATH",
      description = "The cluster's folder in a checkout. Without it, the cluster is asked.")
  private @Nullable Path path;

  @Option(
      names = "--no-defaults",
      description = "Leave out the chart's defaults that nothing overrides.")
  private boolean noDefaults;

  @Option(names = "--show-secrets", description = "Do not mask the values that come from Secrets.")
  private boolean showSecrets;

  @Override
  public Integer call() {
    String[] parts = subject.split("/", -1);
    if (parts.length != 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
      throw new WeirException("write the HelmRelease as NAMESPACE/NAME, such as flux-system/web");
    }
    Hierarchy hierarchy = path == null ? fromCluster(parts[0], parts[1]) : fromCheckout(path);
    OwnerNode unit = find(hierarchy);
    Optional<Release> release = unit.output().release();
    release.ifPresent(found ->
        spec.commandLine()
            .getOut()
            .print(
                new ValuesReport(hierarchy, found, LimitOptions.of(spec))
                    .text(!noDefaults, showSecrets)));
    List<Finding> findings =
        hierarchy.findings().stream()
            .filter(finding ->
                finding.owner().equals(unit.label()) || finding.severity() == Finding.Severity.NOTE)
            .toList();
    PreviewOptions.print(findings, spec);
    boolean faulty =
        findings.stream().anyMatch(finding -> finding.severity() == Finding.Severity.FAULT);
    return release.isEmpty() || faulty || options.refuses(findings) ? Weir.ERROR : Weir.OK;
  }

  private Hierarchy fromCheckout(Path folder) {
    try (Checkout checkout = options.checkout(folder, spec);
        PreviewOptions.Session session = options.open(spec, false)) {
      return session.preview().walk(checkout.workingTree());
    }
  }

  private Hierarchy fromCluster(String namespace, String name) {
    Limits limits = LimitOptions.of(spec);
    Map<String, Tree> overrides = new HashMap<>();
    options
        .overrides(limits)
        .forEach((source, folder) -> overrides.put(source, FileBlob.treeOf(folder, limits)));
    try (PreviewOptions.Session session = options.open(spec, true)) {
      return session.preview().inspect(namespace, name, overrides);
    }
  }

  private OwnerNode find(Hierarchy hierarchy) {
    Map<String, OwnerNode> releases = new HashMap<>();
    hierarchy.units().values().stream()
        .filter(OwnerNode::isRelease)
        .forEach(unit ->
            releases.putIfAbsent(unit.label().substring(unit.label().indexOf('/') + 1), unit));
    OwnerNode unit = releases.get(subject);
    if (unit == null) {
      PreviewOptions.print(hierarchy.findings(), spec);
      throw new WeirException(
          Escapes.line(
              "nothing renders the HelmRelease "
                  + subject
                  + Hints.didYouMean(subject, releases.keySet())));
    }
    return unit;
  }
}
