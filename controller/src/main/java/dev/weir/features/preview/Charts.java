package dev.weir.features.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.helm.ChartTemplate;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.source.HelmChart;
import dev.weir.api.source.HelmChartSpec;
import dev.weir.api.source.HelmRepository;
import dev.weir.api.source.HelmRepositorySpec;
import dev.weir.api.source.OCIRepository;
import dev.weir.api.source.OCIRepositorySpec;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.ChartLoader;
import dev.weir.engines.release.ChartTemplates;
import dev.weir.engines.release.ChartVersion;
import dev.weir.services.pull.ChartBuilder;
import dev.weir.services.pull.ChartPlan;
import dev.weir.services.pull.ChartRepository;
import dev.weir.services.pull.HelmAccess;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Digests;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.tree.Tarballs;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.Dialect;
import dev.weir.values.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the chart of a HelmRelease. Equal charts are one object, by which {@link Releases} knows
 * them again.
 */
final class Charts {
  private static final Pattern VERSION = Pattern.compile("\\d+\\.\\d+\\.\\d+(-[\\w.-]+)?");

  /**
   * A chart under the version that it is released as.
   *
   * @param followsSource whether a change of its files changes that version
   * @param unresolved the dependencies that empty charts stand in for
   */
  record Found(Chart chart, String digest, boolean followsSource, List<String> unresolved) {}

  private final Downloads downloads;
  private final Limits limits;
  private final boolean trackDigests;
  private final Memo<List<Object>, Found> found = new Memo<>();
  private final Memo<String, Chart> loaded = new Memo<>();

  Charts(Downloads downloads, Limits limits, boolean trackDigests) {
    this.trackDigests = trackDigests;
    this.downloads = downloads;
    this.limits = limits;
  }

  Found of(Attempt attempt, Sources sources) {
    Address owner = attempt.unit().address();
    JsonNode spec = attempt.unit().spec();
    if (spec.has("chart") == spec.has("chartRef")) {
      throw new WeirException(
          attempt.unit().manifest().origin(), "set either spec.chart or spec.chartRef");
    }
    ChartTemplate template = attempt.unit().manifest().as(HelmRelease.class).spec().chart();
    if (template != null) {
      return fromTemplate(attempt, sources, template);
    }
    Address source = owner.source(spec.path("chartRef"));
    if (source.is(HelmChart.KIND)) {
      JsonNode chart = attempt.require(source).body().path("spec");
      return fromSpec(attempt, sources, chart, source.source(chart.path("sourceRef")));
    }
    return fromArtifact(attempt, sources, sources.open(attempt, source), source);
  }

  private Found fromTemplate(Attempt attempt, Sources sources, ChartTemplate template) {
    Address owner = attempt.unit().address();
    JsonNode json = attempt.unit().spec().at("/chart/spec");
    try {
      ChartTemplates.requireUsable(template);
    } catch (WeirException e) {
      throw new WeirException(attempt.unit().manifest().origin(), WeirException.messageOf(e));
    }
    if (!template.isOciRepository()) {
      return fromSpec(attempt, sources, json, owner.source(json.path("sourceRef")));
    }
    Address source =
        owner.source(
            OCIRepository.KIND.kind(), null, owner.id().namespace() + "-" + owner.id().name());
    OCIRepositorySpec spec =
        ApiJson.decode(ChartTemplates.specOf(template), OCIRepositorySpec.class);
    Sources.Content content =
        sources
            .override(attempt, source)
            .or(() -> sources.override(spec.url()))
            .map(Sources.Content::local)
            .orElseGet(() -> {
              requireResolved(json);
              return downloads.oci(spec, Sources.secretsOf(attempt, source));
            });
    return fromArtifact(attempt, sources, content, source);
  }

  private static void requireResolved(JsonNode spec) {
    if (Configs.holdsPlaceholder(spec)) {
      throw new UnresolvedException("spec.chart has an unresolved variable");
    }
  }

  private Found fromArtifact(
      Attempt attempt, Sources sources, Sources.Content content, Address source) {
    if (content.isLocal() && content.tree().file("Chart.yaml").isPresent()) {
      return fromFiles(
          attempt, sources, chartSpec(KubeJson.object().put("chart", ".")), content, source);
    }
    return found.get(
        List.of(content),
        () -> {
          Chart chart = ChartLoader.fromUnpacked(content.tree(), source.toString(), limits);
          String version =
              ChartVersion.of(
                      chart.metadata().version(),
                      source.id().kind(),
                      content.revision(),
                      trackDigests)
                  .version();
          String digest =
              content.isLocal()
                  ? Digests.sha256(Tarballs.write(content.tree()))
                  : content.revision();
          return new Found(chart.withVersion(version), digest, trackDigests, List.of());
        });
  }

