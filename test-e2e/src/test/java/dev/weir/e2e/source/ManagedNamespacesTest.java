package dev.weir.e2e.source;

import static dev.weir.e2e.harness.LiveObject.condition;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.gate.Gated;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.kustomization.Apps;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * A generator whose artifacts go to other namespaces. The cluster has no namespace controller, so a
 * Namespace that is deleted stays, as terminating.
 */
class ManagedNamespacesTest {
  private static final String HOLD = "weir.dev/v1alpha1/Hold";
  private static final String UID_LABEL = "/metadata/labels/source.extensions.fluxcd.io~1generator";
  private static final String ACCOUNT = "serviceAccountName: tenants";
  private static final String MANAGED =
      ACCOUNT + ", managedNamespaces: {allowedNames: [\"ns.startsWith('BOX-')\"], prune: true}";
  private static final String ALL_VERBS = "get, create, patch, delete";

  @AutoClose private final Sandbox box = new Sandbox();

  @Test
  void writesIntoAnotherNamespaceOnlyWithTheAccountsRights() {
    box.kube().createNamespace(name("shop"));
    box.push(tenants("shop"));
    LiveObject generator = box.apply(generator("tenants", ACCOUNT));
    assertThat(generator.awaitFailure("AccessDenied"))
        .contains("may not create ExternalArtifact/" + name("shop") + "/app");
    assertThat(artifact("shop").exists()).isFalse();

    grant(ALL_VERBS, name("shop"));
    generator.requestReconcile();

    generator.awaitReady();
    box.apply(consumer("shop")).awaitReady();
    assertThat(box.kube().object("ConfigMap", name("shop"), "settings").exists()).isTrue();
    assertThat(namespace("shop").get().at("/metadata/labels").size()).isEqualTo(1);

    grant("get, create, patch", name("shop"));
    generator.delete();

    generator.awaitGone();
    generator.awaitEvent("ExternalArtifact/" + name("shop") + "/app");
    assertThat(artifact("shop").exists()).isTrue();
  }

  @Test
  void aNewTenantWaitsForItsApproval() {
    grant(ALL_VERBS, "");
    box.push(tenants("shop"));
    Gated generator = new Gated(box, box.apply(generator("tenants", MANAGED)));
    generator.owner().awaitReady();
    generator.policy("approval: true");

    JsonNode hold = generator.awaitHeld("AwaitingApproval", box.push(tenants("mall")));

    assertThat(hold.path("objects").findValuesAsText("object"))
        .containsExactlyInAnyOrder(
            "Namespace/" + name("mall"), "ExternalArtifact/" + name("mall") + "/app");
    namespace("shop").patch("metadata: {labels: {source.extensions.fluxcd.io/generator: null}}");
    namespace("shop").awaitText(UID_LABEL, generator.owner().text("/metadata/uid"));
    assertThat(namespace("mall").exists()).isFalse();
    generator.approve(hold);
    artifact("mall").awaitExists();
    generator.awaitNothingHeld();
  }

  @Test
  void makesNothingNewWhileItOrOneOfItsArtifactsIsPaused() {
    Stream.of("shop", "mall", "till").forEach(tenant -> box.kube().createNamespace(name(tenant)));
    box.push(tenants("shop"));
    LiveObject generator = box.apply(generator("tenants", ""));
    generator.awaitReady();
    String weir = Host.ROOT.resolve("bin/weir").toString();

    Map.of(
            "mall", "artifactgenerator/" + box.namespace() + "/tenants",
            "till", "externalartifact/" + name("shop") + "/app")
        .forEach((tenant, subject) -> {
          assertThat(box.plane().run(List.of(weir, "pause", subject, "--for=1h")).err()).isEmpty();
          String revision = box.push(tenants(tenant));
          box.gitRepository().awaitText("/status/artifact/revision", revision);
          assertThat(box.plane().run(List.of(weir, "why", subject)).out()).contains("is paused");
          assertThat(artifact(tenant).exists()).isFalse();
          box.plane().run(List.of(weir, "resume", subject)).ok();
          artifact(tenant).awaitReady();
        });
  }

