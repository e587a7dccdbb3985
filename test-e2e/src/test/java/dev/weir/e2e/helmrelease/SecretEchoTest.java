package dev.weir.e2e.helmrelease;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The API server echoes a Secret's value in a form that no search finds. */
class SecretEchoTest {
  private static final String PIN = "0731234567";
  private static final String AS_OCTAL = Integer.toString(Integer.parseInt(PIN, 8));
  private static final String REASON =
      "spec.ports[0].port: Invalid value: must be between 1 and 65535";
  private static final String FROM_SECRET =
      "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}";

  @AutoClose private final Shop shop = new Shop();
  private final Sandbox sandbox = shop.sandbox;

  SecretEchoTest() {
    sandbox.apply(
        "{apiVersion: v1, kind: Secret, metadata: {name: vars}, stringData: {PIN: '%s', LIST: '[Zq7first, Zq7second]', LINES: \"Zq7a!\\nZq7b\"}}"
            .formatted(PIN));
  }

  @Test
  void onlyTheObjectsThatUseASecretLoseTheServersText() {
    sandbox.push(
        Map.of(
            "a.yaml", service("octal", "${PIN}"),
            "b.yaml", service("list", "${LIST}"),
            "c.yaml", service("plain", "70000")));
    LiveObject app = sandbox.kustomization("app", FROM_SECRET);

    assertThat(app.awaitFailure("ReconciliationFailed"))
        .contains(REASON, ".port: expected numeric", "Invalid value: 70000", "defined at a.yaml:1");
    assertTellsNothing(app);
  }

  @Test
  void aDecryptedValueIsNotEchoedByARuleOfItsCrd() {
    String group = shop.namespace() + ".example.com";
    sandbox
        .apply(
            """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: logins.%1$s}
            spec:
              group: %1$s
              scope: Namespaced
              names: {kind: Login, plural: logins}
              versions:
                - name: v1
                  served: true
                  storage: true
                  schema:
                    openAPIV3Schema:
                      type: object
                      properties:
                        spec:
                          type: object
                          properties: {password: {type: string, maxLength: 20}}
                          x-kubernetes-validations:
                            - {rule: "self.password == ''", messageExpression: "self.password.substring(0, 8)"}
            """
                .formatted(group))
        .awaitCondition("Established", "True");
    sandbox.kube().path(group + "/v1/Login", "");
    String identity = Command.run("age-keygen").ok();
    sandbox
        .kubectl("create", "secret", "generic", "keys", "--from-literal=a.agekey=" + identity)
        .ok();
    List<String> sops =
        List.of(
            "sops",
            "encrypt",
            "--age=" + identity.replaceAll("(?s).*public key: (\\S+).*", "$1"),
            "--encrypted-regex=^password$",
            "--filename-override=a.yaml");
    String login =
        "{apiVersion: %s/v1, kind: Login, metadata: {name: a}, spec: {password: Zq7firstAndMore}}"
            .formatted(group);
    sandbox.push(Map.of("a.yaml", Command.run(sops, Map.of(), login.getBytes(UTF_8)).ok()));

    LiveObject app =
        sandbox.kustomization("app", "decryption: {provider: sops, secretRef: {name: keys}}");

    assertThat(app.awaitFailure("ReconciliationFailed")).contains("spec: Invalid value");
    assertTellsNothing(app);
  }

  @Test
  void aChartThatIsGivenASecretOrLooksOneUpEchoesNothing() {
    pushChart(
        "{{ .Values.port | default (lookup \"v1\" \"Secret\" .Release.Namespace \"vars\" | dig \"data\" \"PIN\" \"\" | b64dec) }}");
    LiveObject looking = shop.release("{}");
    assertThat(looking.awaitFailure("InstallFailed")).contains(REASON);
    assertThat(shop.stored(1).at("/info/description").asText())
        .contains(REASON)
        .doesNotContain(AS_OCTAL);
    assertTellsNothing(looking);

    pushChart("{{ .Values.port }}");
    LiveObject given =
        shop.release(
            "given",
            "valuesFrom: [{kind: Secret, name: vars, valuesKey: PIN, targetPath: port, literal: true}]");
    assertThat(given.awaitFailure("InstallFailed")).contains(REASON);
    assertTellsNothing(given);
  }

