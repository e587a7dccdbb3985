package dev.weir.e2e.deleting;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.deleting.Fixture.Tracked;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A Kustomization, a HelmRelease or a Stack instance with its folder in the repository, so that one
 * test can run against all three.
 *
 * <p>Beside the objects that a test gives it, an owner has a marker ConfigMap, so that dropping
 * them all does not empty its inventory. A Stack puts its instance's name before each child's, so
 * every instance is called {@code shop}, and objects that any kind may own are named {@code
 * shop-*}.
 */
final class Owner {
  enum Kind {
    KUSTOMIZATION,
    HELM_RELEASE,
    STACK_INSTANCE
  }

  private static final String SOURCE = "{kind: GitRepository, name: repo, namespace: NAMESPACE}";

  private final Fixture fixture;
  private final Kind kind;
  private final String name;
  private final String spec;
  private String chartName;
  private int changes;

  Owner(Fixture fixture, Kind kind, String name, String spec) {
    this.fixture = fixture;
    this.kind = kind;
    this.name = name;
    this.spec = spec;
    chartName = name;
  }

  LiveObject live() {
    return switch (kind) {
      case KUSTOMIZATION -> fixture.sandbox.object("Kustomization", name);
      case HELM_RELEASE -> fixture.sandbox.object("HelmRelease", name);
      case STACK_INSTANCE -> fixture.custom(instanceKind(), "shop");
    };
  }

  String folder() {
    return kind.name().toLowerCase(Locale.ROOT).replace('_', '-') + "-" + name;
  }

  /** The owner itself, to apply or to give to a parent. */
  String manifest() {
    return manifest("{}");
  }

  String manifest(String moreSpec) {
    ObjectNode body = Json.documents(defaultManifest()).getFirst();
    if (kind == Kind.HELM_RELEASE && fixture.isSharded()) {
      body.withObject("/spec/chart/metadata/labels").put(Sandbox.SHARD_LABEL, "NAMESPACE");
    }
    Stream.of(spec, moreSpec).forEach(yaml -> merge(body.withObject("/spec"), Json.yaml(yaml)));
    return Json.toYaml(body);
  }

  /** Makes these its objects in the next commit. A chart gets a new version. */
  Owner stage(String objects) {
    String marker = "data: {version: '1.0.%d'}".formatted(changes + 1);
    return stageWithoutMarker(Manifests.object("v1", "ConfigMap", markerName(), marker) + objects);
  }

  Owner stageWithoutMarker(String objects) {
    changes++;
    switch (kind) {
      case KUSTOMIZATION -> fixture.stage(folder() + "/objects.yaml", objects);
      case HELM_RELEASE -> {
        fixture.stage(
            folder() + "/Chart.yaml",
            "{apiVersion: v2, name: %s, version: %s}".formatted(chartName, version()));
        fixture.stage(folder() + "/templates/objects.yaml", objects);
      }
      case STACK_INSTANCE -> {
        fixture.stage(
            folder() + "/.registry/behavior.yaml",
            "crd: {apiVersion: NAMESPACE.example.com/v1, kind: %s}".formatted(instanceKind()));
        fixture.stage(folder() + "/kustomization.yaml", "resources: [objects.yaml]");
        fixture.stage(folder() + "/objects.yaml", objects.replace("name: shop-", "name: "));
      }
    }
    return this;
  }

  /** Takes effect with the next {@link #stage}. */
  void renameChart(String newName) {
    chartName = newName;
  }

  Owner deploy(String objects) {
    stage(objects);
    fixture.push();
    start();
    awaitApplied();
    return this;
  }

  void start() {
    if (kind == Kind.STACK_INSTANCE) {
      String stack = "spec: {interval: 1h, path: %s, sourceRef: %s}".formatted(folder(), SOURCE);
      fixture.apply(Manifests.object("weir.dev/v1alpha1", "Stack", name, stack)).awaitReady();
    }
    fixture.apply(manifest());
  }

  /** Commits these as its objects, and waits until it has applied them. */
  void change(String objects) {
    stage(objects);
    fixture.push();
    awaitApplied();
  }

  /** Waits for the end of a run that applied what was staged last. */
  void awaitApplied() {
    switch (kind) {
      case KUSTOMIZATION ->
          live().awaitText("/status/lastAppliedRevision", fixture.sandbox.repo().revision());
      case HELM_RELEASE -> awaitReleased("chartVersion", version());
      case STACK_INSTANCE -> {
        // An instance with a claim is never ready here, since nothing binds the claim.
        fixture.sandbox.object("ConfigMap", markerName()).awaitText("/data/version", version());
        live().reconcile();
      }
    }
  }

