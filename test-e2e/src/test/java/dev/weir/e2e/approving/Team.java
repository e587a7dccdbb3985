package dev.weir.e2e.approving;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A namespace with the Kustomization {@code app}, and people who have the chart's roles there. */
public final class Team implements AutoCloseable {
  public static final String FREEZE =
      "windows: [{type: Deny, from: '2020-01-01', until: '2090-01-01', reason: \"stocktaking\\e[2J\"}]";

  private static final List<ObjectNode> ROLES =
      Json.documents(
          Command.run(
                  "helm",
                  "template",
                  "charts/weir",
                  "--set=multiTenancy.enabled=true",
                  "--show-only=templates/rbac.yaml")
              .ok());

  /** Somebody at a terminal. */
  public record Person(String name, Path kubeconfig) {
    List<String> line(String... arguments) {
      List<String> line = new ArrayList<>(List.of(Host.ROOT.resolve("bin/weir").toString()));
      line.addAll(List.of(arguments));
      line.add("--kubeconfig=" + kubeconfig);
      if (line.contains("rollback")
          && line.stream().noneMatch(word -> word.startsWith("--timeout"))) {
        line.add("--timeout=" + Wait.DEADLINE.toSeconds() + "s");
      }
      return line;
    }

    Command weir(String... arguments) {
      return Command.run(line(arguments).toArray(String[]::new));
    }
  }

  public final Sandbox sandbox = new Sandbox();
  final String namespace = sandbox.namespace();
  final String id = "Kustomization/" + namespace + "/app";
  public final LiveObject app = sandbox.object("Kustomization", "app");
  public final Person admin = new Person("admin", sandbox.plane().kubeconfig());

  /** Takes the ends of the roles' names: view, edit or approve. */
  public Person person(String name, String... roles) {
    ObjectNode role =
        (ObjectNode)
            Json.yaml(
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: %s}}"
                    .formatted(name));
    ROLES.stream()
        .filter(each -> Stream.of(roles).anyMatch(each.at("/metadata/name").asText()::endsWith))
        .forEach(each -> each.path("rules").forEach(role.withArrayProperty("rules")::add));
    sandbox.apply(role);
    sandbox.apply(
        """
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: %1$s}}
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: %1$s}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: %1$s}
        subjects: [{kind: ServiceAccount, name: %1$s}]
        """
            .formatted(name));
    String token = sandbox.kubectl("create", "token", name).ok().strip();
    String holds = sandbox.kube().path("Hold", namespace);
    Wait.until(
        name + " to have the role",
        () ->
            sandbox.kube().as(token).send("GET", holds, "application/json", "").statusCode()
                == 200);
    return new Person(
        "system:serviceaccount:" + namespace + ":" + name, sandbox.plane().kubeconfigFor(token));
  }

  public static String configMap(String name, String value) {
    return "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {value: \"%s\"}}"
        .formatted(name, value);
  }

  public String push(String value) {
    return sandbox.push(Map.of("app/a.yaml", configMap("a", value)));
  }

  /** Commits a value that no gate holds. */
  public String deploy(String value) {
    String revision = push(value);
    sandbox.kustomization("app", "path: ./app").awaitText("/status/lastAppliedRevision", revision);
    app.awaitReady();
    return revision;
  }

  /** Puts {@code app} under a policy. */
  public void gate(String fields) {
    sandbox.kube().awaitApprovalsChecked();
    sandbox.apply(
        "{apiVersion: weir.dev/v1alpha1, kind: DeployPolicy, metadata: {name: gate}, spec: {owners: [{name: app}], %s}}"
            .formatted(fields));
    app.await(
        "be selected",
        state -> state.at("/status/conditions").toString().contains(namespace + "/gate"));
  }

  /** Commits a value, and gives the Hold of that change. */
  JsonNode hold(String value) {
    String revision = push(value);
    app.await(
        "hold " + revision,
        state ->
            LiveObject.condition(state, "ChangeHeld").path("message").asText().contains(revision));
    return sandbox
        .object("Hold", "change-kustomization-app")
        .awaitText("/spec/change/revision", revision);
  }

  LiveObject value() {
    return sandbox.object("ConfigMap", "a");
  }

  @Override
  public void close() {
    sandbox.close();
  }
}
