package dev.weir.e2e.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** A person at a terminal, in a sandbox's namespace. */
public record Operator(Sandbox sandbox) {
  public static final String WEB =
      """
      # The shop's front end.
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: "web:1"}]}
      """;

  static String configMap(String name, String value) {
    return "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {value: \"%s\"}}"
        .formatted(name, value);
  }

  List<String> line(String... arguments) {
    List<String> line = new ArrayList<>(List.of(Host.ROOT.resolve("bin/weir").toString()));
    line.addAll(List.of(arguments));
    line.addAll(List.of("-n", sandbox.namespace()));
    return line;
  }

  Command weir(String... arguments) {
    return sandbox.plane().run(line(arguments));
  }

  static JsonNode json(Command command) {
    return Json.documents(command.out()).getFirst();
  }

  String id(String kind, String name) {
    return kind + "/" + sandbox.namespace() + "/" + name;
  }

  /** Does what the Deployment's controller would, which the shared cluster lacks. */
  public void reportWeb(int available, String progress) {
    sandbox
        .object("Deployment", "web")
        .patchStatus(
            """
            observedGeneration: 1
            replicas: 1
            updatedReplicas: 1
            readyReplicas: %1$d
            availableReplicas: %1$d
            conditions:
              - {type: Available, status: "%2$s"}
              - {type: Progressing, status: "%2$s", reason: %3$s}
            """
                .formatted(available, available > 0 ? "True" : "False", progress));
  }

  /**
   * Does what the ReplicaSet's controller and a kubelet would, for a pod with an hour to get ready.
   */
  public LiveObject startUnreadyPod() {
    sandbox
        .object("Deployment", "web")
        .patchStatus(
            "conditions: [{type: Progressing, status: 'True', message: 'ReplicaSet \"web-1\" is progressing.'}]");
    LiveObject pod =
        sandbox.apply(
            """
            apiVersion: v1
            kind: Pod
            metadata:
              name: web-1-a
              labels: {app: web, pod-template-hash: "1"}
              ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-1, uid: a}]
            spec:
              nodeName: node
              containers:
                - {name: web, image: "web:1", readinessProbe: {tcpSocket: {port: 80}, failureThreshold: 360}}
            """);
    reportRunning(pod, Instant.now());
    sandbox.apply(
        """
        apiVersion: v1
        kind: Event
        metadata: {name: probe}
        involvedObject: {kind: Pod, namespace: %s, name: web-1-a, uid: "%s", fieldPath: "spec.containers{web}"}
        reason: Unhealthy
        message: "Readiness probe failed: connection refused"
        """
            .formatted(sandbox.namespace(), pod.text("/metadata/uid")));
    return pod;
  }

  void reportRunning(LiveObject pod, Instant since) {
    pod.patchStatus(
        """
        phase: Running
        containerStatuses:
          - {name: web, image: "web:1", imageID: "", ready: false, restartCount: 0, state: {running: {startedAt: "%s"}}}
        """
            .formatted(since.truncatedTo(ChronoUnit.SECONDS)));
  }
}
