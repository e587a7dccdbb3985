package dev.weir.e2e.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.Sandbox;
import java.util.ArrayList;
import java.util.List;

/** A person at a terminal, in a sandbox's namespace. */
record Operator(Sandbox sandbox) {
  static final String WEB =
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
  void reportWeb(int available, String progress) {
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
}
