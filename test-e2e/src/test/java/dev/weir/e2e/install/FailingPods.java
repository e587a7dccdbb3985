package dev.weir.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Kube;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.PodCluster;
import dev.weir.e2e.kustomization.Apps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Every common way in which real pods fail, side by side. They are begun at once and judged later,
 * so that their timeouts pass while other checks run.
 */
final class FailingPods {
  private static final String NAMESPACE = "failing";

  /** In each container's environment. Weir never reads the Secret, so it cannot mask the value. */
  private static final String PASSWORD = "correct-horse-battery";

  /** Nothing listens there, inside the node. */
  private static final String NO_IMAGE = "localhost:1/shop/web:2";

  private static final String CANNOT_PULL =
      "container c cannot pull image \"%s\": the registry cannot be reached (ImagePullBackOff)"
          .formatted(NO_IMAGE);
  private static final String SLEEP = "sleep 3600";
  private static final String SERVE = "httpd -f -p 8080";
  private static final String LEAK = "echo $PASSWORD | tee /dev/termination-log; ";

  /** A busy kubelet may be slow to report an exit, and the pod must not pass meanwhile. */
  private static final String NEVER_READY =
      "readinessProbe: {tcpSocket: {port: 80}, initialDelaySeconds: 3600}";

  /** A Kustomization of this name applies the manifest, and is to name the cause. */
  private record Case(String name, String manifest, String cause) {}

  private static final List<Case> CASES =
      List.of(
          deployment(
              "image", container(SLEEP, "").replace(PodCluster.BUSYBOX, NO_IMAGE), CANNOT_PULL),
          deployment(
              "crash",
              container(LEAK + "echo no database; exit 3", NEVER_READY),
              "container c is in CrashLoopBackOff with exit code 3 (Error)"),
          deployment(
              "init",
              "initContainers: [{name: setup, image: '%s', command: [sh, -c, exit 4]}], %s"
                  .formatted(PodCluster.BUSYBOX, container(SLEEP, "")),
              "init container setup is in CrashLoopBackOff with exit code 4 (Error)"),
          deployment(
              "command",
              container(SLEEP, "").replace("[sh,", "[shh,"),
              "container c cannot start: executable file not found (StartError)"),
          deployment(
              "secret",
              container(SLEEP, "env: [{name: A, valueFrom: {secretKeyRef: {name: db, key: a}}}]"),
              "Secret \"db\" not found, which container c needs"),
          deployment(
              "volume",
              container(SLEEP, "volumeMounts: [{name: conf, mountPath: /conf}]")
                  + ", volumes: [{name: conf, configMap: {name: settings}}]",
              "ConfigMap \"settings\" not found, which volume \"conf\" needs"),
          deployment(
              "gpu",
              container(SLEEP, "resources: {limits: {nvidia.com/gpu: 1}}"),
              "a pod cannot be scheduled: Insufficient nvidia.com/gpu"),
          deployment(
              "readiness",
              container(
                  SERVE, "readinessProbe: {httpGet: {path: /up, port: 8080}, periodSeconds: 2}"),
              "container c fails its readiness probe (GET /up on port 8080): status 404"),
          deployment(
              "liveness",
              container(
                  SLEEP,
                  NEVER_READY
                      + ", livenessProbe: {exec: {command: [sh, -c, 'echo $PASSWORD; false']}, periodSeconds: 1}"),
              "container c fails its liveness probe (a command)"),
          deployment(
              "startup",
              container(SLEEP, "startupProbe: {tcpSocket: {port: 80}, periodSeconds: 2}"),
              "container c fails its startup probe (TCP port 80): connection refused"),
          deployment(
              "quota",
              container(SLEEP, "") + ", priorityClassName: rationed",
              "a pod cannot be created: exceeded quota: none, requested: pods=1, limited: pods=0"),
          new Case(
              "stateful",
              workload(
                  "StatefulSet",
                  "stateful",
                  container(SLEEP, "") + ", priorityClassName: rationed"),
              "a pod cannot be created: exceeded quota: none, requested: pods=1, limited: pods=0"),
          new Case(
              "admission",
              workload("DaemonSet", "admission", container(SLEEP, "") + ", hostNetwork: true"),
              "a pod cannot be created: violates PodSecurity \"baseline:latest\": host namespaces (hostNetwork=true)"),
          new Case(
              "claim",
              workload(
                      "Deployment",
                      "claim",
                      container(SLEEP, "")
                          + ", volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]")
                  + """
                  ---
                  apiVersion: v1
                  kind: PersistentVolumeClaim
                  metadata: {name: data}
                  spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}
                  """,
              "PersistentVolumeClaim \"data\" is not bound: storageclass.storage.k8s.io \"fast\" not found"),
          new Case(
              "job",
              job("job", "", LEAK + "exit 5"),
              "container c failed with exit code 5 (Error)"));

  private final PodCluster cluster;
  private final Kube kube;
  private final LiveObject rolledBack;

