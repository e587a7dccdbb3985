package dev.weir.engines.chart;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.memory.MemoryMeter;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.BrokenLink;
import dev.weir.values.tree.Tarballs;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.BlankCheck;
import dev.weir.values.yaml.Dialect;
import dev.weir.values.yaml.InvisibleBlanks;
import dev.weir.values.yaml.Yaml;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.regex.Pattern;

/** Reads a chart and its subcharts. One instance counts one load against the limits. */
public final class ChartLoader {
  private static final int BYTES_PER_FILE = 400;
  private static final String CHART_YAML = "Chart.yaml";
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
  private static final HelmIgnore NO_RULES = new HelmIgnore(List.of());

  private final Limits limits;
  private final Yaml yaml;
  private long bytes;
  private long entries;
  private int charts;

  private ChartLoader(Limits limits) {
    this.limits = limits;
    this.yaml = new Yaml(Dialect.KUBECTL, limits);
  }

  /** The chart in a folder of a tree, without what its .helmignore leaves out. */
  public static Chart fromFolder(Tree tree, String directory, Limits limits) {
    ChartLoader loader = new ChartLoader(limits);
    return loader.top(loader.folder(tree, directory), directory);
  }

  /** A packaged chart; {@code name} is what messages call it. */
  public static Chart fromArchive(byte[] archive, String name, Limits limits) {
    ChartLoader loader = new ChartLoader(limits);
    return loader.top(loader.archive(archive, name), name);
  }

  /** A packaged chart that is already unpacked: a tree with one folder at its root. */
  public static Chart fromUnpacked(Tree archive, String name, Limits limits) {
    ChartLoader loader = new ChartLoader(limits);
    return loader.top(loader.unpacked(archive, name), name);
  }

  /** The files of a source's artifact, which has a chart at its root or in its one folder. */
  public static Chart fromArtifact(Tree files, String name, Limits limits) {
    return files.file(CHART_YAML).isPresent()
        ? fromFolder(files, "", limits)
        : fromUnpacked(files, name, limits);
  }

  /** The files that {@code helm package} would take from a folder, by their paths in it. */
  public static SequencedMap<String, Blob> filesOf(Tree tree, String directory, Limits limits) {
    return new ChartLoader(limits).folder(tree, directory);
  }

  private SequencedMap<String, Blob> folder(Tree tree, String directory) {
    if (tree.file(TreePath.join(directory, CHART_YAML)).isEmpty()) {
      BrokenLink.refuseOnTheWayTo(tree, directory);
      throw notAChart(directory);
    }
    String rulesFile = TreePath.join(directory, ".helmignore");
    String rules =
        tree.file(rulesFile)
            .map(blob -> new String(read(blob, rulesFile).bytes(), UTF_8))
            .orElse("");
    SequencedMap<String, Blob> files = new LinkedHashMap<>();
    walk(tree, directory, "", HelmIgnore.parse(rules, rulesFile), files);
    if (!files.containsKey(CHART_YAML)) {
      throw new WeirException(
          rulesFile
              + ": it leaves out Chart.yaml; in Helm a line such as \"!a\" ignores everything but a");
    }
    return files;
  }

  private SequencedMap<String, Blob> archive(byte[] archive, String name) {
    long allowed = Math.min(limits.get(Limit.CHART_BYTES), limits.get(Limit.UNPACKED_BYTES));

    try {
      return unpacked(
          Tarballs.read(archive, limits.with(Limit.UNPACKED_BYTES, allowed), name), name);
    } catch (WeirException e) {
      boolean tooLarge =
          allowed < limits.get(Limit.UNPACKED_BYTES)
              && WeirException.messageOf(e).contains(Limit.UNPACKED_BYTES.flag());
      throw tooLarge ? limits.exceeded(Limit.CHART_BYTES, name) : e;
    }
  }

