package dev.weir.engines.kpt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.values.fault.Limits;
import dev.weir.values.tree.Digests;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.tree.Tarballs;
import dev.weir.values.yaml.YamlSource;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RenderHelmChartTest {
  private static final String PIPELINE =
      """
      mutators:
      - {image: apply-setters, configMap: {who: set}}
      - {image: ghcr.io/krm-functions/render-helm-chart, configPath: chart.yaml}
      """;
  private static final byte[] CHART =
      Tarballs.write(
          MemoryTree.ofText(
              Map.of(
                  "c/Chart.yaml",
                  "{apiVersion: v2, name: c, version: 1.0.0}",
                  "c/crds/crd.yaml",
                  "---\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: xs.a.b}",
                  "c/templates/test.yaml",
                  "apiVersion: v1\nkind: Pod\nmetadata: {name: t, annotations: {helm.sh/hook: test}}",
                  "c/templates/cm.yaml",
                  """
                  apiVersion: v1
                  kind: ConfigMap
                  metadata: {name: {{ .Release.Name }}, namespace: {{ .Values.ns | default .Release.Namespace }}}
                  data:
                    who: {{ .Values.who }}
                  """)));

  private final Packages packages = new Packages();
  private String version = "1.0.0";

  private Map<String, String> embedded(String sum, String values) {
    return packages.render(
        PIPELINE,
        "chart.yaml",
        """
        apiVersion: experimental.helm.sh/v1alpha1
        kind: RenderHelmChart
        metadata:
          name: c
          annotations:
            experimental.helm.sh/chart-sum: sha256:%s
        helmCharts:
        - chartArgs: {name: c, version: %s}
          templateOptions:
            releaseName: r
            namespace: shop
            includeCRDs: true
            skipTests: true
            values:
              valuesInline:
                who: nobody # kpt-set: ${who}
                %s
          chart: %s
        """
            .formatted(sum, version, values, Base64.getEncoder().encodeToString(CHART)));
  }

  @Test
  void rendersAnEmbeddedChartWithValuesFromSetters() {
    Map<String, String> output = embedded(Digests.sha256(CHART), "");

    assertThat(output)
        .containsOnlyKeys(
            "Kptfile",
            "kustomization.yaml",
            "customresourcedefinition_xs.a.b.yaml",
            "shop/configmap_r.yaml");
    assertThat(output.get("shop/configmap_r.yaml"))
        .startsWith("# Source: c/templates/cm.yaml\n")
        .endsWith("who: set\n");
    assertThat(packages.warnings).isEmpty();
  }

  @Test
  void refusesAWrongChecksum() {
    assertThatThrownBy(() -> embedded("0".repeat(64), ""))
        .hasMessageStartingWith(
            "packages/p/chart.yaml:6: checksum mismatch: the embedded chart has sha256:"
                + Digests.sha256(CHART));
  }

  @Test
  void refusesAnEmbeddedChartOfAnotherVersionThanIsNamed() {
    version = "1.x";
    embedded(Digests.sha256(CHART), "");

    version = "2.0.0";

    assertThatThrownBy(() -> embedded(Digests.sha256(CHART), ""))
        .hasMessageContaining("the embedded chart is 1.0.0");
  }

  @Test
  void aNamespaceCannotLeadOutOfThePackage() {
    assertThatThrownBy(() -> embedded(Digests.sha256(CHART), "ns: .."))
        .hasMessageContaining("cannot be written to \"../configmap_r.yaml\"");
  }

  @ParameterizedTest
  @CsvSource({"override, inline", "merge, file"})
  void pullsTheCatalogsFormAndMergesItsValues(String mode, String winner) {
    packages.published.put("https://charts.test/c-1.0.0", CHART);

    Map<String, String> output =
        packages.render(
            PIPELINE,
            "values.yaml",
            "who: file",
            "chart.yaml",
            """
            apiVersion: fn.kpt.dev/v1alpha1
            kind: RenderHelmChart
            helmCharts:
            - chartArgs: {name: c, version: 1.0.0, repo: "https://charts.test"}
              templateOptions:
                releaseName: r
                values: {valuesFiles: [values.yaml], valuesInline: {who: inline}, valuesMerge: %s}
            """
                .formatted(mode));

    assertThat(output)
        .containsOnlyKeys(
            "Kptfile", "kustomization.yaml", "default/configmap_r.yaml", "pod_t.yaml");
    assertThat(output.get("default/configmap_r.yaml")).endsWith("who: " + winner + "\n");
  }

  @ParameterizedTest
  @CsvSource({"CHF_", "5_", "_"})
  void aQuotedNoBreakSpaceSurvivesInlineValuesAndToYaml(String text) {
    String value = text.replace('_', '\u00A0');

    Map<String, String> output =
        packages.render(
            "mutators: [{image: render-helm-chart, configPath: chart.yaml}]",
            "chart.yaml",
            """
            apiVersion: fn.kpt.dev/v1alpha1
            kind: RenderHelmChart
            metadata: {name: c}
            helmCharts:
            - chartArgs: {name: c}
              templateOptions: {values: {valuesInline: {prefix: "%s"}}}
            """
                .formatted(value),
            "charts/c/Chart.yaml",
            "{apiVersion: v2, name: c, version: 1.0.0}",
            "charts/c/templates/a.yaml",
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  {{ toYaml .Values }}");

    assertThat(YamlSource.split(output.getOrDefault("configmap_a.yaml", ""), "f", Limits.DEFAULT))
        .map(document -> document.tree().at("/data/prefix").asText())
        .containsExactly(value);
  }
}
