package dev.weir.features.preview;

import static dev.weir.features.preview.Repo.kustomization;
import static dev.weir.features.preview.Repo.object;
import static dev.weir.features.preview.Repo.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Programs;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * How findings are worded and weighed. The black-box ValidationTest has the API server judge them.
 */
class ValidatingTest {
  private static final String WEB =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: ops}
      spec:
        replicas: 1
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
            - name: web
              image: web
              readinessProbe: {tcpSocket: {port: 80}}
      """;

  private static final String CRD =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions:
        - name: v1
          served: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  x-kubernetes-validations: [{rule: "self.host.endsWith('.com')", message: no other domain}]
                  properties: {host: {type: string}, size: {type: integer}}
      """;

  private Repo repo;

  @BeforeEach
  void createRepository(@TempDir Path folder) {
    repo = Repo.in(folder).write("cluster/app.yaml", kustomization("app", ""));
  }

  private static String widget(String spec) {
    return "---\n{apiVersion: example.com/v1, kind: Widget, metadata: {name: w, namespace: ops}, spec: {%s}}\n"
        .formatted(spec);
  }

  private String findings(String... flags) {
    return repo.render(flags).err();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          replicas: 1    | replicas: three | fault   | 5  | spec.replicas ("three") must be a whole number
          replicas: 1    | replicas: "1"   | fault   | 5  | spec.replicas ("1") must be a whole number; remove the quotes
          replicas: 1    | replicas: ${n}  | warning | 5  | spec.replicas ("${n}") must be a whole number, and nothing here substitutes
          readinessProbe | readynessProbe  | fault   | 13 | spec.template.spec.containers[web].readynessProbe is no known field (did you mean "readinessProbe"?)
          readinessProbe | nodeSelector    | warning | 13 | spec.template.spec.containers[web].nodeSelector is no known field, and is left out; it belongs one level further out
          image: web     | tty: true       | fault   | 11 | spec.template.spec.containers[web].image is required; add it
          apps/v1        | apps/v2         | fault   | 1  | apiVersion ("apps/v2") is not one that this kind has; use apps/v1
          apps/v1        | apps/v1beta2    | fault   | 1  | apiVersion ("apps/v1beta2") was removed in Kubernetes 1.16; use apps/v1
          {port: 80}}    | {port: 80}, exec: {}} | fault | 13 | spec.template.spec.containers[web].readinessProbe.exec cannot go with tcpSocket
          tcpSocket      | tcpSoket        | fault   | 13 | spec.template.spec.containers[web].readinessProbe.tcpSoket is no known field
          readinessProbe: {tcpSocket: {port: 80}} | resources: {requests: {cpu: 2}, limits: {cpu: 500m}} | fault | 13 | spec.template.spec.containers[web].resources.requests.cpu (2) must not be more than its limit
          Labels: {app   | Labels: {name   | fault   | 6  | spec.selector.matchLabels.name ("web") does not match the labels of its own pods
          """)
  void namesTheLineAndSaysWhatToDo(
      String right, String wrong, String severity, int line, String text) {
    repo.write("app/web.yaml", WEB.replace(right, wrong));

    assertThat(findings())
        .startsWith(
            "%s: Kustomization/ops/app: app/web.yaml:%d: Deployment/ops/web: %s"
                .formatted(severity, line, text))
        .hasLineCount(1);
  }

  @Test
  void tellsAMisspeltGroupOfFluxFromAnotherProjectsKindOfThatName() {
    repo.write(
        "app/buckets.yaml",
        "{apiVersion: source.toolkit.flux.io/v1, kind: Bucket, metadata: {name: a, namespace: ops}}",
        "\n---\n{apiVersion: s3.aws.upbound.io/v1, kind: Bucket, metadata: {name: b, namespace: ops}}");

    assertThat(findings())
        .contains("Bucket/ops/a: apiVersion", "use source.toolkit.fluxcd.io/v1")
        .doesNotContain("Bucket/ops/b");
  }

  @Test
  void findsARegistryThatIsTakenForAnIndex() {
    repo.write(
        "app/web.yaml",
        """
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: HelmRepository
        metadata: {name: repo, namespace: ops}
        spec: {url: "oci://charts.invalid/web"}
        """,
        release("web", "").replace("GitRepository", "HelmRepository").replace("./charts/", ""));

    assertThat(findings())
        .startsWith("fault: HelmRelease/ops/web: app/web.yaml:1: HelmRepository/ops/repo: ")
        .contains("needs spec.type: oci");
  }

  @Test
  void namesTheFileOfASecretWithAnUnquotedNumber() {
    repo.write("app/pin.yaml", object("Secret", "pin", "stringData: {pin: 987654}"));

    assertThat(findings())
        .contains("app/pin.yaml:2: Secret/ops/pin: the value of stringData.pin is not a string")
        .doesNotContain("987654");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          8 | limits: {cpu: 1}                       | ; it belongs under resources
          8 | replicas: 1                            | ; remove it
          8 | paused: true                           | ; it belongs 3 levels further out
          8 | securityContext: {fsGroup: 1}          | ; it belongs in the securityContext further out
          6 | volumes: [{name: a, secret: {name: b}}] | (did you mean "secretName"?)
          """)
  void tellsWhereAMisplacedFieldBelongs(int indent, String field, String advice) {
    repo.write("app/web.yaml", WEB, field.indent(indent));

    assertThat(findings()).endsWith(advice + "\n").hasLineCount(1);
  }

  @Test
  void namesTheKustomizationWhosePathIsMissing() {
    assertThat(findings())
        .startsWith(
            "fault: Kustomization/ops/app: cluster/app.yaml:2: kustomization path not found");
  }

  @Test
  void canBeTurnedOff() {
    repo.write("app/web.yaml", WEB.replace("replicas: 1", "replicas: three"));

    assertThat(repo.render("--validate=false").ok()).contains("replicas: three");
  }

  @Test
  void blamesThePatchThatSetTheField() {
    String patch = "[{op: add, path: /spec/paused, value: never}]";
    repo.write("app/web.yaml", WEB)
        .write("app/patch.yaml", "- op: replace\n  path: /spec/replicas\n  value: three\n")
        .write(
            "app/kustomization.yaml",
            "resources: [web.yaml]\npatches: [{path: patch.yaml, target: {name: web}}]")
        .write(
            "cluster/app.yaml",
            kustomization("app", "patches: [{target: {name: web}, patch: '" + patch + "'}]"));

    assertThat(findings())
        .contains("app/patch.yaml:3: Deployment/ops/web: spec.replicas")
        .contains("cluster/app.yaml:5: Deployment/ops/web: spec.paused");
  }

  @Test
  void goesByTheVersionOfKubernetesOnlyIfItIsGiven() {
    repo.write(
        "app/class.yaml",
        "{apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, metadata: {name: a}, driverName: a}");

    assertThat(findings()).isEmpty();
    assertThat(findings("--kube-version=1.33"))
        .contains("fault:", "needs Kubernetes 1.34; use storage.k8s.io/v1beta1");
  }

  @Test
  void countsAKindAsUncheckedUntilAChartBringsItsCrd() {
    repo.write("app/widget.yaml", widget("host: example.org"));
    assertThat(findings()).startsWith("note:").contains("1 object is unchecked", "Widget (1)");

    repo.chart("operator", "", "")
        .write("charts/operator/crds/widget.yaml", CRD)
        .write("cluster/operator.yaml", release("operator", ""));
    assertThat(findings())
        .contains("fault:", "Widget/ops/w: spec breaks a rule of its CRD: no other domain")
        .doesNotContain("unchecked");
  }

  @Test
  void takesNoPlaceholderOrCiphertextForAMistake() {
    String sealed = "ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:int]";
    repo.write(
            "cluster/app.yaml",
            kustomization(
                "app",
                "decryption: {provider: sops}, postBuild: {substituteFrom: [{kind: Secret, name: absent}]}"))
        .write("app/crd.yaml", CRD)
        .write(
            "app/web.yaml",
            WEB.replace("replicas: 1", "replicas: ${count}")
                .replace("Labels: {app: web}", "Labels: {app: '${app,,}'}"))
        .write(
            "app/widget.yaml",
            widget("host: '${host}', size: '" + sealed + "'")
                .replace("spec:", "sops: {mac: '" + sealed + "', version: 3.9.0}, spec:"));

    Programs.Result result = repo.render();

    assertThat(result.out()).contains("replicas: UNRESOLVED_count", "kind: Widget");
    assertThat(result.err()).doesNotContain("fault:", "warning:");
  }

  @Test
  void quotesNothingThatCameFromASecret() {
    repo.write(
            "cluster/app.yaml",
            kustomization("app", "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}"),
            object("Secret", "vars", "stringData: {word: hunter2, key: pausedd}"))
        .write("app/web.yaml", WEB.replace("replicas: 1", "replicas: ${word}\n  ${key}: true"))
        .write("app/secret.yaml", object("Secret", "raw", "data: {a: hunter3}"));

    assertThat(findings())
        .contains(
            "spec.replicas must be a whole number",
            "spec.*** is no known field",
            "data.a must be in base64")
        .doesNotContain("hunter", "paused");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                  | warning | which fails a release that uses server-side apply
          upgrade: {serverSideApply: enabled} | fault   | is no known field; remove it
          install: {serverSideApply: false}   | warning | and is left out
          """)
  void weighsAChartsUnknownFieldByHowTheReleaseWrites(String spec, String severity, String text) {
    repo.chart("web", "", WEB.replace("readinessProbe", "colour"))
        .write("cluster/app.yaml", release("web", spec));

    assertThat(findings())
        .startsWith(severity + ": HelmRelease/ops/web: web/templates/all.yaml: Deployment/ops/web")
        .contains(text);
  }

  @Test
  void letsAPatchOfAnObjectInTheClusterLeaveFieldsOut() {
    repo.write(
        "app/dns.yaml",
        """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: dns, namespace: ops, annotations: {kustomize.toolkit.fluxcd.io/ssa: merge}}
        spec: {replicas: 3}
        """);

    assertThat(findings()).isEmpty();
  }

  @Test
  void warnsOfAServiceThatMissesItsNamesake() {
    repo.write(
        "app/web.yaml",
        WEB,
        object("Service", "web", "spec: {selector: {app: wbe}, ports: [{port: 80}]}"));

    assertThat(findings())
        .startsWith("warning:")
        .contains("spec.selector.app does not match the pods of the Deployment");
  }

  @Test
  void aRetiredFluxVersionFailsOnlyTheCommitThatBringsItIn() {
    repo.write("app/web.yaml", WEB)
        .commit()
        .write("cluster/app.yaml", kustomization("app", "").replace("io/v1", "io/v1beta2"));

    assertThat(repo.diff().err())
        .startsWith("fault:")
        .contains("use kustomize.toolkit.fluxcd.io/v1");
    assertThat(findings()).startsWith("warning:");
  }

  @Test
  void aChangedSelectorIsAFaultUnlessForceRecreatesTheWorkload() {
    repo.write("app/web.yaml", WEB)
        .commit()
        .write("app/web.yaml", WEB.replace("app: web", "app: shop"));

    Programs.Result refused = repo.diff();
    assertThat(refused.exit()).isEqualTo(2);
    assertThat(refused.err())
        .contains("app/web.yaml:6:", "as spec.selector is immutable", "force: enabled");
    assertThat(refused.out()).contains("spec.selector.matchLabels.app");

    Programs.Result forced =
        repo.write("cluster/app.yaml", kustomization("app", "force: true")).diff();
    assertThat(forced.exit()).isEqualTo(1);
    assertThat(forced.out()).contains("by force, to change an immutable field");
  }

  @Test
  void mendingASelectorThatWasNeverAcceptedIsNoFault() {
    repo.write("app/web.yaml", WEB.replace("Labels: {app: web}", "Labels: {app: wbe}"))
        .commit()
        .write("app/web.yaml", WEB);

    assertThat(repo.diff().err()).isEmpty();
  }

  @Test
  void aHookMayChangeAtWill() {
    String hook = WEB.replace("namespace: ops", "annotations: {helm.sh/hook: pre-upgrade}");
    repo.chart("web", "", hook).write("cluster/app.yaml", release("web", "")).commit();

    Programs.Result diff = repo.chart("web", "", hook.replace("app: web", "app: shop")).diff();

    assertThat(diff.out()).contains("a hook");
    assertThat(diff.err()).isEmpty();
  }
}
