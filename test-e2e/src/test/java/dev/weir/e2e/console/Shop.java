package dev.weir.e2e.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.weir.e2e.approving.Team;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Site;
import dev.weir.e2e.query.Operator;
import java.io.IOException;
import java.net.URI;
import java.util.Base64;
import java.util.Map;

/** What the tests of an object's page look at, with Secrets wherever one could come through. */
record Shop(Sandbox sandbox) {
  /** Every Secret's value has this in it. */
  static final String PLANTED = "Zq7";

  static final String MARKUP = "<img src=x onerror=alert(1)>";

  private static final String RELEASE =
      """
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: shop}
      spec:
        interval: 1h
        chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}
        valuesFrom:
          - {kind: ConfigMap, name: base}
          - {kind: Secret, name: private}
          - {kind: Secret, name: private, valuesKey: key, targetPath: api.key}
          - {kind: Secret, name: absent, optional: true}
        values:
          replicas: 3
          token: ${TOKEN}
          prefix: ${TOKEN:0:5}
          hosts:
            ${TOKEN}: public
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: base}
      data:
        values.yaml: |
          replicas: 2
          colour: green
          url: https://example.com/?key=${TOKEN}
      """;

  /** Fails on a planted value, as it is or in base64. */
  static void assertHasNoSecret(String text) {
    assertThat(text)
        .doesNotContain(PLANTED)
        .doesNotContain(Base64.getEncoder().encodeToString(PLANTED.getBytes(UTF_8)));
  }

  /** The Kustomization {@code app} applies the HelmRelease {@code shop}. */
  void release() {
    sandbox.apply(
        """
        {apiVersion: v1, kind: Secret, metadata: {name: variables}, stringData: {TOKEN: Zq7token}}
        ---
        apiVersion: v1
        kind: Secret
        metadata: {name: private}
        stringData:
          key: Zq7key,Zq7rest=x
          values.yaml: "db: {password: Zq7password,Zq7more}"
        """);
    sandbox.push(
        Map.of(
            "chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}",
            "chart/values.yaml", "replicas: 1\nsize: small\n",
            "chart/templates/login.yaml",
                "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {a: '{{ .Values.db.password }}'}}",
            "app/release.yaml", RELEASE));
    sandbox
        .kustomization(
            "app", "{path: ./app, postBuild: {substituteFrom: [{kind: Secret, name: variables}]}}")
        .awaitReady();
    sandbox.object("HelmRelease", "shop").awaitReady();
  }

  /**
   * The Kustomization {@code app} applies the Deployment {@code web}, whose pod crashes. The shared
   * cluster has no controllers and no kubelet, so this does their part.
   *
   * @return what serves the pod's logs
   */
  AutoCloseable crashingWeb() {
    sandbox.repo().describeAs("Add " + MARKUP);
    sandbox.push(Map.of("app/web.yaml", Operator.WEB, "app/a.yaml", Team.configMap("a", "1")));
    sandbox.kustomization("app", "path: ./app").awaitReady();
    Site kubelet = new Site(Site.Security.TLS, Shop::answerLog);
    LiveObject node =
        sandbox.apply(
            "{apiVersion: v1, kind: Node, metadata: {name: %s}}".formatted(sandbox.namespace()));
    node.patchStatus(
        "{addresses: [{type: InternalIP, address: 127.0.0.1}], daemonEndpoints: {kubeletEndpoint: {Port: %d}}}"
            .formatted(kubelet.port()));
    startPod();
    sandbox
        .object("Deployment", "web")
        .patchStatus(
            """
            observedGeneration: 1
            replicas: 1
            updatedReplicas: 1
            conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]
            """);
    return () -> {
      node.delete();
      kubelet.close();
    };
  }

  private static void answerLog(HttpExchange exchange) throws IOException {
    URI asked = exchange.getRequestURI();
    Site.answer(
        exchange,
        200,
        """
        %s run of %s
        \u001b[31mlogin\u001b[0m with Zq7password failed
        %s \u202egnp.exe
        """
            .formatted(
                asked.toString().contains("previous=true") ? "earlier" : "present",
                asked.getPath().replaceFirst(".*/", ""),
                MARKUP));
  }

  private void startPod() {
    LiveObject set =
        sandbox.apply(
            """
            {apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: Zq7password}}
            ---
            apiVersion: apps/v1
            kind: ReplicaSet
            metadata:
              name: web-1
              labels: {app: web}
              ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: "%s", controller: true}]
            spec:
              selector: {matchLabels: {app: web}}
              template:
                metadata: {labels: {app: web}}
                spec: {containers: [{name: web, image: "web:1"}]}
            """
                .formatted(sandbox.object("Deployment", "web").text("/metadata/uid")));
    set.patchStatus("{observedGeneration: 1, replicas: 1}");
    LiveObject pod =
        sandbox.apply(
            """
            apiVersion: v1
            kind: Pod
            metadata:
              name: web-1-a
              labels: {app: web, pod-template-hash: "1"}
              ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-1, uid: "%s", controller: true}]
            spec:
              nodeName: %s
              containers:
                - {name: web, image: "web:1", envFrom: [{secretRef: {name: db}}]}
                - {name: proxy, image: "proxy:1"}
            """
                .formatted(set.text("/metadata/uid"), sandbox.namespace()));
    pod.patchStatus(
        """
        phase: Running
        containerStatuses:
          - name: web
            image: "web:1"
            imageID: ""
            ready: false
            restartCount: 4
            state: {waiting: {reason: CrashLoopBackOff}}
            lastState: {terminated: {exitCode: 3, reason: Error, message: "bad login Zq7password"}}
        """);
    sandbox.apply(
        """
        apiVersion: v1
        kind: Event
        metadata: {name: probe}
        involvedObject: {kind: Pod, namespace: %s, name: web-1-a}
        type: Warning
        reason: Unhealthy
        count: 7
        message: "Probe said %s to Zq7password"
        """
            .formatted(sandbox.namespace(), MARKUP));
  }
}