  FailingPods(PodCluster cluster) {
    this.cluster = cluster;
    this.kube = cluster.kube();
    GitRepo repo = cluster.git().newRepo(NAMESPACE);
    repo.commit(files());
    kube.createNamespace(NAMESPACE)
        .patch("metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}");
    kube.apply(
        "",
        "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: rationed}, value: 0}");
    kube.apply(
        NAMESPACE,
        """
        apiVersion: v1
        kind: ResourceQuota
        metadata: {name: none}
        spec:
          hard: {pods: 0}
          scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [rationed]}]}
        ---
        {apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {PASSWORD: %s}}
        ---
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: {name: repo}
        spec: {interval: 1h, url: "%s", ref: {branch: main}}
        ---
        apiVersion: weir.dev/v1alpha1
        kind: Stack
        metadata: {name: site}
        spec: {sourceRef: {kind: GitRepository, name: repo}, path: ./stack}
        """
            .formatted(PASSWORD, repo.url()));
    rolledBack =
        release(
            "rolled-back",
            "web",
            "timeout: 5m, upgrade: {timeout: 40s, remediation: {remediateLastFailure: true}}");
    rolledBack.awaitReady();
    rolledBack.patch("spec: {values: {image: '%s'}}".formatted(NO_IMAGE));
    CASES.forEach(each -> kustomization(each.name(), "30s"));
    kustomization("patient", "1h");
    release("waiting", "web", "timeout: 1h, values: {image: '%s'}".formatted(NO_IMAGE));
    release("hook", "hook", "install: {remediation: {remediateLastFailure: true}}");
    release("test", "test", "test: {enable: true}");
    kube.object("Stack", NAMESPACE, "site").awaitReady();
    kube.apply(
        NAMESPACE, "{apiVersion: failing.example.com/v1, kind: Site, metadata: {name: blog}}");
  }

  void eachOwnerNamesItsCause() {
    for (Case each : CASES) {
      LiveObject owner = kube.object("Kustomization", NAMESPACE, each.name());
      String cause = ": " + each.cause() + "; ";
      assertThat(awaitCause(owner, "False", cause))
          .matches("health check failed after \\S+ \\w+/failing/" + each.name() + "[:,] .*");
      owner.awaitEvent(cause);
    }
    assertThat(
            awaitCause(
                release("hook"), "False", "Job/failing/hook: container c failed with exit code 6"))
        .contains("pre-install hook");
    assertThat(kube.object("Job", NAMESPACE, "hook").exists()).isFalse();
    awaitCause(release("test"), "False", "Pod/failing/test: container c failed with exit code 7");
    LiveObject site = kube.object("Site", NAMESPACE, "blog");
    awaitCause(site, "False", "Deployment/failing/blog-web: " + CANNOT_PULL);
    site.awaitEvent(CANNOT_PULL);
  }

  /** The old pod is healthy all along. */
  void aRolledBackReleaseKeepsTheCauseInItsNewPod() {
    rolledBack.awaitFailure("RollbackSucceeded");
    JsonNode state = rolledBack.awaitCondition("Stalled", "True");
    String cause = "Deployment/failing/rolled-back: " + CANNOT_PULL;
    assertThat(awaitCause(rolledBack, "False", cause)).endsWith("succeeded");
    assertThat(Apps.message(state, "Stalled")).contains("Failed to upgrade after 1", cause);
  }

  void aWaitNamesTheCauseLongBeforeItsTimeout() {
    assertThat(awaitCause(release("waiting"), "Unknown", CANNOT_PULL))
        .endsWith("; Running 'install' action with timeout of 1h0m0s");
    awaitCause(
        kube.object("Kustomization", NAMESPACE, "patient"), "Unknown", "Secret \"db\" not found");
  }

  /** All but the missing Secret, which has been supplied by now. */
  void weirWhyNamesEachCause() {
    for (Case each : CASES.stream().filter(each -> !each.name().equals("secret")).toList()) {
      String told = why("kustomization/" + each.name());
      assertThat(told).contains(each.cause(), each.name() + "/all.yaml", "What to do:");
      if (each.name().equals("crash")) {
        assertThat(told).contains("has Pod/failing/crash-", "no database");
      }
    }
    assertThat(why("helmrelease/hook")).contains("container c failed with exit code 6");
    assertThat(why("helmrelease/test"))
        .contains("container c failed with exit code 7", "Last log lines of container c");
    for (String owner : List.of("helmrelease/rolled-back", "helmrelease/waiting", "site/blog")) {
      assertThat(why(owner)).contains(CANNOT_PULL);
    }
  }

  private String why(String object) {
    String weir = Host.ROOT.resolve("bin/weir").toString();
    Command why = cluster.run(List.of(weir, "why", object, "-n", NAMESPACE));
    assertThat(why.exit()).as("%s", why).isEqualTo(1);
    assertThat(why.out() + why.err()).doesNotContain(PASSWORD);
    return why.out();
  }