  @Test
  void aReleaseKnowsWhetherItsParentPutASecretInItsValues() {
    pushChart("{{ .Values.port }}");
    sandbox.push(
        Map.of(
            "app/a.yaml", release("inline", "values: {port: '${PIN}'}"),
            "app/b.yaml", release("plain", "values: {port: 70000}"),
            "app/c.yaml", release("mapped", "valuesFrom: [{kind: ConfigMap, name: values}]"),
            "app/d.yaml",
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: values}, data: {values.yaml: 'port: ${PIN}'}}"));
    sandbox.kustomization("app", "{path: app, %s}".formatted(FROM_SECRET));

    for (String name : List.of("inline", "mapped")) {
      assertThat(shop.object("HelmRelease", name).awaitFailure("InstallFailed")).contains(REASON);
      assertTellsNothing(shop.object("HelmRelease", name));
    }
    assertThat(shop.object("HelmRelease", "plain").awaitFailure("InstallFailed"))
        .contains("Invalid value: 70000");
  }

  @Test
  void whatAParentPutInAReleaseShowsNeitherInARenderErrorNorInTheRefusalOfItsChart() {
    pushChart("{{ fail (printf \"bad port %v\" .Values.port) }}");
    String block =
        """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: %s}
        spec:
          interval: 1h
          chart: {spec: {chart: ./till, sourceRef: {kind: GitRepository, name: repo}}}
          values:
            port: %s
        """;
    sandbox.push(
        Map.of(
            "app/a.yaml", block.formatted("list", "${LIST}"),
            "app/b.yaml", block.formatted("octal", "${PIN}"),
            "app/c.yaml", block.formatted("plain", "eighty"),
            "app/d.yaml",
                release("label", "values: {}")
                    .replace("chart: {spec", "chart: {metadata: {labels: {a: '${LINES}'}}, spec")));
    sandbox.kustomization("app", "{path: app, %s}".formatted(FROM_SECRET));

    for (String name : List.of("list", "octal")) {
      assertThat(shop.object("HelmRelease", name).awaitFailure("InstallFailed"))
          .contains("bad port ***")
          .doesNotContain("Zq7", AS_OCTAL.substring(1));
    }
    assertThat(shop.object("HelmRelease", "plain").awaitFailure("InstallFailed"))
        .contains("bad port eighty");
    assertThat(shop.object("HelmRelease", "label").awaitFailure("ArtifactFailed"))
        .contains("metadata.labels: Invalid value", "may quote a Secret");
    assertTellsNothing(shop.object("HelmRelease", "label"));
  }

  @Test
  void joinedLinesAreMaskedInAnObjectsName() {
    sandbox.push(Map.of("a.yaml", service("'${LINES}'", "80")));
    LiveObject app = sandbox.kustomization("app", FROM_SECRET);

    assertThat(app.awaitFailure("ReconciliationFailed")).contains("/*** dry-run failed");
    assertTellsNothing(app);
  }

  @Test
  void aLiveDiffGivesTheFieldAndTheReason() {
    Path checkout = Host.folder("echo").resolve(shop.namespace());
    Host.write(checkout.resolve("app/a.yaml"), service("octal", "${PIN}"));
    Host.write(
        checkout.resolve("cluster/app.yaml"),
        """
        {apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: repo, namespace: %1$s}, spec: {interval: 1h, url: "%3$s"}}
        ---
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: app, namespace: %1$s}
        spec: {interval: 1h, prune: true, path: app, targetNamespace: %1$s, sourceRef: {kind: GitRepository, name: repo}, %2$s}
        """
            .formatted(shop.namespace(), FROM_SECRET, sandbox.repo().url()));
    Command.run("git", "init", "--quiet", checkout.toString()).ok();
    Command.run("git", "-C", checkout.toString(), "remote", "add", "origin", sandbox.repo().url())
        .ok();

    Command diff =
        Command.run(
            Host.ROOT.resolve("bin/weir").toString(),
            "diff",
            checkout.resolve("cluster").toString(),
            "--offline",
            "--live",
            "--kubeconfig=" + sandbox.plane().kubeconfig());

    assertThat(diff.out() + diff.err()).contains(REASON).doesNotContain(PIN, AS_OCTAL);
  }

  private void pushChart(String port) {
    shop.pushChart(
        Map.of(
            "Chart.yaml",
            "{apiVersion: v2, name: till, version: 1.0.0}",
            "templates/all.yaml",
            service("web", port)));
  }

  private void assertTellsNothing(LiveObject owner) {
    owner.awaitEvent("may quote a Secret");
    assertThat(owner.get().path("status") + " " + owner.events() + sandbox.weir().log())
        .doesNotContain(PIN, AS_OCTAL, "Zq7first", "Zq7second", "Zq7b");
  }

  private static String service(String name, String port) {
    return "apiVersion: v1\nkind: Service\nmetadata: {name: %s}\nspec:\n  ports:\n  - port: %s\n"
        .formatted(name, port);
  }

  private static String release(String name, String values) {
    return """
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {name: %s}
    spec: {interval: 1h, chart: {spec: {chart: ./till, sourceRef: {kind: GitRepository, name: repo}}}, %s}
    """
        .formatted(name, values);
  }
}
