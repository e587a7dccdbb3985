package dev.weir.e2e.sharing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Events have the type and reason that Flux gives them, since alerts are routed by those. */
class FluxEventsTest {
  private static final String CHART =
      "chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}";

  @AutoClose private final Sandbox sandbox = new Sandbox();

  @Test
  void aReleaseTellsOfItsHelmChart() {
    LiveObject release = release(CHART);
    release.awaitReady();
    String chart = "%1$s/%1$s-web".formatted(sandbox.namespace());

    assertThat(kindOf(release.awaitEvent("Created HelmChart/" + chart + " with SourceRef 'Git")))
        .isEqualTo("Normal HelmChartCreated");
    release.patch("spec: {chart: {spec: {interval: 2h}}}");
    assertThat(kindOf(release.awaitEvent("Configured HelmChart/" + chart)))
        .isEqualTo("Normal HelmChartConfigured");
    release.delete();
    assertThat(kindOf(release.awaitEvent("deleted HelmChart '" + chart + "'")))
        .isEqualTo("Normal HelmChartDeleted");
  }

  @Test
  void aMissingSourceIsNoWarning() {
    LiveObject release = release("chartRef: {kind: OCIRepository, name: absent}");
    LiveObject app = sandbox.kustomization("app", "sourceRef: {kind: GitRepository, name: absent}");

    for (LiveObject object : new LiveObject[] {release, app}) {
      object.awaitFailure("ArtifactFailed");
      object.awaitEvent("not found");
      assertThat(object.events()).map(FluxEventsTest::kindOf).containsOnly("Normal ArtifactFailed");
    }
  }

  @Test
  void aReleaseThatOutlivesItsServiceAccountSaysSoWithoutAWarning() {
    sandbox.kubectl("create", "serviceaccount", "tenant").ok();
    sandbox
        .kubectl(
            "create",
            "rolebinding",
            "tenant",
            "--clusterrole=cluster-admin",
            "--serviceaccount=" + sandbox.namespace() + ":tenant")
        .ok();
    LiveObject release = release(CHART + ", serviceAccountName: tenant");
    release.awaitReady();

    sandbox.object("ServiceAccount", "tenant").delete();
    release.delete();

    release.awaitGone();
    assertThat(kindOf(release.awaitEvent("stays installed"))).isEqualTo("Normal UninstallSkipped");
    assertThat(sandbox.object("ConfigMap", "page").exists()).isTrue();
  }

  private LiveObject release(String spec) {
    sandbox.push(
        Map.of(
            "chart/Chart.yaml",
            "{apiVersion: v2, name: web, version: 1.0.0}",
            "chart/templates/page.yaml",
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: page}}"));
    return sandbox.apply(
        "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: web}, spec: {interval: 1h, %s}}"
            .formatted(spec));
  }

  private static String kindOf(JsonNode event) {
    return event.path("type").asText() + " " + event.path("reason").asText();
  }
}