  private SequencedMap<String, Blob> unpacked(Tree archive, String name) {
    SequencedMap<String, Blob> files = new LinkedHashMap<>();
    for (Tree.Entry entry : archive.list("").orElse(List.of())) {
      if (entry.directory()) {
        walk(archive, entry.name(), "", NO_RULES, files);
      } else {
        throw new WeirException(
            name
                + ": "
                + entry.name()
                + " is outside the chart's folder; make the archive with \"helm package\"");
      }
    }
    return files;
  }

  /** Depth first by name, which is the order of CRD files in Helm. */
  private void walk(
      Tree tree, String root, String directory, HelmIgnore rules, Map<String, Blob> files) {
    for (Tree.Entry entry : tree.list(TreePath.join(root, directory)).orElse(List.of())) {
      String name = TreePath.join(directory, entry.name());
      String path = TreePath.join(root, name);
      limits.check(Limit.ENTRIES, ++entries, path);
      if (rules.ignores(name, entry.directory())) {
        continue;
      }
      if (entry.directory() && tree.isDirectory(path)) {
        walk(tree, root, name, rules, files);
      } else {
        files.put(name, read(tree.file(path).orElseThrow(() -> unreadable(path)), path));
      }
    }
  }

  private Blob read(Blob blob, String path) {
    if (blob instanceof BrokenLink) {
      return blob;
    }
    bytes += blob.size();
    limits.check(Limit.CHART_FILE_BYTES, blob.size(), path);
    limits.check(Limit.CHART_BYTES, bytes, path);
    MemoryMeter.current().reading(path, blob.size());
    MemoryMeter.current().take(BYTES_PER_FILE + blob.size());
    byte[] data = blob.bytes();
    int mark = BYTE_ORDER_MARK.length;
    boolean marked = data.length >= mark && Arrays.equals(data, 0, mark, BYTE_ORDER_MARK, 0, mark);
    return Blob.of(marked ? Arrays.copyOfRange(data, mark, data.length) : data);
  }

  private Chart top(SequencedMap<String, Blob> files, String place) {
    Chart chart = assemble(files, place);
    if (!List.of("v1", "v2").contains(chart.metadata().apiVersion())) {
      throw new WeirException(TreePath.join(place, CHART_YAML) + ": apiVersion must be v1 or v2");
    }
    countWithAliases(chart);
    return chart;
  }

  /** Aliases multiply at each level, so a tiny chart can stand for millions. */
  private long countWithAliases(Chart chart) {
    long count = 0;
    for (Chart subchart : chart.subcharts()) {
      long uses =
          chart.metadata().dependencies().stream()
              .filter(entry -> entry.isMetBy(subchart.metadata()))
              .count();
      count += Math.max(1, uses) * (1 + countWithAliases(subchart));
      limits.check(Limit.SUBCHARTS, count, chart.name());
    }
    return count;
  }

  private Chart assemble(SequencedMap<String, Blob> content, String place) {
    limits.check(Limit.SUBCHARTS, charts++, place);
    ChartMetadata metadata = metadata(content, place);
    ObjectNode values = HelmValues.empty();
    Optional<ValuesSchema> schema = Optional.empty();
    Optional<JsonNode> lock = Optional.empty();
    List<ChartFile> templates = new ArrayList<>();
    List<ChartFile> files = new ArrayList<>();
    SequencedMap<String, Blob> underCharts = new LinkedHashMap<>();
    for (Map.Entry<String, Blob> entry : content.entrySet()) {
      String name = entry.getKey();
      if (entry.getValue() instanceof BrokenLink link && !isNeeded(name, metadata)) {
        files.add(new ChartFile(name, link));
        continue;
      }
      if (name.startsWith("charts/") && !name.endsWith(".prov")) {
        underCharts.put(name, entry.getValue());
        continue;
      }
      byte[] data = entry.getValue().bytes();
      String path = TreePath.join(place, name);
      switch (name) {
        case CHART_YAML, "requirements.yaml" -> {}
        case "values.yaml" ->
            values = HelmValues.readByLines(data, path, limits, BlankCheck.CHART_VALUES);
        case "values.schema.json" -> schema = Optional.of(new ValuesSchema(data));
        case "Chart.lock", "requirements.lock" ->
            lock = Optional.of(new Fields(yaml.first(data, path), path).node());
        case String _ when name.startsWith("templates/") ->
            templates.add(new ChartFile(name, data));
        default -> files.add(new ChartFile(name, data));
      }
      if (metadata.apiVersion().equals("v1")
          && (name.equals("requirements.yaml") || name.equals("requirements.lock"))) {
        files.add(new ChartFile(name, data));
      }
    }
    return new Chart(
        metadata, values, schema, lock, templates, files, subcharts(underCharts, place));
  }

