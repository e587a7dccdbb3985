package dev.weir.e2e.sharing;

import static dev.weir.e2e.sharing.GitCharts.CHART_YAML;
import static dev.weir.e2e.sharing.GitCharts.awaitFailure;
import static dev.weir.e2e.sharing.GitCharts.configMap;
import static dev.weir.e2e.sharing.GitCharts.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NoBreakSpaceTest {
  private static final String PASTED = "image:\n\u00A0\u00A0tag: wanted\n";
  private static final String CAUSE = "the line holds a no-break space";

  @AutoClose private final Sandbox sandbox = new Sandbox();

  @BeforeEach
  void pushChart() {
    sandbox.push(
        Map.of(
            "chart/Chart.yaml", CHART_YAML,
            "chart/templates/a.yaml", configMap("app", "{{ (.Values.image).tag }}"),
            "prod.yaml", PASTED));
  }

  @Test
  void namesTheLineOfAValuesFile() {
    awaitFailure(release(sandbox, ", valuesFiles: [prod.yaml]", ""), "prod.yaml:2: " + CAUSE);

    assertThat(sandbox.object("ConfigMap", "app").exists()).isFalse();
  }

  @Test
  void namesTheLineOfValuesFromAConfigMap() {
    sandbox.apply(
        """
        {apiVersion: v1, kind: ConfigMap, metadata: {name: values}, data: {values.yaml: "%s"}}
        """
            .formatted(PASTED.replace("\n", "\\n")));

    awaitFailure(
        release(sandbox, "", ", valuesFrom: [{kind: ConfigMap, name: values}]"),
        "values.yaml:2: " + CAUSE);

    assertThat(sandbox.object("ConfigMap", "app").exists()).isFalse();
  }

  @Test
  void refusesAnIndentedKeyOfInlineValuesAndTakesAQuotedValue() {
    LiveObject release = release(sandbox, "", ", values: {\"\u00A0\u00A0tag\": wanted}");
    awaitFailure(release, "spec.values: " + CAUSE);

    release.patch("spec: {values: {\"\u00A0\u00A0tag\": null, image: {tag: \"a\u00A0\"}}}");

    sandbox.object("ConfigMap", "app").awaitText("/data/value", "a\u00A0");
  }
}