  @Test
  void aTenantWithoutItsNamespaceStopsNoOtherAndLosesNoObjectThatMoves() {
    String moving = fill("{apiVersion: v1, kind: ConfigMap, metadata: {name: m, namespace: BOX}}");
    box.push(Map.of("tenants/bank/m.yaml", moving));
    Map<String, String> files = new HashMap<>();
    for (String tenant : List.of("bank", "till")) {
      box.kube().createNamespace(name(tenant));
      files.put("tenants/" + tenant + "/a.yaml", moving.replace("name: m", "name: " + tenant));
    }
    box.push(files);
    LiveObject generator = box.apply(generator("tenants", ""));
    generator.awaitReady();
    for (String tenant : List.of("bank", "till")) {
      box.apply(consumer(tenant).replace("targetNamespace: " + name(tenant) + ",", ""))
          .awaitReady();
    }
    LiveObject moved = box.object("ConfigMap", "m");
    String uid = moved.text("/metadata/uid");

    box.push(
        Map.of("tenants/mall/a.yaml", "", "tenants/till/m.yaml", moving), "tenants/bank/m.yaml");

    assertThat(generator.awaitFailure("ReconciliationFailed")).contains(name("mall"));
    moved.awaitText("/metadata/labels/kustomize.toolkit.fluxcd.io~1namespace", name("till"));
    assertThat(moved.text("/metadata/uid")).isEqualTo(uid);
    box.kube().createNamespace(name("mall"));
    generator.requestReconcile();
    generator.awaitReady();
  }

  @Test
  void aNewTenantThatTheAccountMayNotWriteToStopsNoOther() {
    Stream.of("mall", "till").forEach(tenant -> box.kube().createNamespace(name(tenant)));
    grant(ALL_VERBS, name("till"));
    box.push(tenants("mall", "till"));

    LiveObject generator = box.apply(generator("tenants", ACCOUNT));

    assertThat(generator.awaitFailure("AccessDenied")).contains(name("mall"));
    artifact("till").awaitReady();
    assertThat(artifact("mall").exists()).isFalse();
  }

  @Test
  void aKustomizationPrunesANamespaceOnceASlowerGeneratorHasLeftIt() {
    Map<String, String> files = tenants("shop", "till");
    for (String tenant : List.of("shop", "till")) {
      files.put(
          "root/" + tenant + ".yaml",
          "{apiVersion: v1, kind: Namespace, metadata: {name: %s}}".formatted(name(tenant)));
    }
    box.push(files);
    LiveObject root = box.kustomization("root", "{path: ./root, targetNamespace: null}");
    root.awaitReady();
    LiveObject generator = box.apply(generator("tenants", ""));
    generator.awaitReady();
    generator.patch("metadata: {annotations: {source.extensions.fluxcd.io/reconcile: disabled}}");
    generator.reconcile();
    box.push(Map.of(), "tenants/till", "root/till.yaml");
    root.awaitCondition("PruneHeld", "True");
    root.reconcile();

    generator.patch("metadata: {annotations: {source.extensions.fluxcd.io/reconcile: null}}");

    awaitDeleted("till");
    assertKept("shop");
  }

  @Test
  void underLockdownAnotherNamespaceNeedsAnAccountAndTheDefaultOneCounts() {
    box.startOwnWeir("--no-cross-namespace-refs");
    box.kube().createNamespace(name("shop"));
    box.push(tenants("shop"));
    LiveObject generator = box.apply(generator("tenants", ""));
    assertThat(generator.awaitFailure("AccessDenied"))
        .contains("cross-namespace references are blocked");
    LiveObject managing = box.apply(generator("managing", MANAGED.replace(ACCOUNT + ",", "")));
    assertThat(managing.awaitFailure("ValidationFailed")).contains("needs a service account");
    managing.delete();
    managing.awaitGone();

    box.startOwnWeir("--no-cross-namespace-refs", "--default-service-account=tenants");

    generator.await(
        "name the default account",
        state ->
            condition(state, "Ready")
                .path("message")
                .asText()
                .contains("/tenants' may not create"));
    LiveObject local =
        box.apply(generator("local", "").replace(fill("namespace: 'BOX-{tenant}',"), ""));
    local.awaitReady();
    grant(ALL_VERBS, name("shop"));
    generator.requestReconcile();
    artifact("shop").awaitExists();
  }

