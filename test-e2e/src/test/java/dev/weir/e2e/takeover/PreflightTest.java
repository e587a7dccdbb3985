package dev.weir.e2e.takeover;

import static dev.weir.e2e.kustomization.Apps.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.ApiRequest;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Site;
import dev.weir.e2e.kustomization.Apps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * A Weir stands in for Flux, and is then stopped while its artifacts are still served, so that
 * there is work left to foresee. {@link PeerTest} checks the same against the real Flux.
 */
class PreflightTest {
  private static final String TEMPLATE =
      """
      apiVersion: v1
      kind: Secret
      metadata: {name: {{ .Release.Name }}}
      stringData:
        random: {{ randAlphaNum 16 | quote }}
        year: {{ now | date "2006" | quote }}
        password: {{ (lookup "v1" "ConfigMap" .Release.Namespace "seen").data | default dict | dig "key" "first-secret" }}
      """;

  @Test
  void listsWhatWouldChangeAndWritesNothing() {
    try (Sandbox sandbox = new Sandbox();
        Site site = new Site(Site.serving(sandbox.startOwnWeir().storage()))) {
      deploy(sandbox);
      ControlPlane.User user = sandbox.plane().newUser();
      String shard = "--watch-label-selector=" + Sandbox.SHARD_LABEL + "=" + sandbox.namespace();

      Command clean = preflight(user, shard);
      assertThat(clean.ok()).isEmpty();
      assertThat(clean.err()).contains("Objects: 6, differences: 0");

      sandbox.object("Kustomization", "app").patch("spec: {suspend: true}");
      sandbox.push(
          Map.of(
              "app/edited.yaml", placed(sandbox, "edited", "new"),
              "app/added.yaml",
                  "{apiVersion: v1, kind: Namespace, metadata: {name: %1$s-new}}\n---\n{apiVersion: v1, kind: Secret, metadata: {name: added, namespace: %1$s-new}}"
                      .formatted(sandbox.namespace()),
              "broken/a.yaml", "a: [\n"),
          "app/dropped.yaml");
      sandbox.weir().kill();
      disturb(sandbox);
      sandbox.apply(
          """
          {apiVersion: notification.toolkit.fluxcd.io/v1beta3, kind: Provider, metadata: {name: cloud}, spec: {type: azuredevops}}
          """);
      for (String kind : List.of("GitRepository", "HelmChart")) {
        for (JsonNode source : sandbox.list(kind)) {
          String path = source.at("/status/artifact/path").asText();
          if (!path.isEmpty()) {
            sandbox
                .object(kind, source.at("/metadata/name").asText())
                .patchStatus(
                    "artifact: {url: 'http://source-controller.flux-system.svc.cluster.local./%s'}"
                        .formatted(path));
          }
        }
      }

      Command found =
          preflight(
              user,
              shard,
              "--artifacts-url=" + site.url(),
              "--flux-namespace=" + sandbox.namespace());
      assertThat(found.out().replace(sandbox.namespace(), "NS").replaceAll(" +", " "))
          .contains(
              " change ConfigMap/NS/edited would change in data.key\n",
              " change Secret/NS-new/added would be created\n",
              " prune ConfigMap/NS/dropped would be deleted\n",
              "Kustomization/NS/broken\n fail failed to decode Kubernetes YAML from broken/a.yaml:2",
              "Kustomization/NS/typo\n fail the annotation weir.dev/depends-on: \"db\" names no object",
              "HelmRelease/NS/revalued\n release would upgrade NS/revalued: its values differ\n",
              "HelmRelease/NS/steady\n render Secret/steady differs in stringData.password (the chart uses lookup",
              "HelmRepository/NS/cloud\n unsupported spec.provider 'aws'",
              "Provider/NS/cloud\n unsupported spec.type 'azuredevops' with the pod's cloud identity",
              " is set up here, with --no-remote-bases=true")
          .doesNotContain("NS/kept", "-secret");
      assertThat(found.exit()).as(found.err()).isEqualTo(1);

      Command unreachable = preflight(user, shard);
      assertThat(unreachable.out()).contains("unchecked", "port-forward svc/source-controller");
      assertThat(unreachable.exit()).isEqualTo(2);

      assertThat(user.requests())
          .anyMatch(ApiRequest::isDryRun)
          .noneMatch(ApiRequest::isWrite)
          .noneMatch(request -> request.verb().equals("delete"));
    }
  }

  private static void deploy(Sandbox sandbox) {
    Map<String, String> files =
        new HashMap<>(
            Map.of(
                "chart/Chart.yaml",
                "{apiVersion: v2, name: till, version: 1.0.0}",
                "chart/templates/a.yaml",
                TEMPLATE));
    for (String name : List.of("kept", "edited", "dropped")) {
      files.put("app/" + name + ".yaml", placed(sandbox, name, "old"));
    }
    sandbox.push(files);
    sandbox.kustomization("app", "{path: ./app, targetNamespace: null}").awaitReady();
    for (String name : List.of("steady", "revalued")) {
      sandbox
          .apply(
              """
              apiVersion: helm.toolkit.fluxcd.io/v2
              kind: HelmRelease
              metadata: {name: %s}
              spec:
                interval: 1h
                chart:
                  metadata: {labels: {%s: %s}}
                  spec: {chart: chart, sourceRef: {kind: GitRepository, name: repo}}
              """
                  .formatted(name, Sandbox.SHARD_LABEL, sandbox.namespace()))
          .awaitReady();
    }
  }

  private static String placed(Sandbox sandbox, String name, String value) {
    return configMap(name + ", namespace: " + sandbox.namespace(), value);
  }

  private static void disturb(Sandbox sandbox) {
    sandbox.object("Kustomization", "app").patch("spec: {suspend: false}");
    sandbox.kustomization("broken", "path: ./broken");
    sandbox.kustomization("typo", "").patch("metadata: {annotations: {weir.dev/depends-on: db}}");
    sandbox.object("HelmRelease", "revalued").patch("spec: {values: {a: 1}}");
    sandbox.apply(configMap("seen", "second-secret"));
    sandbox.apply(
        "{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {name: cloud}, spec: {type: oci, provider: aws, url: 'oci://example.invalid/charts'}}");
    sandbox.apply(
        Apps.deployment("flux", "")
            .replace(
                "example.invalid/flux:1\"",
                "example.invalid/fluxcd/helm-controller:1\", args: [--no-remote-bases]"));
  }

  private static Command preflight(ControlPlane.User user, String... flags) {
    List<String> line =
        new ArrayList<>(
            List.of(
                Host.ROOT.resolve("bin/weir").toString(),
                "preflight",
                "--kubeconfig=" + user.kubeconfig()));
    line.addAll(List.of(flags));
    return Command.run(line.toArray(String[]::new));
  }
}
