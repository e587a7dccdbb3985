package dev.weir.engines.kpt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.ChartLoader;
import dev.weir.engines.chart.ChartRenderer;
import dev.weir.engines.chart.HelmValues;
import dev.weir.engines.chart.Hook;
import dev.weir.engines.chart.ReleaseInfo;
import dev.weir.engines.chart.ReleaseManifest;
import dev.weir.engines.chart.RemoteSchemas;
import dev.weir.engines.chart.RenderRequest;
import dev.weir.engines.chart.Rendering;
import dev.weir.engines.template.Surroundings;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.semver.Version;
import dev.weir.values.semver.VersionRange;
import dev.weir.values.tree.Digests;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.BlankCheck;
import dev.weir.values.yaml.Setting;
import dev.weir.values.yaml.YamlSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * {@code render-helm-chart}. The catalog's form names charts in the function's config. The
 * experimental form embeds them in resources of the input, which their output replaces.
 *
 * @param directory that of the Kptfile
 */
record RenderHelmChart(PackageFiles files, String directory, Kpt kpt, Surroundings surroundings) {
  private static final String EXPERIMENTAL = "experimental.helm.sh";
  private static final String KIND = "RenderHelmChart";
  private static final String CHECKSUM = EXPERIMENTAL + "/chart-sum";

  List<Item> apply(Setting config, List<Item> input) {
    List<Item> output = new ArrayList<>();
    List<Setting> configs = new ArrayList<>();
    for (Item item : input) {
      if (item.id().is(EXPERIMENTAL, KIND)) {
        configs.add(item.asSetting());
      } else {
        output.add(item);
      }
    }
    if (config.isPresent()
        && configs.stream().noneMatch(each -> each.node().equals(config.node()))) {
      configs.add(config);
    }
    List<Item> generated = new ArrayList<>();
    for (Setting each : configs) {
      List<ChartEntry> entries = ChartEntry.allOf(each);
      verify(each.get("metadata").get("annotations"), entries);
      entries.forEach(entry -> generated.addAll(render(entry)));
    }
    // A package that was once rendered in place holds the earlier output.
    Set<ObjectId> ids = generated.stream().map(Item::id).collect(Collectors.toSet());
    output.removeIf(item -> ids.contains(item.id()));
    output.addAll(generated);
    return output;
  }

  /** The annotation is for one chart by its name, or else for any one of the embedded charts. */
  private void verify(Setting annotations, List<ChartEntry> entries) {
    Setting shared = annotations.get(CHECKSUM);
    List<ChartEntry> embedded =
        entries.stream().filter(entry -> entry.embedded().isPresent()).toList();
    boolean sharedFits = embedded.stream().anyMatch(entry -> sum(entry).equals(shared.text()));
    for (ChartEntry entry : embedded) {
      Setting own = annotations.get(CHECKSUM + "/" + entry.args().text("name"));
      Setting expected = own.isPresent() ? own : shared;
      if (expected.text().equals(sum(entry))) {
        continue;
      }
      if (own.isPresent() || (shared.isPresent() && !sharedFits)) {
        throw expected.error(
            "checksum mismatch: the embedded chart has %s, but %s says %s; embed the chart again"
                .formatted(sum(entry), expected.name(), expected.text()));
      }
      warn(entry.embedded().at() + ": the embedded chart has no checksum in " + CHECKSUM);
    }
  }

  private static String sum(ChartEntry entry) {
    return "sha256:" + Digests.sha256(entry.archive());
  }

  private List<Item> render(ChartEntry entry) {
    Chart chart = chart(entry);
    chart.requireInstallable();
    ObjectNode values = values(entry);
    ReleaseInfo release = entry.release();
    Rendering rendering =
        new ChartRenderer(kpt.limits(), RemoteSchemas.FORBIDDEN)
            .render(
                chart,
                new RenderRequest(release, values, entry.capabilities(), surroundings, false));
    ReleaseManifest manifest = ReleaseManifest.split(rendering.files(), kpt.limits());
    rendering.warnings().forEach(this::warn);
    manifest.warnings().forEach(this::warn);
    List<Item> items = new ArrayList<>();
    if (entry.options().flag("includeCRDs", false)) {
      chart.crds(values).forEach(crd -> add(crd.source(), crd.text(), items));
    }
    manifest.documents().forEach(document -> add(document.source(), document.text(), items));
    boolean skipTests = entry.options().flag("skipTests", false);
    manifest.hooks().stream()
        .filter(hook -> !(skipTests && hook.events().contains(Hook.Event.TEST)))
        .forEach(hook -> add(hook.document().source(), hook.document().text(), items));
    return items;
  }