  @Test
  void createsAndHealsNamespacesAndPrunesOnlyThoseThatItCreated() {
    grant(ALL_VERBS, "");
    box.kube().createNamespace(name("old"));
    Map<String, String> files = tenants("shop", "till", "old");
    Stream.of("shop", "till", "old")
        .forEach(tenant ->
            files.put("tenants/" + tenant + "/ns", "metadata: {labels: {tier: gold, other: x}}"));
    box.push(files);
    LiveObject generator =
        box.apply(
            generator(
                "tenants",
                MANAGED.replace(
                    "prune: true",
                    "prune: true, metadata: {fromSource: {path: '@repo/tenants/{tenant}/ns', allowedLabels: {tier: 'true'}}}")));
    generator.awaitReady();
    generator.awaitEvent("Namespace/" + name("old") + " exists already");
    assertThat(namespace("old").text("/metadata/labels/tier")).isEqualTo("gold");
    assertThat(namespace("shop").text("/metadata/labels/other")).isEmpty();
    assertThat(generator.get().at("/status/inventory").findValuesAsText("kind"))
        .containsExactly(
            "Namespace",
            "Namespace",
            "Namespace",
            "ExternalArtifact",
            "ExternalArtifact",
            "ExternalArtifact");
    namespace("shop").patch("metadata: {labels: {tier: tin}}");
    namespace("shop").awaitText("/metadata/labels/tier", "gold");

    box.push(Map.of(), "tenants/till", "tenants/old");

    awaitDeleted("till");
    artifact("old").awaitGone();
    generator.awaitEvent("skipped: this generator did not create it");
    assertKept("old", "shop");
    assertThat(generator.reconcile().at("/status/inventory").findValuesAsText("name"))
        .containsExactly(name("shop"), "app");
  }

  @Test
  void holdsANamespaceWithDataAndItsArtifactUntilThatIsApproved() {
    LiveObject generator = managing("shop", "till");
    addClaim("till");

    box.push(Map.of(), "tenants/till");

    generator.awaitCondition("PruneHeld", "True");
    assertThat(
            box.object(HOLD, "artifactgenerator-tenants")
                .awaitExists()
                .at("/spec/objects")
                .toString())
        .contains(
            "holds PersistentVolumeClaim/" + name("till") + "/db",
            "is needed by Namespace/" + name("till"));
    generator.reconcile();
    generator.awaitReady();
    assertKept("till");
    assertThat(Fixtures.files(artifact("till"))).containsKey("a.yaml");

    weir("approve", box.namespace() + "/tenants", "--yes").ok();

    awaitDeleted("till");
    box.object(HOLD, "artifactgenerator-tenants").awaitGone();
    assertKept("shop");
  }

  @Test
  void aSourceThatIsEmptyOrGoneForAMomentDeletesNothing() {
    LiveObject generator = managing("shop");

    box.push(Map.of("README", ""), "tenants");

    assertThat(
            condition(generator.awaitCondition("PruneHeld", "True"), "PruneHeld")
                .path("reason")
                .asText())
        .isEqualTo("EmptyInventory");
    box.object("GitRepository", "repo").delete();
    generator.awaitFailure("SourceFetchFailed");
    box.push(tenants("shop"));
    box.object(HOLD, "artifactgenerator-tenants").awaitGone();
    generator.awaitReady();
    assertKept("shop");
    assertThat(box.weir().requests())
        .noneMatch(
            request -> request.verb().equals("delete") && request.uri().contains(name("shop")));
  }

  @Test
  void pruningNeedsTheFieldAndTheRight() {
    LiveObject generator = managing("shop", "till", "mall");
    grant("get, create, patch", "");

    box.push(Map.of(), "tenants/till");

    assertThat(generator.awaitFailure("AccessDenied")).contains("may not delete");
    generator.patch("spec: {managedNamespaces: {prune: false}}");
    assertThat(generator.awaitFailure("AccessDenied")).contains("may not delete ExternalArtifact");
    grant(ALL_VERBS, "");
    generator.requestReconcile();
    generator.awaitReady();
    artifact("till").awaitGone();
    generator.delete();
    generator.awaitGone();
    assertKept("shop", "till", "mall");
    assertThat(artifact("shop").exists()).isFalse();
  }

