package dev.weir.engines.chart;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.template.value.Utf8;
import dev.weir.values.fault.WeirException;
import dev.weir.values.memory.HeapSize;
import dev.weir.values.memory.MemoryMeter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A loaded chart, to be shared by releases and threads. Nobody may change its trees or bytes.
 *
 * @param values the defaults, from values.yaml
 * @param lock Chart.lock
 * @param files all that is not a template, a subchart or one of the other components
 */
public record Chart(
    ChartMetadata metadata,
    ObjectNode values,
    Optional<ValuesSchema> schema,
    Optional<JsonNode> lock,
    List<ChartFile> templates,
    List<ChartFile> files,
    List<Chart> subcharts) {
  public Chart {
    templates = List.copyOf(templates);
    files = List.copyOf(files);
    subcharts = List.copyOf(subcharts);
  }

  /**
   * A file under {@code crds/}.
   *
   * @param source its path from the name of the top chart
   */
  public record CrdFile(String source, String text) {}

  public String name() {
    return metadata.name();
  }

  /** About what it takes on the heap, without its parsed templates. */
  public long heapSize() {
    return HeapSize.of(values)
        + schema.map(one -> one.data().length).orElse(0)
        + Stream.concat(templates.stream(), files.stream())
            .mapToLong(file -> file.data().length)
            .sum()
        + subcharts.stream().mapToLong(Chart::heapSize).sum();
  }

  /** This chart under another version, sharing its parsed templates. */
  public Chart withVersion(String version) {
    return with(metadata.withVersion(version), values, subcharts);
  }

  /** This chart with the partials and one template, which is named as in a {@link Rendering}. */
  public Chart withOnly(String template) {
    String path = template.substring(Math.min(name().length() + 1, template.length()));
    return withOnly(path, "");
  }

  private Chart withOnly(String path, String folder) {
    return new Chart(
        metadata,
        values,
        schema,
        lock,
        templates.stream()
            .filter(
                file -> ChartRenderer.isPartial(file.name()) || path.equals(folder + file.name()))
            .toList(),
        files,
        subcharts.stream()
            .map(chart -> chart.withOnly(path, folder + "charts/" + chart.name() + "/"))
            .toList());
  }

  Chart with(ChartMetadata newMetadata, ObjectNode newValues, List<Chart> newSubcharts) {
    return new Chart(newMetadata, newValues, schema, lock, templates, files, newSubcharts);
  }

  /** The checks of the helm command, which Flux does not make before it renders. */
  public void requireInstallable() {
    if (metadata.isLibrary()) {
      throw new WeirException(name() + " is a library chart, and those are not installable");
    }
    List<String> missing =
        metadata.dependencies().stream()
            .map(Dependency::name)
            .filter(wanted -> subcharts.stream().noneMatch(chart -> chart.name().equals(wanted)))
            .toList();
    if (!missing.isEmpty()) {
      throw new WeirException(
          "%s: found in Chart.yaml, but missing in charts/: %s; run \"helm dependency build\""
              .formatted(name(), String.join(", ", missing)));
    }
  }

  /** The defaults of this chart and of the subcharts that a release's values enable. */
  public ObjectNode defaults(ObjectNode releaseValues) {
    return Defaults.NULL_DELETES.beneath(
        HelmValues.empty(), Subcharts.resolve(this, releaseValues));
  }

  /** The CRD files of this chart and of the subcharts that a release's values enable. */
  public List<CrdFile> crds(ObjectNode releaseValues) {
    List<CrdFile> crds = new ArrayList<>();
    Subcharts.resolve(this, releaseValues).collectCrds(name(), crds);
    return crds;
  }

  private void collectCrds(String path, List<CrdFile> crds) {
    for (ChartFile file : files) {
      String lowerCase = file.name().toLowerCase(Locale.ROOT);
      if (file.name().startsWith("crds/")
          && Stream.of(".yaml", ".yml", ".json").anyMatch(lowerCase::endsWith)) {
        MemoryMeter.current().reading(path + "/" + file.name(), file.data().length);
        MemoryMeter.current().take(file.data().length);
        crds.add(new CrdFile(path + "/" + file.name(), Utf8.string(file.data())));
      }
    }
    subcharts.forEach(chart -> chart.collectCrds(path + "/charts/" + chart.name(), crds));
  }
}
