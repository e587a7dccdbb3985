package dev.weir.e2e.install;

import static dev.weir.e2e.harness.Host.io;
import static dev.weir.e2e.install.Workloads.configMap;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** One Weir, scraped by a real Prometheus that has the shipped rules. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Execution(ExecutionMode.SAME_THREAD)
class MonitoringTest {
  @AutoClose private final Sandbox sandbox = new Sandbox();
  @AutoClose private Prometheus prometheus;
  private WeirProcess weir;

  @BeforeAll
  void start() {
    Prometheus.assumeInstalled();
    weir = sandbox.startOwnWeir();
    prometheus = new Prometheus(weir);
  }

  @Test
  void aBrokenCommitAndAHeldPruneFireTheirAlertsUntilTheyAreMended() {
    sandbox.push(Map.of("web/a.yaml", configMap("web", "1")));
    sandbox.kustomization("web", "path: ./web").awaitReady();
    awaitQuiet("web");

    sandbox.push(Map.of("web/a.yaml", "a: ["));
    prometheus.awaitData("gotk_resource_info{name='web', ready='False'}");
    awaitAlert("WeirObjectNotReady", "web");
    sandbox.push(Map.of("web/a.yaml", configMap("web", "2")));
    awaitQuiet("web");

    sandbox.push(Map.of("web/a.yaml", ""));
    awaitAlert("WeirPruneHeld", "web");
    sandbox.push(Map.of("web/a.yaml", configMap("web", "2")));
    awaitQuiet("web");
  }

  @Test
  void anObjectsSeriesStartAtZeroAndGoWithIt() {
    sandbox.push(Map.of("brief/a.yaml", configMap("brief", "1")));
    LiveObject app = sandbox.kustomization("brief", "path: ./brief");
    prometheus.awaitData("weir_drift_corrections_total{name='brief'} == 0");

    sandbox.object("ConfigMap", "brief").delete();
    prometheus.awaitData("increase(weir_drift_corrections_total{name='brief'}[5m]) > 0");

    app.delete();
    Wait.until("its series to go", () -> !weir.metrics().contains("\"brief\""), weir::metrics);
  }

  @Test
  void ourDashboardHasDataInEveryPanelAndPromtoolAcceptsTheMetrics() {
    awaitDataFor(queriesOf(Host.ROOT.resolve("charts/weir/files/dashboard.json")));

    Command.run(List.of("promtool", "check", "metrics"), Map.of(), weir.metrics().getBytes(UTF_8))
        .ok();
  }

  @Test
  void soHaveFluxsDashboardsApartFromGosRuntimeAndTheKubelet() {
    Path folder = Host.shared("corpus/flux2-monitoring-example/monitoring/configs/dashboards");

    awaitDataFor(
        Stream.of("cluster.json", "control-plane.json")
            .flatMap(name -> queriesOf(folder.resolve(name)).stream())
            .filter(query -> !query.matches("sum\\((go|container)_.*"))
            .toList());
  }

  private void awaitAlert(String alert, String name) {
    prometheus.awaitData(
        "ALERTS{alertname='%s', alertstate='firing', name='%s', exported_namespace='%s'}"
            .formatted(alert, name, sandbox.namespace()));
  }

  /** A failed scrape would clear the alerts too, so the object must be seen. */
  private void awaitQuiet(String name) {
    prometheus.awaitData(
        "gotk_resource_info{name='%s', ready='True'} unless on (name) ALERTS".formatted(name));
  }

  private void awaitDataFor(List<String> queries) {
    assertThat(queries).hasSizeGreaterThan(20);
    deployOneOfEach();
    queries.forEach(prometheus::awaitData);
  }

  /** Rates need runs before a scrape and after it. */
  private void deployOneOfEach() {
    sandbox.repo().commit(Workloads.chart("1.0.0", configMap("charted", "1")));
    sandbox.push(
        Map.of("app/a.yaml", configMap("app", "1"), "refused/a.yaml", configMap("No_Name", "1")));
    LiveObject app = sandbox.kustomization("app", "path: ./app");
    LiveObject release =
        sandbox.apply(
            Workloads.helmRelease("repo", Sandbox.SHARD_LABEL + ": " + sandbox.namespace()));
    sandbox.kustomization("suspended", "suspend: true");
    sandbox.kustomization("failing", "path: ./missing");
    // The dashboards also count the requests that the API server refuses.
    sandbox.kustomization("refused", "path: ./refused");
    sandbox.apply(
        """
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: {name: failing}
        spec: {interval: 1h, url: "%s", ref: {branch: missing}}
        """
            .formatted(sandbox.repo().url()));
    app.awaitReady();
    release.awaitReady();
    prometheus.awaitData("gotk_reconcile_duration_seconds_count{name='demo'}");

    String revision = sandbox.push(Map.of("app/a.yaml", configMap("app", "2")));
    app.awaitText("/status/lastAppliedRevision", revision);
    release.reconcile();
  }

  /** With Grafana's variables at their defaults. */
  private static List<String> queriesOf(Path dashboard) {
    return Json.parse(io(() -> Files.readString(dashboard))).findValues("expr").stream()
        .map(JsonNode::asText)
        .map(query ->
            query
                .replace("=~\"$namespace\"", "=~\".*\"")
                .replaceAll("\\$(operator_)?namespace", WeirChart.NAMESPACE)
                // A busy machine may take more than a minute from the runs to the query.
                .replaceAll("\\[(\\dm|\\$__rate_interval)]", "[1h]"))
        .distinct()
        .toList();
  }
}