  private void add(String template, String text, List<Item> items) {
    for (YamlSource document :
        YamlSource.splitGenerated(ReleaseManifest.terminated(text), template, kpt.limits())) {
      JsonNode body = document.tree();
      if (body.path("kind").asText().endsWith("List") && body.has("items")) {
        body.get("items").forEach(item -> add(template, YamlSource.write(item), items));
      } else {
        String headed =
            "# Source: " + template + "\n" + document.text().replaceFirst("^---[ \\t]*\\R", "");
        items.add(
            Item.generated(directory, YamlSource.split(headed, template, kpt.limits()).getFirst()));
      }
    }
  }

  private Chart chart(ChartEntry entry) {
    Setting args = entry.args();
    if (entry.embedded().isPresent()) {
      Chart chart =
          ChartLoader.fromArchive(entry.archive(), entry.embedded().at().toString(), kpt.limits());
      String version = chart.metadata().version();
      if (!fits(version, args.textOr("version", version))) {
        throw args.get("version")
            .error(
                "the embedded chart is %s; embed the version that is named here, or correct it"
                    .formatted(version));
      }
      return chart;
    }
    String name = args.required("name");
    for (String home : List.of(entry.home(), "charts")) {
      Optional<String> folder =
          TreePath.resolve(directory, home.replaceFirst("^/", "") + "/" + name);
      if (folder.isPresent() && files.tree().file(folder.get() + "/Chart.yaml").isPresent()) {
        files.consumed(folder.get());
        return ChartLoader.fromFolder(files.tree(), folder.get(), kpt.limits());
      }
    }
    if (args.text("repo").isEmpty()) {
      throw args.error(
          "the chart is not in %s/%s of the package, and has no repo"
              .formatted(entry.home(), name));
    }
    if (args.get("auth").isPresent()) {
      throw args.get("auth")
          .error("auth is not supported; embed the chart, or put it in the package");
    }
    return ChartLoader.fromArchive(
        kpt.outside().chart(args.text("repo"), name, args.text("version")), name, kpt.limits());
  }

  private static boolean fits(String version, String wanted) {
    return wanted.equals(version)
        || VersionRange.tryParse(wanted)
            .flatMap(range -> Version.lenient(version).map(range::contains))
            .orElse(false);
  }

  private ObjectNode values(ChartEntry entry) {
    ObjectNode fromFiles = HelmValues.empty();
    for (Setting file : entry.valuesFiles()) {
      fromFiles =
          HelmValues.merge(fromFiles, HelmValues.read(content(file), file.text(), kpt.limits()));
    }
    Setting written = entry.values().get("valuesInline");
    if (!written.isPresent()) {
      return fromFiles;
    }
    ObjectNode inline =
        HelmValues.read(
            YamlSource.write(written.node()).getBytes(UTF_8),
            written.at().toString(),
            kpt.limits(),
            BlankCheck.NONE);
    return switch (entry.values().textOr("valuesMerge", "override")) {
      case "override" -> HelmValues.merge(fromFiles, inline);
      case "merge" -> HelmValues.merge(inline, fromFiles);
      case "replace" -> inline;
      default ->
          throw entry
              .values()
              .get("valuesMerge")
              .error("valuesMerge must be override, merge or replace");
    };
  }

  private byte[] content(Setting file) {
    if (file.text().matches("https?://.*")) {
      return kpt.outside().file(file.text());
    }
    String path =
        TreePath.resolve(directory, file.text().replaceFirst("^/", ""))
            .filter(found -> files.tree().file(found).isPresent())
            .orElseThrow(() -> file.error("the package has no file " + file.text()));
    files.consumed(path);
    return files.tree().file(path).orElseThrow().bytes();
  }

  private void warn(String warning) {
    kpt.warnings().accept(warning);
  }
}
