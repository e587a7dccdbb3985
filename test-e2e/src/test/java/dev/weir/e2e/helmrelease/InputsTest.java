package dev.weir.e2e.helmrelease;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Charts;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Registry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Where a release gets its chart and its values, and what a change of either does. */
class InputsTest {
  @AutoClose private final Shop shop = new Shop();

  @Test
  void editingAWatchedConfigMapUpgradesAtOnce() {
    LiveObject release =
        shop.release(
            "valuesFrom: [{kind: ConfigMap, name: values, valuesKey: colour, targetPath: data.colour}]");
    assertThat(release.awaitFailure("ValuesError"))
        .contains("'" + shop.namespace() + "/values' with key 'colour'");
    LiveObject values =
        shop.sandbox.apply(
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: values, labels: {reconcile.fluxcd.io/watch: Enabled}}, data: {colour: green}}");
    shop.object("ConfigMap", "till").awaitText("/data/colour", "green");
    values.patch("data: {colour: blue}");
    shop.object("ConfigMap", "till").awaitText("/data/colour", "blue");
  }

  @Test
  void warnsOnceAReleaseOfValuesThatTheChartDoesNotRead() {
    shop.sandbox.apply(
        "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: 'abc,hunter2=x'}}");
    LiveObject release =
        shop.ready(
            "{values: {dtaa: {colour: blue}, nonsense: true}, valuesFrom: [{kind: Secret, name: db, valuesKey: password, targetPath: data.password}]}");

    JsonNode event = release.awaitEvent("no template");
    assertThat(event.path("type").asText()).isEqualTo("Warning");
    assertThat(event.path("reason").asText()).isEqualTo("UnreadValues");
    assertThat(event.path("message").asText())
        .contains(
            "spec.values: no template of the chart till reads the value dtaa (did you mean \"data\"?)",
            "reads the value nonsense;",
            "Secret/db[password]: no template of the chart till reads the value ***;")
        .doesNotContain("hunter2");

    release.reconcile();
    release.patch("spec: {values: {dtaa: null, nonsense: null}, valuesFrom: null}");
    release.awaitEvent("till.v2");
    assertThat(release.events())
        .filteredOn(other -> other.path("reason").asText().equals("UnreadValues"))
        .singleElement()
        .matches(only -> only.path("count").asInt(1) == 1);
  }

  @Test
  void takesAHelmChartByReferenceAndSaysWhichValuesItIgnores() {
    shop.pushChart(Shop.chart("till", "1.0.0"));
    LiveObject chart =
        shop.sandbox.apply(
            """
            {apiVersion: v1, kind: ConfigMap, metadata: {name: values}, data: {values.yaml: "data: {colour: green}\\n---\\ndata: {colour: blue}"}}
            ---
            apiVersion: source.toolkit.fluxcd.io/v1
            kind: HelmChart
            metadata: {name: shared}
            spec: {interval: 1h, chart: ./till, sourceRef: {kind: GitRepository, name: repo}}
            """);
    LiveObject release =
        shop.ready(
            "{chart: null, chartRef: {kind: HelmChart, name: shared}, valuesFrom: [{kind: ConfigMap, name: values}]}");
    assertThat(shop.colour()).isEqualTo("green");
    assertThat(Shop.messageOf(release.get(), "ValuesIgnored"))
        .contains("ConfigMap/values[values.yaml]", "only the first");

    shop.object("ConfigMap", "values")
        .patch("data: {values.yaml: \"---\\ndata: {colour: green}\\n---\\n\"}");
    assertThat(LiveObject.has(release.reconcile(), "ValuesIgnored", "True")).isFalse();
    shop.pushChart(Shop.chart("till", "1.1.0"));
    release.awaitEvent("till.v2 with chart till@1.1.0");

    release.delete();
    release.awaitGone();
    assertThat(chart.get().path("metadata").has("deletionTimestamp")).isFalse();
  }

  @Test
  void aBlockThatEndsATemplateGainsNoNewlineAtAnUpgradeOrANewReleaseName() {
    String template =
        "{{- if true }}\napiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n  password: %s\n    text\n{{- end }}\n";
    shop.pushChart(Shop.chart("till", "1.0.0"));
    // This stores what Flux makes of the plain "|".
    shop.pushChart(Map.of("templates/db.yaml", template.formatted("|-")));
    LiveObject release = shop.ready("{}");
    shop.pushChart(Map.of("templates/db.yaml", template.formatted("|")));
    shop.pushChart(Shop.chart("till", "2.0.0"));
    release.awaitEvent("till.v2 with chart till@2.0.0");
    for (String spec : List.of("{}", "values: {round: 2}", "releaseName: other")) {
      shop.ready(spec);
      assertThat(shop.object("Secret", "db").text("/data/password")).as(spec).isEqualTo("dGV4dA==");
    }
  }

  @Test
  void aTemplateThatFailsWithAChangedSecretValueDoesNotRevealIt() {
    shop.sandbox.apply(
        "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: quokka-wombat, other: numbat-bilby}}");
    shop.pushChart(Shop.chart("till", "1.0.0"));
    shop.pushChart(
        Map.of(
            "templates/check.yaml",
            """
            {{- $found := (lookup "v1" "Secret" .Release.Namespace "db").data.other | b64dec }}
            {{- fail (printf "bad login %s or %s for %s" (upper .Values.password) (upper $found) .Values.user) }}
            """));
    LiveObject release =
        shop.release(
            "{values: {user: mary}, valuesFrom: [{kind: Secret, name: db, valuesKey: password, targetPath: password}]}");
    assertThat(release.awaitFailure("InstallFailed"))
        .contains("till/templates/check.yaml", "bad login *** or *** for mary");
    assertThat(release.events() + shop.sandbox.weir().log()).doesNotContain("QUOKKA", "NUMBAT");
  }

  @Test
  void saysThatRecreatingPodsAtARollbackHasNoEffect() {
    assertThat(Shop.messageOf(shop.ready("rollback: {recreate: true}").get(), "FieldIgnored"))
        .contains("spec.rollback.recreate has no effect");
    assertThat(LiveObject.has(shop.ready("{}").get(), "FieldIgnored", "True")).isFalse();
  }

  @Test
  void warnsOfABigNumberThatRendersAsHelmWouldRenderIt() {
    LiveObject release =
        shop.ready(
            "values: {bytes: 2097152, objects: {a: %s}}"
                .formatted(Shop.configMap("numbers", "bytes: '{{ .Values.bytes }}'")));
    assertThat(shop.object("ConfigMap", "numbers").text("/metadata/annotations/bytes"))
        .isEqualTo("2.097152e+06");
    assertThat(
            release.awaitEvent(".Values.bytes is printed with an exponent").path("type").asText())
        .isEqualTo("Warning");
  }

  @Test
  void preservesValuesWithoutUpgradingForEver() {
    shop.ready("values: {data: {size: big}}");
    LiveObject release =
        shop.ready("{upgrade: {preserveValues: true}, values: {data: {colour: blue}}}");
    release.reconcile();
    assertThat(shop.object("ConfigMap", "till").get().path("data"))
        .isEqualTo(Json.yaml("{colour: blue, size: big}"));
    assertThat(shop.revisions()).containsExactly("1 superseded", "2 deployed");
  }

  @Test
  void aNewChartNameReinstallsUnlessTheStrategyIsInPlace() {
    LiveObject release = shop.ready("{}");
    shop.pushChart(Shop.chart("register", "2.0.0"));
    release.awaitEvent(
        "install succeeded for release " + shop.namespace() + "/till.v1 with chart register@2.0.0");
    shop.ready("upgrade: {chartNameChangeStrategy: InPlaceUpdate}");
    shop.pushChart(Shop.chart("counter", "3.0.0"));
    release.awaitEvent(
        "upgrade succeeded for release " + shop.namespace() + "/till.v2 with chart counter@3.0.0");
  }

  @Test
  void newValuesWaitForTheChartVersionThatCameWithThem() {
    String path = shop.namespace() + "/charts";
    Registry.shared().pushChart(Charts.folder("till", "1.0.0", Shop.chart("till", "1.0.0")), path);
    shop.sandbox.apply(
        "{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {name: charts}, spec: {type: oci, insecure: true, url: '%s'}}"
            .formatted(Registry.shared().url(path)));
    String spec =
        "{chart: {spec: {chart: till, version: %s, sourceRef: {kind: HelmRepository, name: charts}}}, values: {data: {colour: %s}}}";
    shop.ready(spec.formatted("1.0.0", "green"));

    LiveObject release = shop.release(spec.formatted("2.0.0", "blue"));

    assertThat(release.awaitFailure("SourceNotReady")).contains("'2.0.0'", "not found");
    assertThat(shop.revisions()).containsExactly("1 deployed");
  }

  @Test
  void anOciChartIsUpgradedWhenItsTagIsPushedAgain() {
    String path = shop.namespace() + "/charts";
    Registry.shared().pushChart(Charts.folder("till", "1.0.0", Shop.chart("till", "1.0.0")), path);
    LiveObject release = shop.ready("{}");
    LiveObject source =
        shop.sandbox.apply(
            """
            apiVersion: source.toolkit.fluxcd.io/v1
            kind: OCIRepository
            metadata: {name: till}
            spec: {interval: 1h, insecure: true, url: "%s/till", ref: {tag: 1.0.0}}
            """
                .formatted(Registry.shared().url(path)));
    shop.ready("{chart: null, chartRef: {kind: OCIRepository, name: till}}");
    shop.object("HelmChart", shop.namespace() + "-till").awaitGone();
    String digest = source.text("/status/artifact/revision").replace("1.0.0@", "");
    assertThat(release.text("/status/history/0/chartVersion"))
        .isEqualTo("1.0.0+" + digest.substring(7, 19));
    assertThat(release.text("/status/history/0/ociDigest")).isEqualTo(digest);

    Map<String, String> files = new HashMap<>(Shop.chart("till", "1.0.0"));
    files.put("values.yaml", "data: {colour: blue}");
    Registry.shared().pushChart(Charts.folder("till", "1.0.0", files), path);
    source.requestReconcile();
    shop.object("ConfigMap", "till").awaitText("/data/colour", "blue");
  }
}