  /** Changes a cause. The Deployments' own status stays as it was, so no watch tells of that. */
  void supplyTheSecretWithoutItsKey() {
    assertThat(why("kustomization/secret")).contains("Secret \"db\" not found");
    kube.apply(
        NAMESPACE,
        "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {b: unrelated}}");
  }

  void theMessageFollowsTheCauseAndOtherwiseRests() {
    for (String name : List.of("image", "gpu", "quota", "stateful", "admission")) {
      assertThat(
              kube.object("Kustomization", NAMESPACE, name)
                  .text("/status/history/0/totalReconciliations"))
          .as("the runs of %s", name)
          .matches("[1-9]");
    }
    for (String name : List.of("secret", "patient")) {
      kube.object("Kustomization", NAMESPACE, name)
          .await(
              "name the new cause",
              state ->
                  Apps.message(state, "Ready")
                      .contains("couldn't find key a in Secret failing/db"));
    }
  }

  /** Gives the Ready message, once it has the cause in its first line. */
  private String awaitCause(LiveObject owner, String ready, String cause) {
    JsonNode state =
        owner.await(
            "name " + cause,
            now ->
                LiveObject.has(now, "Ready", ready)
                    && Apps.message(now, "Ready").split("\n", 2)[0].contains(cause));
    assertThat(state.toString() + owner.events()).doesNotContain(PASSWORD, "no database");
    return Apps.message(state, "Ready");
  }

  private static Map<String, String> files() {
    Map<String, String> files = new HashMap<>();
    CASES.forEach(each -> files.put(each.name() + "/all.yaml", each.manifest()));
    files.put(
        "patient/all.yaml",
        workload(
            "Deployment",
            "patient",
            container(SLEEP, "env: [{name: A, valueFrom: {secretKeyRef: {name: db, key: a}}}]")));
    String image = "{{ .Values.image | default \"%s\" }}".formatted(PodCluster.BUSYBOX);
    Map.of(
            "web",
            workload(
                "Deployment",
                "{{ .Release.Name }}",
                container(SLEEP, "").replace(PodCluster.BUSYBOX, image)),
            "hook",
            job(
                "hook",
                "helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-failed",
                LEAK + "exit 6"),
            "test",
            "{apiVersion: v1, kind: Pod, metadata: {name: test, annotations: {helm.sh/hook: test}}, spec: {restartPolicy: Never, %s}}"
                .formatted(container(LEAK + "exit 7", "")))
        .forEach((chart, template) -> {
          files.put(
              "charts/%s/Chart.yaml".formatted(chart),
              "{apiVersion: v2, name: %s, version: 1.0.0}".formatted(chart));
          files.put("charts/%s/templates/all.yaml".formatted(chart), template);
        });
    files.put(
        "stack/.registry/behavior.yaml",
        "{source: {path: base}, crd: {apiVersion: failing.example.com/v1, kind: Site}, engine: {type: kustomize}}");
    files.put("stack/base/kustomization.yaml", "resources: [web.yaml]");
    files.put(
        "stack/base/web.yaml",
        workload("Deployment", "web", container(SLEEP, "").replace(PodCluster.BUSYBOX, NO_IMAGE)));
    return files;
  }

  private static Case deployment(String name, String podSpec, String cause) {
    return new Case(name, workload("Deployment", name, podSpec), cause);
  }

  private static String workload(String kind, String name, String podSpec) {
    return """
    apiVersion: apps/v1
    kind: %1$s
    metadata: {name: "%2$s"}
    spec:
      selector: {matchLabels: {app: "%2$s"}}
      template:
        metadata: {labels: {app: "%2$s"}}
        spec: {terminationGracePeriodSeconds: 1, %3$s}
    """
        .formatted(kind, name, podSpec);
  }

  private static String job(String name, String annotations, String script) {
    return """
    apiVersion: batch/v1
    kind: Job
    metadata: {name: %s, annotations: {%s}}
    spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, %s}}}
    """
        .formatted(name, annotations, container(script, ""));
  }

  private static String container(String script, String more) {
    return "containers: [{name: c, image: '%s', command: [sh, -c, '%s'], envFrom: [{secretRef: {name: key}}], %s}]"
        .formatted(PodCluster.BUSYBOX, script, more);
  }

  private void kustomization(String name, String timeout) {
    kube.apply(
        NAMESPACE,
        """
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: %1$s}
        spec:
          {interval: 1h, timeout: %2$s, wait: true, prune: true, path: %1$s, targetNamespace: %3$s,
           sourceRef: {kind: GitRepository, name: repo}}
        """
            .formatted(name, timeout, NAMESPACE));
  }

  private LiveObject release(String name) {
    return kube.object("HelmRelease", NAMESPACE, name);
  }

  private LiveObject release(String name, String chart, String spec) {
    return kube.apply(
        NAMESPACE,
        """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: %s}
        spec: {interval: 1h, chart: {spec: {chart: ./charts/%s, sourceRef: {kind: GitRepository, name: repo}}}, %s}
        """
            .formatted(name, chart, spec));
  }
}
