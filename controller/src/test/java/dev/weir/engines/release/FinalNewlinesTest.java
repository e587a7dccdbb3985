package dev.weir.engines.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.ChartLoader;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.yaml.Yaml;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FinalNewlinesTest {
  private static final Chart CHART =
      ChartLoader.fromFolder(
          MemoryTree.ofText(Map.of("Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}")),
          "",
          Limits.DEFAULT);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "|\n    secret",
        "|\n    one\n    two # words",
        "|+\n    \"quoted\\n\"",
        ">\n    folded\n    lines",
        "|\n    café",
        "|\n    blank after it  ",
      })
  void aLastBlockEndsWithoutANewlineWhereTheReleaseHasItSo(String block) {
    String document =
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  value: " + block;
    ObjectNode released = (ObjectNode) Yaml.KUSTOMIZE.first(document, "old");
    Manifest object = Documents.read(document, "app/templates/a.yaml", Yaml.KUSTOMIZE).getFirst();
    assertThat(object.body().at("/data/value").asText()).endsWith("\n");

    new FinalNewlines(CHART, _ -> Optional.of(released), Limits.DEFAULT).settle(document, object);

    assertThat(object.body().at("/data/value").asText())
        .isEqualTo(released.at("/data/value").asText())
        .doesNotEndWith("\n");
  }
}
