package dev.weir.engines.chart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.fault.Limits;
import dev.weir.values.tree.LinkedTrees;
import dev.weir.values.tree.Tarballs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Charts that would render with a part missing, or with a value that nobody wrote. */
class MisreadChartTest {
  private static final String PASTED = "image:\n\u00A0\u00A0tag: wanted\n";
  private static final String CAUSE = "the line holds a no-break space";

  @TempDir private Path scratch;

  private static Chart load(Map<String, String> files) {
    Map<String, String> all = new HashMap<>(files);
    all.putIfAbsent("Chart.yaml", Charts.chartYaml("app"));
    return ChartLoader.fromFolder(LinkedTrees.of(all), "", Limits.DEFAULT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "templates/a.yaml",
        "templates",
        "crds/a.yaml",
        "charts/sub",
        "charts/sub-1.0.0.tgz",
        "values.yaml",
        "values.schema.json",
        "Chart.yaml",
        ".helmignore"
      })
  void aBrokenLinkToAPartOfTheChartIsNamed(String link) {
    assertThatThrownBy(() -> load(Map.of(link, "-> ../gone")))
        .hasMessageStartingWith(link + ": the symbolic link to \"../gone\"");
  }

  @Test
  void aBrokenLinkIsNoFaultIfItIsIgnoredOrStandsForADependency() {
    Chart chart =
        load(
            Map.of(
                "Chart.yaml",
                    Charts.chartYaml("app")
                        + "dependencies: [{name: sub, repository: 'https://example.com'}]",
                "charts/sub", "-> ../../sub",
                ".helmignore", "old.yaml",
                "templates/old.yaml", "-> gone"));

    assertThat(chart.templates()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          .Files.Get "README.md"           | README.md
          .Files.Lines "conf/extra/a"      | conf/extra
          .Files.Glob "conf/**"            | conf/extra
          .Files.Glob "conf/*/*.json"      | conf/extra
          .Files.Get "conf/a.json"         |
          .Files.Glob "conf/*.json"        |
          """)
  void anotherBrokenLinkFailsOnlyTheTemplateThatReadsIt(String call, @Nullable String link)
      throws IOException {
    Map<String, String> files =
        Map.of(
            "app/Chart.yaml", Charts.chartYaml("app"),
            "app/README.md", "-> gone",
            "app/conf/extra", "-> gone",
            "app/conf/a.json", "{}",
            "app/templates/a.yaml", "a: {{ len (" + call + ") }}");
    Path archive = Files.write(scratch.resolve("app.tgz"), Tarballs.write(LinkedTrees.of(files)));

    if (link == null) {
      Charts.weir(archive).ok();
    } else {
      Charts.assertWeRefuse("app/" + link + ": the symbolic link", archive);
    }
  }

  @Test
  void noBreakSpacesAreNamedWhereverAChartReadsThem() throws IOException {
    Path values = Files.writeString(scratch.resolve("mine.yaml"), PASTED);

    Charts.assertWeRefuse("mine.yaml:2: " + CAUSE, Charts.write(scratch, ""), "-f", values + "");
    Map.of(
            "== values.yaml\n", "values.yaml:2: ",
            "== charts/sub/values.yaml\n", "sub/values.yaml:2: ",
            "== templates/a.yaml\n", "templates/a.yaml, document 1, line 2: ",
            "== templates/a.yaml\n{{ .Files.Get \"f\" | fromYaml }}\n== f\n", "fromYaml:2: ")
        .forEach((start, place) ->
            Charts.assertWeRefuse(place + CAUSE, Charts.write(scratch, start + PASTED)));
  }

  @Test
  void aQuotedNoBreakSpaceSurvivesTheMergeOfValuesFiles() {
    ObjectNode values = HelmValues.empty().put("title", "\u00A0");

    assertThat(HelmValues.read(HelmValues.write(values, Limits.DEFAULT), "f", Limits.DEFAULT))
        .isEqualTo(values);
  }

  @Test
  void aPublishedChartLoadsWithInvisibleCharactersThatDoNoHarm() {
    Chart chart =
        load(
            Map.of(
                "Chart.yaml",
                Charts.chartYaml("app") + "home: https://example.com\u200B\nkeywords:\n- \u200Bweb",
                "values.yaml",
                "prefix: CHF\u00A0\nempty: \u00A0\n"));

    assertThat(chart.values().path("prefix").asText()).isEqualTo("CHF\u00A0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Chart.yaml  | {apiVersion: v2, name: app_, version: 1.0.0}
          Chart.yaml  | {apiVersion: v2, name: app, version: 1.0.0_}
          Chart.yaml  | {apiVersion: v2, name: app, version: 1.0.0, _type: library}
          Chart.yaml  | {apiVersion: v2, name: app, version: 1.0.0, dependencies: [{name: a, condition: b_}]}
          values.yaml | wipe: false_
          """)
  void aChartIsRefusedWhereOneChangesItsMeaning(String file, String text) {
    assertThatThrownBy(() -> load(Map.of(file, text.replace('_', '\u00A0'))))
        .hasMessageStartingWith(file + ":1: " + CAUSE);
  }
}
