package dev.weir.e2e.install;

import static dev.weir.e2e.harness.Host.io;
import static dev.weir.e2e.install.WeirChart.arguments;
import static dev.weir.e2e.install.WeirChart.container;
import static dev.weir.e2e.install.WeirChart.find;
import static dev.weir.e2e.install.WeirChart.render;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartTest {
  private static final String EVERYTHING =
      """
      image: {repository: registry.example.com/weir, pullSecrets: [pull]}
      shards: [blue]
      sync: {url: "https://git.example.com/fleet.git"}
      multiTenancy: {enabled: true}
      proxy: {https: "http://proxy.example.com:3128", noProxy: [10.0.0.0/8, .example.com]}
      extraCAs: {pem: "-----BEGIN CERTIFICATE-----\\nMIIB\\n-----END CERTIFICATE-----\\n"}
      mirrors: [{from: "oci://a.example.com", to: "oci://b.example.com/$(a): #"}]
      javaOptions: -Xmx600m
      env: [{name: A, value: b}]
      ingress: {enabled: true, host: hooks.example.com, className: nginx, tlsSecretName: tls}
      networkPolicy: {trustedPeers: [{namespaceSelector: {}}], egress: [{ports: [{port: 443}]}]}
      metrics: {dashboard: {enabled: true}}
      podLabels: {team: platform}
      ui:
        enabled: true
        url: https://weir.example.com
        oidc: {issuerUrl: "https://id.example.com", clientId: weir, secretName: oidc}
        impersonate: {groups: ["oidc:on call"]}
        stackGroups: [apps.example.com]
        ingress: {enabled: true}
        networkPolicy: {from: [{namespaceSelector: {}}], egress: [{ports: [{port: 443}]}]}
      """;

  @Test
  void kustomizeInstallsWhatTheChartDoes() {
    List<ObjectNode> kustomized = new ArrayList<>();
    for (String folder : List.of("config", "config/prometheus")) {
      kustomized.addAll(Json.documents(Command.run("kustomize", "build", folder).ok()));
    }
    takeOutProtection(kustomized, "kustomize.toolkit.fluxcd.io/prune: disabled");
    kustomized.removeIf(object -> WeirChart.id(object).equals("Namespace/flux-system"));
    List<ObjectNode> charted =
        render("metrics: {podMonitor: {enabled: true}, prometheusRule: {enabled: true}}");
    takeOutProtection(charted, "helm.sh/resource-policy: keep");

    assertThat(kustomized.stream().map(WeirChart::id))
        .containsExactlyInAnyOrderElementsOf(charted.stream().map(WeirChart::id).toList());
    assertThat(charted)
        .filteredOn(object -> object.toString().contains("\"FluxInstance\""))
        .map(object -> object.at("/spec/names/kind").asText())
        .containsExactlyInAnyOrder("Alert", "Receiver");
    assertThat(kustomized).as("run `make config`").containsExactlyInAnyOrderElementsOf(charted);
  }

  private static void takeOutProtection(List<ObjectNode> objects, String annotation) {
    assertThat(objects)
        .filteredOn(object ->
            object
                .path("kind")
                .asText()
                .matches("CustomResourceDefinition|Namespace|ValidatingAdmissionPolicy.*"))
        .isNotEmpty()
        .map(object -> object.withObject("/metadata").remove("annotations"))
        .containsOnly(Json.yaml(annotation));
  }

  @Test
  void hasTheProjectsVersion() {
    JsonNode chart = Json.yaml(read(WeirChart.FOLDER.resolve("Chart.yaml")));

    assertThat(read(Host.ROOT.resolve("pom.xml")))
        .containsPattern(
            "weir-parent</artifactId>\\s*<version>" + chart.path("appVersion").asText() + "<");
  }

  @Test
  void theApiServerAcceptsEveryOptionOnEachPlatformUnderTheRestrictedLevel() {
    try (Sandbox sandbox = new Sandbox()) {
      sandbox
          .object("Namespace", sandbox.namespace())
          .patch("metadata: {labels: {pod-security.kubernetes.io/warn: restricted}}");
      for (String platform : List.of("rke2", "nebius")) {
        String manifests =
            WeirChart.template(
                    EVERYTHING + "crds: {flux: false, weir: false}",
                    "--namespace=" + sandbox.namespace(),
                    "--values=" + WeirChart.FOLDER.resolve("values-" + platform + ".yaml"))
                .ok();
        Path file = Host.write(Host.folder(platform).resolve("all.yaml"), manifests);

        assertThat(
                sandbox
                    .kubectl("create", "--dry-run=server", "--warnings-as-errors", "-f=" + file)
                    .ok())
            .contains(
                "deployment.apps/weir-controller-blue",
                "deployment.apps/weir-ui",
                "poddisruptionbudget",
                "ingress",
                "pod/weir-first-sync");
      }
    }
  }

  @Test
  void passesNetworkSettingsOnAsTheyWereWritten() {
    JsonNode container = container(render(EVERYTHING), "weir-controller");

    assertThat(arguments(container))
        .contains(
            "--ca-file=/etc/weir/ca.crt",
            "--mirror=oci://a.example.com=oci://b.example.com/$$(a): #");
    assertThat(container.path("env"))
        .contains(
            Json.yaml("{name: NO_PROXY, value: '.svc,.cluster.local,10.0.0.0/8,.example.com'}"),
            Json.yaml("{name: HTTPS_PROXY, value: 'http://proxy.example.com:3128'}"));
  }

  @Test
  void aVariableInEnvReplacesTheChartsOwn() {
    String variable = "{name: NO_PROXY, valueFrom: {configMapKeyRef: {name: proxy, key: exempt}}}";

    assertThat(container(render("env: [" + variable + "]"), "weir-controller").path("env"))
        .filteredOn(each -> each.path("name").asText().equals("NO_PROXY"))
        .containsExactly(Json.yaml(variable));
  }

  @Test
  void honoursWhatRke2Injects() {
    List<ObjectNode> objects =
        render(
            """
            image: {repository: "registry.example.com:5000/team/weir"}
            global:
              cattle: {systemDefaultRegistry: airgap.example.com, clusterId: c-1}
              clusterDomain: rke2.example
              clusterCIDR: 10.42.0.0/16
            """);

    JsonNode container = container(objects, "weir-controller");
    assertThat(container.path("image").asText()).startsWith("airgap.example.com/team/weir:");
    assertThat(arguments(container))
        .contains("--storage-adv-addr=source-controller.$(RUNTIME_NAMESPACE).svc.rke2.example.");
  }

  @Test
  void theSampleForRke2HasThePlatformsValues() {
    String sample =
        Json.yaml(read(WeirChart.FOLDER.resolve("examples/rke2-helmchart.yaml")))
            .at("/spec/valuesContent")
            .asText();
    JsonNode platform = Json.yaml(read(WeirChart.FOLDER.resolve("values-rke2.yaml")));

    assertThat(Json.covers(Json.yaml(sample), platform)).isTrue();
    assertThat(find(render(sample), "Pod", "weir-first-sync").at("/spec").toString())
        .contains("./clusters/production", "CriticalAddonsOnly");
  }

  @Test
  void aLoneReplicaHasNoBudgetAndEditorsGetRightsOnlyUnderTheLockdown() {
    assertThat(render("crds: {flux: false}").stream().map(WeirChart::id))
        .contains("Deployment/weir-controller")
        .noneMatch(id -> id.matches("PodDisruptionBudget/.*|.*-edit|.*fluxcd\\.io"));
  }

  @Test
  void editorsMayNotWriteAStatus() {
    JsonNode role =
        find(
            render("{multiTenancy: {enabled: true}, crds: {flux: false}}"),
            "ClusterRole",
            "weir-flux-system-edit");

    assertThat(role.findValues("resources").stream().flatMap(JsonNode::valueStream))
        .isNotEmpty()
        .allMatch(resource -> resource.asText().matches("[a-z]+"));
  }

  @Test
  void approvingIsARightThatNoOtherRoleIncludes() {
    List<ObjectNode> objects = render("{multiTenancy: {enabled: true}, crds: {flux: false}}");

    assertThat(find(objects, "ClusterRole", "weir-flux-system-edit").toString())
        .contains("deploypolicies")
        .doesNotContain("approvals", "holds");
    assertThat(find(objects, "ClusterRole", "weir-flux-system-approve").toString())
        .contains("approvals")
        .doesNotContain("aggregate");
  }

  @Test
  void aReleaseForOneNamespaceWithoutCrdsHasNothingThatAnotherCouldOwn() {
    assertThat(render("{singleNamespace: true, crds: {flux: false, weir: false}}"))
        .allMatch(object -> object.at("/metadata/namespace").asText().equals("flux-system"))
        .map(WeirChart::id)
        .contains("Role/weir-flux-system-approve");
  }

  @Test
  void theConsoleIsOffByDefault() {
    assertThat(render("crds: {flux: false}").toString()).doesNotContain("weir-ui", "impersonate");
  }

  @Test
  void theConsoleRunsApartFromTheControllerAndWithFewRights() {
    List<ObjectNode> objects = render(EVERYTHING + "crds: {flux: false}");
    JsonNode deployment = find(objects, "Deployment", "weir-ui");
    JsonNode pod = deployment.at("/spec/template/spec");
    JsonNode controller = find(objects, "Deployment", "weir-controller").at("/spec/template/spec");

    for (String labels : List.of("/metadata/labels", "/spec/template/metadata/labels")) {
      assertThat(deployment.at(labels).path("app.kubernetes.io/name").asText())
          .isEqualTo("weir-ui");
      assertThat(deployment.at(labels).toString()).doesNotContain("part-of", "controller");
    }
    assertThat(pod.path("serviceAccountName").asText()).isEqualTo("weir-ui");
    for (String same :
        List.of(
            "/securityContext",
            "/nodeSelector",
            "/imagePullSecrets",
            "/containers/0/image",
            "/containers/0/securityContext")) {
      assertThat(pod.at(same)).isNotEqualTo(Json.parse("{}")).isEqualTo(controller.at(same));
    }
    assertThat(WeirChart.arguments(pod.at("/containers/0")))
        .startsWith("ui-server", "--url=https://weir.example.com")
        .contains(
            "--oidc-group=oidc:on call",
            "--ca-file=/etc/weir/ca.crt",
            "--artifact-server=http://source-controller.flux-system.svc.cluster.local.",
            "--artifact-server=http://source-controller-blue.flux-system.svc.cluster.local.");
    assertThat(pod.at("/containers/0/env").findValuesAsText("name"))
        .containsExactly("HTTPS_PROXY", "NO_PROXY");

    JsonNode rules = find(objects, "ClusterRole", "weir-flux-system-ui").path("rules");
    assertThat(rules.findValues("verbs").stream().flatMap(JsonNode::valueStream))
        .map(JsonNode::asText)
        .containsOnly("list", "watch", "impersonate");
    assertThat(rules)
        .filteredOn(rule -> rule.at("/apiGroups/0").asText().isEmpty())
        .containsExactly(
            Json.yaml(
                "{apiGroups: [''], resources: [groups], verbs: [impersonate], resourceNames: ['oidc:on call']}"),
            Json.yaml("{apiGroups: [''], resources: [users], verbs: [impersonate]}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ui: {enabled: true}                     | ui.oidc.issuerUrl, ui.oidc.secretName, ui.url",
        "ui: {url: 'http://weir.example.com'}    | /ui/url",
        "ui: {stackGroups: ['*']}                | /ui/stackGroups/0",
        "{ui: {enabled: true}, singleNamespace: true} | cannot go with singleNamespace",
        "replica: 2                              | replica",
        "shards: [Blue]                          | /shards/0",
        "sync: {url: 'git@example.com:fleet.git'} | /sync/url",
        "ingress: {enabled: true}                | needs ingress.host"
      })
  void refusesABadValueByName(String values, String complaint) {
    Command result = WeirChart.template(values);

    assertThat(result.exit()).isNotZero();
    assertThat(result.err()).contains(complaint);
  }

  private static String read(Path file) {
    return io(() -> Files.readString(file));
  }
}
