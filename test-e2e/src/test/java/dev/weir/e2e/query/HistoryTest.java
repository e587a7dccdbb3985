package dev.weir.e2e.query;

import static dev.weir.e2e.query.Operator.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HistoryTest {
  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final Operator operator = new Operator(sandbox);

  private String push(String subject, String path, String text) {
    sandbox.repo().describeAs(subject);
    return sandbox.push(Map.of(path, text));
  }

  private List<String> history(String... arguments) {
    JsonNode changes = Operator.json(operator.weir(arguments)).path("changes");
    return changes
        .valueStream()
        .map(change ->
            String.join(
                " | ",
                change.path("revision").asText(),
                change.path("outcome").asText(),
                change.path("subject").asText(),
                change.path("author").asText()))
        .toList();
  }

  @Test
  void namesTheCommitThatMadeEachChangeAndNotALaterOneToOtherFiles() {
    String first = push("Add a", "app/a.yaml", configMap("a", "1"));
    LiveObject app = sandbox.kustomization("app", "path: ./app");
    app.awaitReady();
    app.awaitText("/status/lastAppliedRevision", push("Write docs", "README.md", "Hello"));
    String broken = push("Break a", "app/a.yaml", "a: b: c");
    app.awaitEvent("a.yaml");
    String mended = push("Mend a\n\nIt was broken.", "app/a.yaml", configMap("a", "2"));
    app.awaitText("/status/lastAppliedRevision", mended);
    app.awaitText("/status/lastAppliedRevision", push("More docs", "README.md", "Hi"));

    assertThat(history("history", "cm/a", "-o", "json"))
        .containsExactlyInAnyOrder(
            mended + " | Succeeded | Mend a | Test",
            broken + " | BuildFailed | Break a | ",
            first + " | Succeeded | Add a | Test");
    assertThat(operator.weir("history", "--since", "2999-01-01").ok())
        .isEqualTo("No changes found.\n");
  }

  @Test
  void listsTheRevisionsThatOnlyHelmStillHas() {
    sandbox.push(Map.of("chart/templates/a.yaml", configMap("a", "{{ .Chart.Version }}")));
    LiveObject release = null;
    for (int minor = 0; minor < 3; minor++) {
      push(
          "Release",
          "chart/Chart.yaml",
          "{apiVersion: v2, name: shop, version: 1.%d.0}".formatted(minor));
      release =
          sandbox.apply(
              """
              apiVersion: helm.toolkit.fluxcd.io/v2
              kind: HelmRelease
              metadata: {name: shop}
              spec:
                interval: 1h
                chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}
              """);
      release.awaitText("/status/history/0/chartVersion", "1.%d.0".formatted(minor));
      release.awaitReady();
    }
    release.reconcile();

    assertThat(release.get().at("/status/history")).hasSize(2);
    assertThat(history("history", "hr/shop", "-o", "json"))
        .containsExactly(
            "shop@1.2.0 | Succeeded |  | ",
            "shop@1.1.0 | Succeeded |  | ",
            "shop@1.0.0 | Succeeded |  | ");
  }
}