  private Found fromSpec(Attempt attempt, Sources sources, JsonNode json, Address source) {
    if (!source.is(HelmRepository.KIND)) {
      return fromFiles(attempt, sources, chartSpec(json), sources.open(attempt, source), source);
    }
    Optional<Tree> folder = sources.override(attempt, source);
    String path =
        folder.flatMap(charts -> pathIn(charts, json.path("chart").asText())).orElse(null);
    if (path != null) {
      attempt.noteFiles(new MemoryTree(folder.orElseThrow().filesUnder(path)));
      ObjectNode local =
          json.<ObjectNode>deepCopy().put("chart", path).put("reconcileStrategy", "ChartVersion");
      ArrayNode valuesFiles = local.putArray("valuesFiles");
      json.path("valuesFiles").forEach(file -> valuesFiles.add(path + "/" + file.asText()));
      return fromFiles(
          attempt,
          sources,
          chartSpec(local),
          new Sources.Content(folder.orElseThrow(), ""),
          source);
    }
    RenderedObject manifest = Sources.requireKnown(attempt, source);
    HelmRepositorySpec repository = manifest.as(HelmRepository.class).spec();
    if (repository.url().startsWith("oci://") && !HelmAccess.isOci(repository)) {
      throw new WeirException(
          manifest.origin(), manifest.label() + ": an oci:// URL needs spec.type: oci");
    }
    requireResolved(json);
    HelmChartSpec spec = chartSpec(json);
    return found.get(
        List.of(spec, repository),
        () ->
            load(
                builderOf(spec)
                    .from(
                        downloads.repository(
                            new HelmAccess(repository, Sources.secretsOf(attempt, source)))),
                false,
                List.of()));
  }

  private Found fromFiles(
      Attempt attempt,
      Sources sources,
      HelmChartSpec spec,
      Sources.Content content,
      Address source) {
    return found.get(
        List.of(spec, content),
        () -> {
          List<String> unresolved = new ArrayList<>();
          ChartPlan plan =
              builderOf(spec)
                  .from(
                      content.tree(),
                      content.revision(),
                      url -> orEmpty(ofDependency(attempt, sources, source, url), unresolved));
          return load(
              plan,
              spec.reconcileStrategy().equals("Revision") || content.revision().isEmpty(),
              unresolved);
        });
  }

  private ChartBuilder builderOf(HelmChartSpec spec) {
    return new ChartBuilder(spec, 1, limits);
  }

  private static HelmChartSpec chartSpec(JsonNode json) {
    try {
      return ApiJson.decode(json, HelmChartSpec.class);
    } catch (IllegalArgumentException e) {
      throw new WeirException("spec.chart: " + WeirException.messageOf(e), e);
    }
  }

  private Found load(ChartPlan plan, boolean followsSource, List<String> unresolved) {
    byte[] archive = plan.build().get().archive();
    String digest = Digests.sha256(archive);
    return new Found(
        loaded.get(digest, () -> ChartLoader.fromArchive(archive, plan.name(), limits)),
        digest,
        followsSource,
        List.copyOf(unresolved));
  }

  /** In a folder of charts, the one of this name, whatever its version. */
  private Optional<String> pathIn(Tree folder, String chart) {
    return Stream.concat(
            Stream.of(""), folder.list("").orElse(List.of()).stream().map(Tree.Entry::name))
        .filter(path ->
            folder
                .file(TreePath.join(path, "Chart.yaml"))
                .map(file ->
                    new Yaml(Dialect.HELM, limits)
                        .first(file.bytes(), path + "/Chart.yaml")
                        .path("name")
                        .asText()
                        .equals(chart))
                .orElseGet(() -> path.matches(Pattern.quote(chart) + "-v?\\d.*\\.tgz")))
        .findFirst();
  }

  /** A dependency borrows the credentials of a HelmRepository with its URL. */
  private ChartRepository ofDependency(
      Attempt attempt, Sources sources, Address source, String url) {
    Optional<Tree> folder = sources.override(url);
    return (chart, range) -> {
      String path = folder.flatMap(charts -> pathIn(charts, chart)).orElse(null);
      if (path == null) {
        return downloads.repository(accessTo(attempt, source, url)).find(chart, range);
      }
      ChartPlan plan =
          builderOf(chartSpec(KubeJson.object().put("chart", path)))
              .from(
                  folder.orElseThrow(),
                  "",
                  other -> downloads.repository(accessTo(attempt, source, other)));
      return new ChartRepository.Published(
          chart, plan.version(), () -> plan.build().get().archive());
    };
  }

  private static HelmAccess accessTo(Attempt attempt, Address source, String url) {
    JsonNode spec =
        attempt.world().all(HelmRepository.KIND, source).stream()
            .map(item -> item.body().path("spec"))
            .filter(other ->
                other
                    .path("url")
                    .asText()
                    .replaceFirst("/+$", "")
                    .equals(url.replaceFirst("/+$", "")))
            .findFirst()
            .orElseGet(() ->
                KubeJson.object()
                    .put("url", url)
                    .put("type", url.startsWith("oci://") ? "oci" : "default"));
    return new HelmAccess(
        ApiJson.decode(spec, HelmRepositorySpec.class), Sources.secretsOf(attempt, source));
  }

  private static ChartRepository orEmpty(ChartRepository repository, List<String> unresolved) {
    return (chart, range) -> {
      try {
        return repository.find(chart, range);
      } catch (UnresolvedException e) {
        unresolved.add("an empty subchart stands in: " + WeirException.messageOf(e));
        String version =
            VERSION.matcher(range).results().map(MatchResult::group).findFirst().orElse("0.0.0");
        String metadata =
            KubeJson.object()
                .put("apiVersion", "v2")
                .put("name", chart)
                .put("version", version)
                .toString();
        return new ChartRepository.Published(
            chart,
            version,
            () -> Tarballs.write(MemoryTree.ofText(Map.of("empty/Chart.yaml", metadata))));
      }
    };
  }
}
