package dev.weir.e2e.deleting;

import static dev.weir.e2e.deleting.Manifests.crd;
import static dev.weir.e2e.deleting.Manifests.object;
import static dev.weir.e2e.deleting.Manifests.workload;
import static dev.weir.e2e.deleting.Owner.Kind.KUSTOMIZATION;
import static dev.weir.e2e.deleting.WriteOrderTest.freeNodePort;
import static dev.weir.e2e.deleting.WriteOrderTest.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.deleting.Fixture.Tracked;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Refusals that a delete, or the removal of a field, would end at too high a price. */
class RecoveryLimitsTest {
  @AutoClose private final Fixture fixture = new Fixture();

  @ParameterizedTest
  @EnumSource(names = {"KUSTOMIZATION", "HELM_RELEASE"})
  void nothingMakesWayWhileAStrangerHasAnotherServicesPort(Owner.Kind kind) {
    int port = freeNodePort();
    fixture.apply(service("stranger", port + 1));
    Owner app = fixture.deploy(kind, "app", service("web", port));
    Tracked old = fixture.track("Service", "web");

    String message = failureOf(app, service("front", port) + service("admin", port + 1));

    old.assertKept();
    assertThat(message).contains("another Service has that value");
  }

  @Test
  void nothingMakesWayForAServiceWhoseAddressIsTaken() {
    int port = freeNodePort();
    Owner app = fixture.deploy(KUSTOMIZATION, "app", service("web", port));
    Tracked old = fixture.track("Service", "web");

    String message =
        failureOf(app, service("front", port).replace("type:", "clusterIP: 10.96.0.1, type:"));

    old.assertKept();
    assertThat(message).contains("spec.clusterIP");
  }

  @Test
  void aServiceGivesItsPortUpAsItIsAdopted() {
    int port = freeNodePort();
    fixture.apply(service("b", port));

    fixture.deploy(KUSTOMIZATION, "app", service("a", port) + service("b", port + 1));

    assertThat(fixture.sandbox.object("Service", "a").get().at("/spec/ports/0/nodePort").asInt())
        .isEqualTo(port);
  }

  @Test
  void forceDoesNotRecreateForAValueThatMayOnlyGrow() {
    installQueues(
        "properties: {size: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf, message: cannot be changed to less}]}}");
    Owner app = fixture.owner(KUSTOMIZATION, "app", "force: true").deploy(queue("size: 100"));
    Tracked old = fixture.track(fixture.custom("Queue", "orders"));

    String message = failureOf(app, queue("size: 10"));

    old.assertKept();
    assertThat(message).contains("cannot be changed to less", "force does not");
  }

  @Test
  void anotherManagersDataIsNotRemovedToMakeRoom() {
    String half = "x".repeat(600_000);
    Owner app = fixture.deploy(KUSTOMIZATION, "app", keys("ours: x"));
    LiveObject keys = fixture.sandbox.object("Secret", "keys");
    keys.patchAs("operator", "stringData: {theirs: " + half + "}");

    String message = failureOf(app, keys("ours: y" + half));

    assertThat(keys.get().path("data").has("theirs")).isTrue();
    assertThat(message).contains("data.theirs (set by operator)");
  }

  @Test
  void anotherManagersLimitIsNotRemovedForARequestAboveIt() {
    String web =
        workload("Deployment", "web", "")
            .replace("name: main,", "name: main, resources: {requests: {memory: %s}},");
    Owner app = fixture.deploy(KUSTOMIZATION, "app", web.formatted("100Mi"));
    String limits =
        "spec: {template: {spec: {containers: [{name: main, resources: {limits: {memory: 1Gi, cpu: 1}}}]}}}";
    fixture
        .sandbox
        .kubectl(
            "patch", "deployment/web", "--field-manager=tuner", "-p", Json.yaml(limits).toString())
        .ok();

    assertThat(failureOf(app, web.formatted("100Gi")))
        .contains("resources.limits.memory (set by tuner)");
  }

