package dev.weir.e2e.sharing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.GitServer;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.Kube;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.WeirProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Fields that Git has empty and the cluster fills in. Each test has a cluster of its own, since a
 * default StorageClass and an APIService would affect other tests.
 */
class EmptyFieldsTest {
  private static final String CLAIM =
      """
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: %s, namespace: shop}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, %s}
      ---
      """;

  private static final String JOB =
      """
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate, namespace: shop}
      spec:
        selector: null
        template:
          metadata: {labels: {}}
          spec: {restartPolicy: Never, containers: [{name: main, image: app, args: %s}]}
      ---
      """;

  private static final String OBJECTS =
      CLAIM.formatted("defaulted", "storageClassName: null")
          + CLAIM.formatted("bound", "volumeName: ''")
          + CLAIM.formatted("classless", "storageClassName: ''")
          + JOB.formatted("[]")
          + """
          apiVersion: admissionregistration.k8s.io/v1
          kind: ValidatingWebhookConfiguration
          metadata: {name: shop}
          webhooks:
          - name: check.example.com
            admissionReviewVersions: [v1]
            sideEffects: None
            clientConfig: {caBundle: "", service: {name: check, namespace: shop}}
          ---
          apiVersion: apiregistration.k8s.io/v1
          kind: APIService
          metadata: {name: v1.shop.example.com}
          spec: {group: shop.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 1,
            caBundle: "", service: {name: check, namespace: shop}}
          ---
          apiVersion: v1
          kind: Service
          metadata: {name: web, namespace: shop}
          spec: {type: NodePort, clusterIP: "", ports: [{port: 80, nodePort: 0}]}
          ---
          apiVersion: v1
          kind: ServiceAccount
          metadata: {name: web, namespace: shop}
          imagePullSecrets: []
          secrets: []
          ---
          apiVersion: rbac.authorization.k8s.io/v1
          kind: ClusterRole
          metadata: {name: shop}
          aggregationRule: {clusterRoleSelectors: [{matchLabels: {part-of: shop}}]}
          rules: []
          """;

  private static final String RELEASE =
      """
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: shop, namespace: shop}
      spec:
        interval: 1h
        chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}
        install: {disableWait: true}
        driftDetection: {mode: enabled}
      """;

  @AutoClose private final GitServer git = new GitServer();
  @AutoClose private final ControlPlane plane = new ControlPlane();
  private final Kube kube = plane.kube();
  private final GitRepo repo = git.newRepo("shop");
  private final LiveObject kustomization = object("Kustomization", "shop");

  EmptyFieldsTest() {
    kube.apply("", Samples.SURROUNDINGS);
    kube.createNamespace("shop");
    WeirProcess.start(plane);
  }

  @Test
  void aKustomizationLeavesWhatTheClusterFillsIn() {
    deploy(Map.of("shop/objects.yaml", OBJECTS), false);
    List<JsonNode> filled = fillIn();

    commit("shop/settings.yaml", settings("2"));

    assertThat(object("ConfigMap", "settings").text("/data/version")).isEqualTo("2");
    assertThat(state()).isEqualTo(filled);
    assertThat(claimClass("defaulted").asText()).isEqualTo("standard");
    assertThat(claimClass("classless").toString()).isEqualTo("\"\"");
    assertPreviewsShowNothing();
  }

  @Test
  void emptyFieldsThatItsManagerAlreadyOwnsAreNeitherWipedNorInTheWay() {
    Json.documents(OBJECTS).forEach(this::applyAsWritten);
    List<JsonNode> filled = fillIn();

    deploy(Map.of("shop/objects.yaml", OBJECTS), false);

    assertThat(state()).isEqualTo(filled);
    assertPreviewsShowNothing();

    commit(
        "shop/objects.yaml",
        OBJECTS.replace("namespace: shop}\nspec", "namespace: shop, labels: {new: label}}\nspec"));
    assertThat(object("PersistentVolumeClaim", "defaulted").text("/metadata/labels/new"))
        .isEqualTo("label");
    assertThat(object("Job", "migrate").text("/metadata/labels/new")).isEqualTo("label");
    assertThat(claimClass("defaulted").asText()).isEqualTo("standard");
  }

  @Test
  void aValueThatGitEmptiesGoesEvenIfItIsImmutable() {
    deploy(Map.of("shop/objects.yaml", JOB.formatted("[--all]")), true);
    LiveObject job = object("Job", "migrate");
    String uid = job.text("/metadata/uid");

    commit("shop/objects.yaml", JOB.formatted("[]"));

    assertThat(job.text("/metadata/uid")).isNotEqualTo(uid);
    assertThat(job.get().at("/spec/template/spec/containers/0").has("args")).isFalse();
  }

  @Test
  void aStructThatGitTurnsFromEmptyToNullGoesWithItsDefaults() {
    String scaler =
        """
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {name: web, namespace: shop}
        spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, behavior: %s}
        """;
    deploy(Map.of("shop/objects.yaml", scaler.formatted("{}")), false);
    LiveObject live = object("autoscaling/v2/HorizontalPodAutoscaler", "web");
    assertThat(live.get().at("/spec/behavior").has("scaleUp")).isTrue();

    commit("shop/objects.yaml", scaler.formatted("null"));

    assertThat(live.get().path("spec").has("behavior")).isFalse();
  }