  @Test
  void deletingTheGeneratorLeavesANamespaceWithData() {
    LiveObject generator = managing("shop", "till");
    addClaim("shop");

    generator.delete();

    generator.awaitGone();
    awaitDeleted("till");
    assertKept("shop");
    generator.awaitEvent("holds PersistentVolumeClaim");
    assertThat(artifact("shop").exists()).isFalse();
  }

  @Test
  void aParentThatDropsTheGeneratorIsHeldForItsDataAsTheLiveDiffSays() {
    grant(ALL_VERBS, "");
    Map<String, String> files = tenants("shop", "till");
    files.put("root/generator.yaml", generator("tenants", MANAGED));
    files.put(
        "root/self.yaml",
        fill(
            """
            {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: root, namespace: BOX},
             spec: {interval: 1h, prune: true, path: ./root, sourceRef: {kind: GitRepository, name: repo}}}
            """));
    box.push(files);
    LiveObject root = box.kustomization("root", "{path: ./root, targetNamespace: null}");
    root.awaitReady();
    box.object("ArtifactGenerator", "tenants").awaitReady();
    addClaim("shop");
    Path checkout = Host.folder("checkout");
    Command.run("git", "clone", "--quiet", box.repo().folder().toString(), checkout.toString())
        .ok();
    String[] diff = {
      "diff", checkout.resolve("root").toString(), "--live", "--cache-dir=" + Host.folder("cache")
    };
    assertThat(weir(diff).out()).doesNotContain("Namespace/");
    Command.run("git", "-C", checkout.toString(), "mv", "tenants/till", "tenants/mall").ok();
    Command.run("git", "-C", checkout.toString(), "rm", "-rq", "tenants/shop").ok();
    assertThat(weir(diff).out())
        .contains(
            "held Namespace/" + name("shop"),
            "pruned Namespace/" + name("till"),
            "created Namespace/" + name("mall"));

    box.push(Map.of(), "root/generator.yaml");

    assertThat(
            condition(root.awaitCondition("PruneHeld", "True"), "PruneHeld")
                .path("message")
                .asText())
        .contains("takes along Namespace/" + name("shop"));
    assertKept("shop", "till");

    weir("approve", box.namespace() + "/root", "--yes").ok();

    awaitDeleted("shop");
    awaitDeleted("till");
  }

  @Test
  void aNamespaceThatMovesToAnotherOwnerStaysAndIsNotHeld() {
    LiveObject generator = managing("shop", "till", "mall");
    addClaim("till");
    LiveObject other =
        box.apply(generator("other", MANAGED).replace("@repo/tenants", "@repo/others"));
    other.awaitReady();
    box.push(
        Map.of(
            "root/a.yaml",
            fill("{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: BOX}}")));
    box.kustomization("root", "{path: ./root, targetNamespace: null}").awaitReady();

    box.push(
        Map.of(
            "others/till/a.yaml",
            "",
            "root/ns.yaml",
            fill("{apiVersion: v1, kind: Namespace, metadata: {name: BOX-mall}}")),
        "tenants/till",
        "tenants/mall");

    artifact("till").awaitText("/spec/sourceRef/name", "other");
    artifact("mall").awaitGone();
    generator.await(
        "list only one tenant",
        state ->
            state.at("/status/inventory").size() == 2
                && condition(state, "PruneHeld").isMissingNode());
    namespace("till").awaitText(UID_LABEL, other.text("/metadata/uid"));
    assertKept("till", "mall");
  }

  @Test
  void aSuspendedGeneratorDeletesNoNamespaceEvenWhenItIsDeleted() {
    LiveObject generator = managing("shop", "till");
    generator.patch("metadata: {annotations: {source.extensions.fluxcd.io/reconcile: disabled}}");

    box.push(Map.of(), "tenants/till");
    generator.reconcile();
    assertThat(artifact("till").exists()).isTrue();
    generator.delete();

    generator.awaitGone();
    assertKept("shop", "till");
    assertThat(artifact("till").exists()).isFalse();
  }