  /**
   * Whether the chart would render wrongly without this path. An entry of {@code charts/} that
   * Chart.yaml lists is not needed: it is fetched from its repository.
   */
  private static boolean isNeeded(String path, ChartMetadata metadata) {
    return path.matches(
            "(?s)(templates|crds|charts)(/.*)?|values\\.(yaml|schema\\.json)|(Chart|requirements)\\.lock")
        && metadata.dependencies().stream()
            .filter(dependency -> !dependency.repository().isEmpty())
            .noneMatch(dependency ->
                path.matches("charts/" + Pattern.quote(dependency.name()) + "(-v?\\d[^/]*)?"));
  }

  private ChartMetadata metadata(Map<String, Blob> content, String place) {
    Blob chartYaml = content.get(CHART_YAML);
    if (chartYaml == null) {
      throw notAChart(place);
    }
    String file = TreePath.join(place, CHART_YAML);
    JsonNode document = readMetadata(chartYaml, file);
    Blob requirements = content.get("requirements.yaml");
    if (requirements != null && document instanceof ObjectNode map) {
      String other = TreePath.join(place, "requirements.yaml");
      if (new Fields(readMetadata(requirements, other), other).node() instanceof ObjectNode more) {
        map.setAll(more);
      }
    }
    return ChartMetadata.read(document, file);
  }

  /** An invisible character in a URL or a description must not block a published chart. */
  private JsonNode readMetadata(Blob content, String file) {
    JsonNode document =
        new Yaml(Dialect.KUBECTL, limits, BlankCheck.KEYS).first(content.bytes(), file);
    for (String field : List.of("name", "version", "dependencies")) {
      InvisibleBlanks.refuseInValues(document.path(field), file);
    }
    return document;
  }

  private List<Chart> subcharts(SequencedMap<String, Blob> underCharts, String place) {
    SequencedMap<String, SequencedMap<String, Blob>> byName = new LinkedHashMap<>();
    underCharts.forEach((path, data) -> {
      String[] parts = path.split("/", 3);
      byName
          .computeIfAbsent(parts[1], _ -> new LinkedHashMap<>())
          .put(parts.length == 3 ? parts[2] : "", data);
    });
    List<Chart> subcharts = new ArrayList<>();
    byName.forEach((name, files) -> {
      String path = TreePath.join(place, "charts/" + name);
      Blob single = files.get("");
      if (!name.startsWith("_") && !name.startsWith(".")) {
        if (single instanceof BrokenLink link) {
          throw link.failure();
        }
        subcharts.add(
            assemble(
                single != null && name.endsWith(".tgz") ? archive(single.bytes(), path) : files,
                path));
      }
    });
    return subcharts;
  }

  private static WeirException notAChart(String place) {
    return new WeirException(
        (place.isEmpty() ? "." : place) + ": not a chart: Chart.yaml is missing");
  }

  private static WeirException unreadable(String path) {
    return new WeirException(
        path
            + ": not a file, or a link that is broken or leaves the repository; remove it or list it in .helmignore");
  }
}