  @Test
  void whatTheClusterFillsInIsNoDriftOfARelease() {
    deploy(
        Map.of(
            "shop/release.yaml",
            RELEASE,
            "chart/Chart.yaml",
            "{apiVersion: v2, name: shop, version: 1.0.0}",
            "chart/templates/objects.yaml",
            OBJECTS,
            "chart/templates/settings.yaml",
            settings("1")),
        false);
    LiveObject release = object("HelmRelease", "shop");
    release.awaitReady();
    List<JsonNode> filled = fillIn();

    JsonNode checked = release.reconcile();

    assertThat(LiveObject.has(checked, "Drifted", "False")).as("%s", checked).isTrue();
    assertThat(LiveObject.has(checked, "Ready", "True")).as("%s", checked).isTrue();
    assertThat(state()).isEqualTo(filled);
    assertPreviewsShowNothing();

    object("ConfigMap", "settings").patch("data: {version: edited}");
    object("ConfigMap", "settings").awaitText("/data/version", "1");
    assertThat(state()).isEqualTo(filled);
  }

  @Test
  void betweenRevisionsOnlyAnEmptyFieldThatMeansSomethingIsAChange() {
    String claims = CLAIM.formatted("a", "%s") + CLAIM.formatted("b", "%s");
    deploy(Map.of("shop/objects.yaml", claims.formatted("", "") + JOB.formatted("[]")), false);
    repo.commit(
        "shop/objects.yaml",
        claims.formatted("storageClassName: null, volumeName: ''", "storageClassName: ''")
            + JOB.formatted("null, resources: {limits: {}}, tty: false"));

    assertThat(diff("--from=HEAD~1").out())
        .startsWith("1 changed")
        .contains("PersistentVolumeClaim/shop/b", "spec.storageClassName");
  }

  /** Does the work of an injector and of Kubernetes' controllers, and gives the result. */
  private List<JsonNode> fillIn() {
    kube.send(
        "PATCH",
        object("ValidatingWebhookConfiguration", "shop").path() + "?fieldManager=injector",
        "application/json-patch+json",
        """
        [{"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": "Y2E="}]
        """);
    assertThat(
            object("ValidatingWebhookConfiguration", "shop")
                .text("/webhooks/0/clientConfig/caBundle"))
        .isEqualTo("Y2E=");
    object("APIService", "v1.shop.example.com").patchAs("injector", "spec: {caBundle: Y2E=}");
    String manager = "kube-controller-manager";
    object("PersistentVolumeClaim", "bound").patchAs(manager, "spec: {volumeName: disk}");
    object("ServiceAccount", "web")
        .patchAs(manager, "{secrets: [{name: token}], imagePullSecrets: [{name: pull}]}");
    object("ClusterRole", "shop")
        .patchAs(manager, "rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]");
    return state();
  }

  /** The live objects, without their metadata and status. */
  private List<JsonNode> state() {
    return Json.documents(OBJECTS).stream()
        .<JsonNode>map(manifest ->
            ((ObjectNode) objectOf(manifest).get()).without(List.of("metadata", "status")))
        .toList();
  }

  /** As the first release of Weir did. */
  private void applyAsWritten(ObjectNode manifest) {
    manifest
        .withObject("/metadata/labels")
        .put("kustomize.toolkit.fluxcd.io/name", "shop")
        .put("kustomize.toolkit.fluxcd.io/namespace", "shop");
    String path = objectOf(manifest).path() + "?fieldManager=kustomize-controller";
    assertThat(
            kube.send("PATCH", path, "application/apply-patch+yaml", manifest.toString())
                .statusCode())
        .isEqualTo(201);
  }

  private void assertPreviewsShowNothing() {
    assertThat(diff("--live").ok()).isEqualTo("No changes\n");
    assertThat(weir(List.of("preflight")).ok()).isEmpty();
  }

  /** The root declares itself, so that a preview finds it in the checkout. */
  private void deploy(Map<String, String> files, boolean force) {
    String root =
        """
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: {name: repo, namespace: shop}
        spec: {interval: 1h, url: "%s", ref: {branch: main}}
        ---
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: shop, namespace: shop}
        spec: {interval: 1h, prune: true, force: %s, path: shop, sourceRef: {kind: GitRepository, name: repo}}
        """
            .formatted(repo.url(), force);
    repo.commit(files);
    String revision = repo.commit("shop/root.yaml", root);
    kube.apply("shop", root);
    kustomization.awaitText("/status/lastAppliedRevision", revision);
  }

  private void commit(String file, String text) {
    String revision = repo.commit(file, text);
    object("GitRepository", "repo").requestReconcile();
    kustomization.awaitText("/status/lastAppliedRevision", revision);
  }

  private Command diff(String baseline) {
    Path checkout = Host.folder("checkout");
    Command.run("git", "clone", "--quiet", repo.folder().toString(), checkout.toString()).ok();
    String cache = "--cache-dir=" + Host.folder("cache");
    return weir(List.of("diff", checkout.resolve("shop").toString(), cache, baseline));
  }

  private Command weir(List<String> arguments) {
    String program = Host.ROOT.resolve("bin/weir").toString();
    return plane.run(Stream.concat(Stream.of(program), arguments.stream()).toList());
  }

  private JsonNode claimClass(String name) {
    return object("PersistentVolumeClaim", name).get().at("/spec/storageClassName");
  }

  private LiveObject objectOf(JsonNode manifest) {
    return object(manifest.path("kind").asText(), manifest.at("/metadata/name").asText());
  }

  private LiveObject object(String kind, String name) {
    return kube.object(kind, "shop", name);
  }

  private static String settings(String version) {
    return """
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings, namespace: shop}
    data: {version: "%s"}
    """
        .formatted(version);
  }
}