  @Test
  void ofAnotherManagersMapOnlyTheFieldInTheWayIsRemoved() {
    installQueues(
        """
        x-kubernetes-validations: [{rule: '!has(self.fast) || !has(self.backup) || !has(self.backup.sync)'}],
         properties: {size: {type: integer}, fast: {type: boolean},
          backup: {type: object, properties: {sync: {type: boolean}, bucket: {type: string}}}}\
        """);
    Owner app = fixture.deploy(KUSTOMIZATION, "app", queue("size: 1"));
    LiveObject orders = fixture.custom("Queue", "orders");
    orders.patchAs("operator", "spec: {backup: {sync: true, bucket: vault}}");

    app.change(queue("size: 1, fast: true"));

    assertThat(orders.get().at("/spec/backup")).isEqualTo(Json.yaml("bucket: vault"));
  }

  @Test
  void theWaysOutWorkForObjectsThatUsedASecretAndQuoteNoneOfIt() {
    int port = freeNodePort();
    fixture.apply(object("v1", "Secret", "vars", "stringData: {PORT: '%d'}".formatted(port)));
    String block =
        """
        ---
        apiVersion: v1
        kind: Service
        metadata: {name: %s, namespace: NAMESPACE}
        spec:
          type: %s
          ports:
          - port: 80
            nodePort: ${PORT}
        """;
    Owner app =
        fixture
            .owner(
                KUSTOMIZATION, "app", "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}")
            .deploy(block.formatted("web", "NodePort"));

    assertThat(
            failureOf(
                app, block.formatted("web", "NodePort") + block.formatted("front", "NodePort")))
        .contains("is wanted too");
    app.change(block.formatted("front", "LoadBalancer"));
    fixture
        .sandbox
        .object("Service", "front")
        .patchAs("tuner", "spec: {loadBalancerSourceRanges: [10.9.8.0/24]}");
    app.change(block.formatted("front", "NodePort"));

    app.live().awaitEvent("deleted ahead of the prune");
    app.live().awaitEvent("spec.loadBalancerSourceRanges (set by tuner)");
    assertThat(app.live().events())
        .extracting(event -> event.path("message").asText())
        .noneMatch(text -> text.contains(": " + port) || text.contains("10.9.8"));
  }

  @Test
  void thePreviewDoesNotQuoteALiveValueThatCameFromASecret() {
    installQueues(
        "properties: {zone: {type: string, maxLength: 30, x-kubernetes-validations: [{rule: self == oldSelf, messageExpression: oldSelf}]}}");
    fixture.apply(object("v1", "Secret", "vars", "stringData: {ZONE: hunter2}"));
    Owner app =
        fixture.owner(
            KUSTOMIZATION, "app", "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}");
    Owner root = fixture.owner(KUSTOMIZATION, "root", "{}");
    app.stage(queue("zone: '${ZONE}'"));
    root.deploy(app.manifest());
    app.awaitApplied();
    app.stage(queue("zone: north"));
    fixture.commit();
    Path checkout = Host.folder("checkout");
    String repository = fixture.sandbox.repo().folder().toString();
    Command.run("git", "clone", "--quiet", repository, checkout.toString()).ok();

    Command diff =
        fixture.weir(
            "diff",
            checkout.resolve(root.folder()).toString(),
            "--live",
            "--cache-dir=" + Host.folder("cache"));

    assertThat(diff.toString()).contains("spec.zone: Invalid value").doesNotContain("hunter2");
  }

  /** Fails at once if the commit is applied. */
  private String failureOf(Owner owner, String objects) {
    String before = owner.live().text("/status/lastAppliedRevision");
    owner.stage(objects);
    fixture.push();
    return LiveObject.condition(
            owner
                .live()
                .await(
                    "fail",
                    state -> {
                      assertThat(state.at("/status/lastAppliedRevision").asText())
                          .as("the applied revision")
                          .isEqualTo(before);
                      return LiveObject.has(state, "Ready", "False");
                    }),
            "Ready")
        .path("message")
        .asText();
  }

  private void installQueues(String spec) {
    fixture.install(crd("Queue", "properties: {spec: {type: object, " + spec + "}}"));
  }

  private static String queue(String spec) {
    return object("NAMESPACE.example.com/v1", "Queue", "orders", "spec: {" + spec + "}");
  }

  private static String keys(String data) {
    return object("v1", "Secret", "keys", "stringData: {" + data + "}");
  }
}
