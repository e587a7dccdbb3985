package dev.weir.e2e.upgrade;

import static dev.weir.e2e.kustomization.Apps.configMap;
import static dev.weir.e2e.kustomization.Apps.volumeClaim;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.GitServer;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import dev.weir.e2e.kustomization.Apps;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class UpgradeTest {
  /** The commits that clusters may be running. Add each release. */
  static final List<String> RELEASES = List.of("0d09389");

  private static final String NAMESPACE = "shop";
  private static final String CLAIM = "PersistentVolumeClaim";
  private static final String HOLD = "weir.dev/v1alpha1/Hold";
  private static final String LAB = "example.com/v1/Lab";
  private static final List<String> KINDS =
      List.of(
          "ConfigMap", "Secret", CLAIM, "Kustomization", "HelmRelease", "HelmChart", "Stack", LAB);

  private static final Map<String, String> FILES =
      Map.of(
          "apps/settings.yaml",
          configMap("settings", "1"),
          "apps/orders.yaml",
          volumeClaim("orders"),
          "apps/web.yaml",
          """
          apiVersion: helm.toolkit.fluxcd.io/v2
          kind: HelmRelease
          metadata: {name: web}
          spec:
            interval: 1h
            chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}
            install: {disableWait: true}
            upgrade: {disableWait: true}
          """,
          "chart/Chart.yaml",
          "{apiVersion: v2, name: web, version: 1.0.0}",
          "chart/templates/all.yaml",
          configMap("page", "1") + "---\n" + volumeClaim("uploads"),
          "lab/.registry/behavior.yaml",
          "crd: {apiVersion: example.com/v1, kind: Lab}",
          "lab/kustomization.yaml",
          "resources: [all.yaml]",
          "lab/all.yaml",
          configMap("notes", "1") + "---\n" + volumeClaim("samples"));

  private static final String ROOTS =
      """
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: GitRepository
      metadata: {name: repo}
      spec: {interval: 1h, url: "URL", ref: {branch: main}}
      ---
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: apps}
      spec: {interval: 1h, prune: true, path: apps, targetNamespace: shop, sourceRef: {kind: GitRepository, name: repo}}
      ---
      apiVersion: weir.dev/v1alpha1
      kind: Stack
      metadata: {name: lab}
      spec: {interval: 1h, path: lab, sourceRef: {kind: GitRepository, name: repo}}
      """;

  @AutoClose private final GitServer git = new GitServer();
  private final GitRepo repo = git.newRepo("shop");
  private ControlPlane plane;

  @ParameterizedTest
  @FieldSource("RELEASES")
  void aClusterThatAReleaseLeftComesUpWithNothingRecreatedAndItsHoldIntact(String commit) {
    ReleasedWeir released = ReleasedWeir.of(commit);
    try (ControlPlane own = new ControlPlane(released.checkout())) {
      plane = own;
      WeirProcess old = released.start(plane);
      deployAndHoldAPrune();
      old.stop();
      String token = tokenOf(apps().get());
      Map<String, String> before = uids();
      List<List<String>> inventories = inventories();

      plane.kube().installCrds(Host.ROOT);
      WeirProcess current = WeirProcess.start(plane);
      runEverything();

      // A Helm revision is a Secret, so a new one would show here.
      assertThat(uids()).isEqualTo(before);
      assertThat(deletesOf(current)).isEmpty();
      assertThat(inventories()).isEqualTo(inventories);
      assertThat(tokenOf(apps().awaitCondition("PruneHeld", "True"))).isEqualTo(token);
      assertOneHoldHas(token);

      approve();

      before.remove(CLAIM + "/orders");
      assertThat(uids()).isEqualTo(before);
      Wait.until("the audit log to have the delete", () -> !deletesOf(current).isEmpty());
      assertThat(deletesOf(current)).containsOnly("persistentvolumeclaims/orders");
    }
  }

  private void deployAndHoldAPrune() {
    repo.commit(FILES);
    plane.kube().createNamespace(NAMESPACE);
    plane.kube().apply(NAMESPACE, ROOTS.replace("URL", repo.url())).awaitReady();
    plane
        .kube()
        .apply(
            NAMESPACE, "{apiVersion: example.com/v1, kind: Lab, metadata: {name: one}, spec: {}}");
    // No controller binds claims here, and an instance is Ready only once its own are bound.
    object(CLAIM, "one-samples").awaitExists();
    object(CLAIM, "one-samples").patchStatus("phase: Bound");
    owners().forEach(LiveObject::awaitReady);

    String revision = repo.remove("apps/orders.yaml");
    object("GitRepository", "repo").requestReconcile();
    Apps.awaitApplied(apps(), revision);
    apps().awaitCondition("PruneHeld", "True");
  }

  /** Ready may be left over from the earlier Weir, so each object is asked for a run. */
  private void runEverything() {
    for (LiveObject source :
        List.of(object("GitRepository", "repo"), object("HelmChart", "shop-web"))) {
      source.reconcile();
      source.awaitReady();
    }
    for (LiveObject owner : owners()) {
      owner.reconcile();
      owner.awaitReady();
    }
  }

  private void assertOneHoldHas(String token) {
    Wait.until("a Hold", () -> !holds().isEmpty(), () -> apps().get().path("status").toString());
    assertThat(holds()).hasSize(1);
    JsonNode spec = holds().getFirst().path("spec");
    assertThat(spec.at("/owner/kind").asText()).isEqualTo("Kustomization");
    assertThat(spec.at("/owner/name").asText()).isEqualTo("apps");
    assertThat(spec.path("reason").asText()).isEqualTo("DataLoss");
    assertThat(spec.path("token").asText()).isEqualTo(token);
    assertThat(spec.path("objects").findValuesAsText("object"))
        .containsExactly(CLAIM + "/shop/orders");
  }

  private void approve() {
    plane
        .run(List.of(Host.ROOT.resolve("bin/weir").toString(), "approve", "shop/apps", "--yes"))
        .ok();
    object(CLAIM, "orders")
        .await("be deleted", claim -> claim.path("metadata").has("deletionTimestamp"));
    apps()
        .await(
            "let go of the claim",
            state ->
                !LiveObject.has(state, "PruneHeld", "True")
                    && Apps.inventory(state).stream().noneMatch(id -> id.contains("_orders_")));
    Wait.until("the Hold to go", () -> holds().isEmpty(), () -> holds().toString());
  }

  /** Of all that is not being deleted. */
  private Map<String, String> uids() {
    Map<String, String> uids = new TreeMap<>();
    for (String kind : KINDS) {
      plane.kube().list(kind, NAMESPACE).stream()
          .map(object -> object.path("metadata"))
          .filter(metadata -> !metadata.has("deletionTimestamp"))
          .forEach(metadata ->
              uids.put(kind + "/" + metadata.path("name").asText(), metadata.path("uid").asText()));
    }
    uids.put("the Stack's CRD", Apps.uid(object("CustomResourceDefinition", "labs.example.com")));
    return uids;
  }

  private List<List<String>> inventories() {
    return owners().stream()
        .map(owner -> Apps.inventory(owner.get()).stream().sorted().toList())
        .toList();
  }

  private static List<String> deletesOf(WeirProcess weir) {
    return weir.requests().stream()
        .filter(
            request -> request.verb().startsWith("delete") && !request.resource().equals("holds"))
        .map(request -> request.resource() + "/" + request.name())
        .toList();
  }

  /** The token that the condition tells a person to put into the annotation. */
  private static String tokenOf(JsonNode owner) {
    String message = Apps.message(owner, "PruneHeld");
    Matcher token = Pattern.compile("weir\\.dev/prune-approved=(\\w+)").matcher(message);
    assertThat(token.find()).as("a token in: %s", message).isTrue();
    return token.group(1);
  }

  private List<JsonNode> holds() {
    return plane.kube().list(HOLD, "");
  }

  private List<LiveObject> owners() {
    return List.of(
        apps(), object("HelmRelease", "web"), object("Stack", "lab"), object(LAB, "one"));
  }

  private LiveObject apps() {
    return object("Kustomization", "apps");
  }

  private LiveObject object(String kind, String name) {
    return plane.kube().object(kind, NAMESPACE, name);
  }
}