  @Test
  void ofTwoGeneratorsTheFirstKeepsANamespaceWhichOutlivesIt() {
    LiveObject first = managing("shop");
    LiveObject second =
        box.apply(generator("second", MANAGED).replace("name: app,", "name: other,"));
    second.awaitCondition("OwnershipConflict", "True");
    assertThat(namespace("shop").text(UID_LABEL)).isEqualTo(first.text("/metadata/uid"));

    first.delete();

    namespace("shop").awaitText(UID_LABEL, second.text("/metadata/uid"));
    second.delete();
    second.awaitGone();
    assertKept("shop");
  }

  @Test
  void aNamespaceThatSomebodyHasReplacedStays() {
    LiveObject generator = managing("shop", "till");
    generator.patch("metadata: {annotations: {source.extensions.fluxcd.io/reconcile: disabled}}");
    generator.reconcile();
    artifact("till").delete();
    namespace("till").delete();
    box.kube()
        .call(
            "PUT",
            namespace("till").path() + "/finalize",
            ((ObjectNode) namespace("till").get()).without("spec").toString());
    namespace("till").awaitGone();
    box.kube().createNamespace(name("till"));
    box.push(Map.of(), "tenants/till");

    generator.patch("metadata: {annotations: {source.extensions.fluxcd.io/reconcile: null}}");

    generator.awaitEvent("skipped: this generator did not create it");
    assertKept("shop", "till");
  }

  @Test
  void aTenantGoesInOneCommitWithItsKustomizationUnlessItHasData() {
    managedByRoot("shop", "till", "mall");
    Map<String, String> consumers = new HashMap<>();
    for (String tenant : List.of("till", "mall")) {
      consumers.put("root/" + tenant + ".yaml", consumer(tenant));
    }
    box.push(consumers);
    for (String tenant : List.of("till", "mall")) {
      box.kube().object("ConfigMap", name(tenant), "settings").awaitExists();
    }
    addClaim("mall");

    box.push(Map.of(), "tenants/till", "root/till.yaml", "tenants/mall", "root/mall.yaml");

    awaitDeleted("till");
    box.object("ArtifactGenerator", "tenants").awaitCondition("PruneHeld", "True");
    assertKept("shop", "mall");
  }

  @Test
  void aRenamedGeneratorTakesOverItsNamespacesWithNoApproval() {
    LiveObject root = managedByRoot("shop");
    addClaim("shop");

    box.push(Map.of("root/generator.yaml", generator("renamed", MANAGED)));

    box.object("ArtifactGenerator", "tenants").awaitGone();
    box.object("ArtifactGenerator", "renamed").awaitReady();
    root.await("hold nothing", state -> condition(state, "PruneHeld").isMissingNode());
    assertKept("shop");
  }

  @Test
  void aCommitMayDropATenantAndTurnPruningOffAtOnce() {
    LiveObject root = managedByRoot("shop", "till");
    LiveObject generator = box.object("ArtifactGenerator", "tenants");
    // The parent is slower than the generator.
    root.patch("spec: {dependsOn: [{name: absent}]}");

    box.push(
        Map.of(
            "root/generator.yaml",
            generator("tenants", MANAGED.replace("prune: true", "prune: false"))),
        "tenants/till");

    artifact("till").awaitGone();
    root.patch("spec: {dependsOn: null}");
    generator.await(
        "forget the namespace",
        state ->
            state.at("/status/inventory").size() == 2
                && condition(state, "PrunePending").isMissingNode());
    assertKept("shop", "till");
  }

  @Test
  void aGeneratorThatItsParentRecreatesKeepsItsNamespaces() {
    managedByRoot("shop");
    LiveObject generator = box.object("ArtifactGenerator", "tenants");
    String uid = generator.text("/metadata/uid");

    generator.delete();

    generator.awaitEvent("a parent re-creates its owner");
    namespace("shop").await("name the new one", state -> !state.at(UID_LABEL).asText().equals(uid));
    generator.awaitReady();
    assertKept("shop");
  }