  /** Waits until a HelmRelease is ready, and its newest revision has this value in a field. */
  void awaitReleased(String field, String value) {
    live()
        .await(
            "be ready with " + field + " " + value,
            state ->
                LiveObject.has(state, "Ready", "True")
                    && state.at("/status/history/0/" + field).asText().equals(value));
  }

  /** Waits for PruneHeld to name the object, checks that it is kept, and gives the condition. */
  JsonNode awaitHolding(Tracked object, String reason) {
    JsonNode state =
        live()
            .await(
                "hold " + object,
                now -> {
                  object.assertKept();
                  return LiveObject.has(now, "PruneHeld", "True")
                      && pruneHeld(now).path("message").asText().contains(subject(object));
                });
    object.assertKept();
    assertThat(pruneHeld(state).path("reason").asText()).isEqualTo(reason);
    assertThat(lists(state, object)).as("%s is in the inventory", object).isTrue();
    return pruneHeld(state);
  }

  void awaitNothingHeld() {
    live().await("hold nothing", state -> !pruneHeld(state).path("status").asText().equals("True"));
  }

  /** Waits until the objects are in the taker's inventory and not in its own, with their UIDs. */
  void awaitHandedTo(Owner taker, Tracked... objects) {
    for (Tracked object : objects) {
      taker.awaitInInventory(object, true);
      awaitInInventory(object, false);
    }
    awaitNothingHeld();
    for (Tracked object : objects) {
      object.assertKept();
      // Otherwise the garbage collector would delete the object with its former owner.
      assertThat(object.live().get().at("/metadata/ownerReferences").findValuesAsText("uid"))
          .doesNotContain(live().text("/metadata/uid"));
    }
  }

  /** Fails at once if the object is deleted meanwhile. */
  void awaitInInventory(Tracked object, boolean listed) {
    live()
        .await(
            (listed ? "list " : "no longer list ") + object,
            state -> {
              object.assertKept();
              return lists(state, object) == listed;
            });
  }

  void awaitWarningAbout(Tracked object) {
    Wait.until(
        live() + " to warn of " + object,
        () ->
            live().events().stream()
                .filter(event -> event.path("type").asText().equals("Warning"))
                .anyMatch(event -> event.path("message").asText().contains(subject(object))),
        () -> live().events().stream().map(event -> event.path("message")).toList().toString());
  }

  void approve() {
    fixture.weir("approve", "NAMESPACE/" + live().name(), "--yes").ok();
  }

  void deleteByHand() {
    live().delete();
    live().awaitGone();
  }

  private String defaultManifest() {
    return switch (kind) {
      case KUSTOMIZATION ->
          Manifests.object(
              "kustomize.toolkit.fluxcd.io/v1",
              "Kustomization",
              name,
              "spec: {interval: 1h, prune: true, path: %s, sourceRef: %s}"
                  .formatted(folder(), SOURCE));
      case HELM_RELEASE ->
          Manifests.object(
              "helm.toolkit.fluxcd.io/v2",
              "HelmRelease",
              name,
              """
              spec: {interval: 1h, chart: {spec: {chart: ./%s, sourceRef: %s}},
                install: {disableWait: true}, upgrade: {disableWait: true},
                rollback: {disableWait: true}, uninstall: {disableWait: true}}
              """
                  .formatted(folder(), SOURCE));
      case STACK_INSTANCE -> Manifests.custom(instanceKind(), "shop");
    };
  }

  private String instanceKind() {
    return name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1);
  }

  private String markerName() {
    return "shop-" + folder();
  }

  private String version() {
    return "1.0." + changes;
  }

  /** How a message names an object: without a namespace if it is cluster-scoped. */
  private static String subject(Tracked object) {
    LiveObject live = object.live();
    return live.path().contains("/namespaces/" + live.namespace() + "/")
        ? live.toString()
        : live.kind() + "/" + live.name();
  }

  private static JsonNode pruneHeld(JsonNode state) {
    return LiveObject.condition(state, "PruneHeld");
  }

  /** An inventory entry's ID is {@code namespace_name_group_Kind}. */
  private static boolean lists(JsonNode state, Tracked object) {
    String kind = object.live().kind().replaceFirst(".*/", "");
    return state.at("/status/inventory/entries").findValuesAsText("id").stream()
        .anyMatch(id -> id.contains("_" + object.live().name() + "_") && id.endsWith("_" + kind));
  }

  private static void merge(ObjectNode target, JsonNode more) {
    more.forEachEntry((field, value) -> {
      if (value.isObject() && target.get(field) instanceof ObjectNode inner) {
        merge(inner, value);
      } else {
        target.set(field, value);
      }
    });
  }
}
