package dev.weir.entry.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.chart.Capabilities;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.ChartLoader;
import dev.weir.engines.chart.ChartRenderer;
import dev.weir.engines.chart.Hook;
import dev.weir.engines.chart.KubeVersion;
import dev.weir.engines.chart.ReleaseInfo;
import dev.weir.engines.chart.ReleaseManifest;
import dev.weir.engines.chart.RemoteSchemas;
import dev.weir.engines.chart.RenderRequest;
import dev.weir.engines.chart.Rendering;
import dev.weir.engines.template.Surroundings;
import dev.weir.entry.app.NetworkOptions;
import dev.weir.services.remote.SchemaFetcher;
import dev.weir.values.fault.Hints;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.DiskTree;
import dev.weir.values.tree.Glob;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "template",
    description = "Renders a Helm chart, as helm template does.",
    customSynopsis = "weir template [OPTIONS] [NAME] CHART",
    modelTransformer = LimitOptions.class,
    footer = {
      "%nExamples:",
      "  weir template web charts/web -n shop -f production.yaml",
      "  weir template web web-1.2.0.tgz --set replicas=3"
    })
final class TemplateCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  private CommandSpec spec;

  @Mixin private ValueOptions valueOptions = new ValueOptions();
  @Mixin private NetworkOptions network = new NetworkOptions();

  @Parameters(
      index = "0",
      paramLabel = "NAME",
      description = "The release's name (default: release-name).")
  private String first = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "CHART",
      description = "A chart's folder or .tgz file.")
  private @Nullable String second;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "The release's namespace (default: default).")
  private String namespace = "default";

  @Option(
      names = "--kube-version",
      paramLabel = "VERSION",
      description = "The Kubernetes version that the chart sees (default: ${DEFAULT-VALUE}).")
  private String kubeVersion = Capabilities.OFFLINE.kubeVersion().version();

  @Option(
      names = {"-a", "--api-versions"},
      split = ",",
      paramLabel = "API",
      description = "A further entry of .Capabilities.APIVersions.")
  private List<String> apiVersions = new ArrayList<>();

  @Option(
      names = {"-s", "--show-only"},
      paramLabel = "PATH",
      description = "Prints only what the templates that match this pattern give.")
  private List<String> showOnly = new ArrayList<>();

  @Option(names = "--include-crds", description = "Also prints the files under crds/.")
  private boolean includeCrds;

  @Option(names = "--no-hooks", description = "Leaves hooks out.")
  private boolean noHooks;

  @Option(names = "--skip-tests", description = "Leaves test hooks out.")
  private boolean skipTests;

  @Option(
      names = "--is-upgrade",
      description = "Sets .Release.IsUpgrade instead of .Release.IsInstall.")
  private boolean upgrade;

  @Option(
      names = "--skip-schema-validation",
      description = "Does not check values against values.schema.json.")
  private boolean skipSchemaValidation;

  @Option(
      names = "--no-remote-schemas",
      description = "Fails instead of fetching a schema's remote $ref.")
  private boolean noRemoteSchemas;

  private @Nullable SchemaFetcher fetcher;

  @Override
  public Integer call() {
    Limits limits = LimitOptions.of(spec);
    ReleaseInfo release =
        new ReleaseInfo(second == null ? "release-name" : first, namespace, 1, upgrade);
    Capabilities capabilities =
        Capabilities.OFFLINE.with(KubeVersion.parse(kubeVersion)).plus(apiVersions);
    ObjectNode values = valueOptions.values(limits);
    Chart chart = load(second == null ? first : second, limits);
    chart.requireInstallable();

    RemoteSchemas remote =
        noRemoteSchemas ? RemoteSchemas.FORBIDDEN : url -> fetcher(limits).fetch(url);
    Surroundings offline = Surroundings.offline(InstantSource.system(), new SecureRandom());
    Rendering rendering =
        new ChartRenderer(limits, remote)
            .render(
                chart,
                new RenderRequest(release, values, capabilities, offline, skipSchemaValidation));
    ReleaseManifest manifest = ReleaseManifest.split(rendering.files(), limits);
    String stream = stream(includeCrds ? chart.crds(values) : List.of(), manifest);

    PrintWriter err = spec.commandLine().getErr();
    rendering.warnings().forEach(warning -> err.println("warning: " + warning));
    manifest.warnings().forEach(warning -> err.println("warning: " + warning));
    spec.commandLine().getOut().print(showOnly.isEmpty() ? stream : selected(stream));
    return Weir.OK;
  }

  /** Loads the network client only when a schema names a URL, since few do. */
  private SchemaFetcher fetcher(Limits limits) {
    if (fetcher == null) {
      fetcher = new SchemaFetcher(network.http(limits));
    }
    return fetcher;
  }

  private static Chart load(String location, Limits limits) {
    Path folder = Path.of(location).toAbsolutePath().normalize();
    if (location.contains("://")) {
      throw new WeirException(
          location + ": CHART must be a folder or a .tgz file; fetch it with \"helm pull\"");
    }
    if (!Files.isDirectory(folder)) {
      return ChartLoader.fromArchive(
          ValueOptions.read(location, Limit.CHART_BYTES, limits), location, limits);
    }
    Path root = repositoryOf(folder);
    return ChartLoader.fromFolder(
        new DiskTree(root, limits), root.relativize(folder).toString(), limits);
  }

  /** How far a chart's links may lead: through its Git checkout, or else to its siblings. */
  private static Path repositoryOf(Path folder) {
    for (Path up = folder; up != null; up = up.getParent()) {
      if (Files.exists(up.resolve(".git"))) {
        return up;
      }
    }
    return folder.resolve("..").normalize();
  }

  private String stream(List<Chart.CrdFile> crds, ReleaseManifest manifest) {
    StringBuilder objects = new StringBuilder();
    crds.forEach(crd -> objects.append(ReleaseManifest.withSource(crd.source(), crd.text())));
    StringBuilder stream =
        new StringBuilder(objects.append(manifest.text()).toString().strip()).append('\n');
    for (Hook hook : manifest.hooks()) {
      if (!noHooks && !(skipTests && hook.events().contains(Hook.Event.TEST))) {
        stream.append(ReleaseManifest.withSource(hook.document().source(), hook.document().text()));
      }
    }
    return stream.toString();
  }

  private String selected(String stream) {
    List<String> documents = ReleaseManifest.documentsOf(stream);
    StringBuilder selected = new StringBuilder();
    for (String pattern : showOnly) {
      List<String> matches =
          documents.stream().filter(text -> Glob.matchesPath(pattern, sourceOf(text))).toList();
      if (matches.isEmpty()) {
        List<String> sources = documents.stream().map(TemplateCommand::sourceOf).toList();
        throw new WeirException(
            "could not find template "
                + pattern
                + " in the chart, or it gave nothing"
                + Hints.didYouMean(pattern, sources));
      }
      matches.forEach(text -> selected.append("---\n").append(text).append('\n'));
    }
    return selected.toString();
  }

  /** The path in a document's "Source" comment, without the chart's name. */
  private static String sourceOf(String document) {
    String line = document.lines().findFirst().orElse("");
    return line.startsWith("# Source: ") ? line.substring(line.indexOf('/') + 1) : "";
  }
}