  /** Gives the Kustomization that applies the generator. */
  private LiveObject managedByRoot(String... tenants) {
    grant(ALL_VERBS, "");
    Map<String, String> files = tenants(tenants);
    files.put("root/generator.yaml", generator("tenants", MANAGED));
    box.push(files);
    LiveObject root = box.kustomization("root", "{path: ./root, targetNamespace: null}");
    root.awaitReady();
    box.object("ArtifactGenerator", "tenants").awaitReady();
    return root;
  }

  private String consumer(String tenant) {
    return """
    {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: app, namespace: NS},
     spec: {interval: 1h, prune: true, targetNamespace: NS, sourceRef: {kind: ExternalArtifact, name: app}}}
    """
        .replace("NS", name(tenant));
  }

  private LiveObject managing(String... tenants) {
    grant(ALL_VERBS, "");
    box.push(tenants(tenants));
    LiveObject generator = box.apply(generator("tenants", MANAGED));
    generator.awaitReady();
    return generator;
  }

  private String generator(String name, String spec) {
    return fill(
        """
        {apiVersion: source.extensions.fluxcd.io/v1beta1, kind: ArtifactGenerator, metadata: {name: %s, namespace: BOX},
         spec: {sources: [{alias: repo, kind: GitRepository, name: repo}], pathPattern: '@repo/tenants/{tenant}',
          artifacts: [{name: app, namespace: 'BOX-{tenant}', copy: [{from: '@repo/tenants/{tenant}/**', to: '@artifact/'}]}], %s}}
        """
            .formatted(name, spec));
  }

  /** Gives the account these verbs in one namespace or in all, and waits until that holds. */
  private void grant(String verbs, String namespace) {
    box.apply(
        fill(
            """
            {apiVersion: v1, kind: ServiceAccount, metadata: {name: tenants}}
            ---
            {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: BOX}, rules: [
              {apiGroups: ['', source.toolkit.fluxcd.io], resources: [namespaces, externalartifacts, externalartifacts/status], verbs: [%s]}]}
            ---
            {apiVersion: rbac.authorization.k8s.io/v1, kind: %s, metadata: {name: BOX, %s},
             roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: BOX},
             subjects: [{kind: ServiceAccount, name: tenants, namespace: BOX}]}
            """
                .formatted(
                    verbs,
                    namespace.isEmpty() ? "ClusterRoleBinding" : "RoleBinding",
                    namespace.isEmpty() ? "" : "namespace: " + namespace)));
    String review =
        fill(
            """
            {spec: {user: 'system:serviceaccount:BOX:tenants', resourceAttributes:
              {verb: delete, group: source.toolkit.fluxcd.io, resource: externalartifacts, namespace: '%s'}}}
            """
                .formatted(namespace));
    Wait.until(
        "the role to count",
        () ->
            box.kube()
                    .call(
                        "POST",
                        "/apis/authorization.k8s.io/v1/subjectaccessreviews",
                        Json.yaml(review).toString())
                    .at("/status/allowed")
                    .asBoolean()
                == verbs.contains("delete"));
  }

  private static Map<String, String> tenants(String... names) {
    Map<String, String> files = new HashMap<>();
    for (String name : names) {
      files.put(
          "tenants/" + name + "/a.yaml",
          "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}");
    }
    return files;
  }

  private void addClaim(String tenant) {
    box.kube().apply(name(tenant), Apps.volumeClaim("db"));
  }

  private void awaitDeleted(String tenant) {
    namespace(tenant).awaitText("/status/phase", "Terminating");
  }

  private void assertKept(String... tenants) {
    for (String tenant : tenants) {
      assertThat(namespace(tenant).text("/status/phase")).as(tenant).isEqualTo("Active");
    }
  }

  private Command weir(String... arguments) {
    return box.plane()
        .run(
            Stream.concat(Stream.of(Host.ROOT.resolve("bin/weir").toString()), Stream.of(arguments))
                .toList());
  }

  private LiveObject namespace(String tenant) {
    return box.kube().object("Namespace", "", name(tenant));
  }

  private LiveObject artifact(String tenant) {
    return box.kube().object("ExternalArtifact", name(tenant), "app");
  }

  private String name(String tenant) {
    return box.namespace() + "-" + tenant;
  }

  private String fill(String text) {
    return text.replace("BOX", box.namespace());
  }
}
