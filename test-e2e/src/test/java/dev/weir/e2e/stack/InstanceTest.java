package dev.weir.e2e.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class InstanceTest {
  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final Platform platform = new Platform(sandbox);

  private static final Map<String, String> TEMPLATE_STACK =
      Map.of(
          Platform.BEHAVIOR,
          """
          source: {image: example/lab:v1, path: base}
          crd: {apiVersion: GROUP/v1, kind: Lab}
          engine:
            type: kustomize
            kustomize:
              overlays:
                - apiVersion: GROUP/v1
                  kind: Warehouse
                  name: store
                  bindings: [{from: spec.accountRef, to: spec.accountRef}]
                - apiVersion: GROUP/v1
                  kind: Crew
                  name: day
                  bindings: [{from: spec.dayHands, to: spec.hands}]
          """,
          ".registry/resources/lab.crd.yaml",
          """
          apiVersion: apiextensions.k8s.io/v1beta1
          kind: CustomResourceDefinition
          metadata: {name: labs.GROUP, creationTimestamp: null}
          spec:
            group: GROUP
            names: {kind: Lab, plural: labs}
            scope: Cluster
            version: v1
          status: {storedVersions: []}
          """,
          "base/kustomization.yaml",
          """
          resources: [objects.yaml]
          configurations: [config.yaml]
          vars:
            - name: ACCOUNT
              objref: {apiVersion: GROUP/v1, kind: Warehouse, name: store}
              fieldref: {fieldpath: spec.accountRef.name}
          """,
          "base/config.yaml",
          """
          nameReference: [{kind: Warehouse, fieldSpecs: [{kind: Crew, path: spec/storeRef/name}]}]
          varReference: [{kind: Crew, path: spec/accountRef/name}]
          """,
          "base/objects.yaml",
          """
          apiVersion: GROUP/v1
          kind: Warehouse
          metadata: {name: store}
          spec: {accountRef: {name: unset}}
          ---
          apiVersion: GROUP/v1
          kind: Crew
          metadata: {name: day, annotations: {templatestacks.crossplane.io/deletion-priority: "5"}}
          spec: {storeRef: {name: store}, accountRef: {name: $(ACCOUNT)}, hands: 1}
          ---
          apiVersion: GROUP/v1
          kind: Crew
          metadata: {name: night}
          spec: {storeRef: {name: store}, accountRef: {name: $(ACCOUNT)}}
          """);

  @Test
  void aTemplateStackRunsUnchangedFromCreationToDeletion() {
    platform.standIn("Warehouse", "");
    platform.standIn("Crew", "hands: {type: integer, maximum: 9, description: How many work.}");
    platform.push(TEMPLATE_STACK);
    platform.stack("lab", "").awaitReady();

    assertThatThrownBy(() -> platform.instance("t", "dayHands: many"))
        .hasMessageContaining("spec.dayHands");
    assertThatThrownBy(() -> platform.instance("t", "dayHands: 10"))
        .hasMessageContaining("less than or equal to 9");
    LiveObject lab = platform.instance("t", "accountRef: {name: main}, dayHands: 3, suspend: true");
    JsonNode ready = lab.awaitReady();
    assertThat(Platform.childrenOf(ready)).containsExactlyInAnyOrder("t-store", "t-day", "t-night");
    assertThat(LiveObject.condition(ready, "UnboundFields").path("message").asText())
        .contains("spec.suspend");
    LiveObject store = platform.object("Warehouse", "t-store");
    LiveObject day = platform.object("Crew", "t-day");
    LiveObject night = platform.object("Crew", "t-night");
    assertThat(day.get().path("spec"))
        .isEqualTo(Json.yaml("{storeRef: {name: t-store}, accountRef: {name: main}, hands: 3}"));
    assertThat(store.text("/metadata/ownerReferences/0/uid")).isEqualTo(lab.text("/metadata/uid"));

    lab.patch("spec: {accountRef: {name: other}}");
    night.awaitText("/spec/accountRef/name", "other");
    lab.patch("metadata: {labels: {team: red}}");
    store.awaitText("/metadata/labels/team", "red");
    night.delete();
    night.awaitText("/spec/storeRef/name", "t-store");
    day.patch("spec: {hands: 8}");
    day.awaitText("/spec/hands", "3");

    store.patchStatus("conditions: [{type: Ready, status: 'False', message: flooded}]");
    assertThat(lab.awaitFailure("ChildrenNotReady")).contains("Warehouse/t-store", "flooded");
    store.patchStatus("conditions: [{type: Ready, status: 'True'}]");
    lab.awaitReady();

    day.patch("metadata: {finalizers: [example.com/slow]}");
    lab.delete();
    assertThat(lab.awaitFailure("Deleting")).contains("Crew/t-day");
    assertThat(store.exists() && night.exists()).isTrue();
    day.patch("metadata: {finalizers: null}");
    lab.awaitGone();
    assertThat(store.exists() || night.exists() || day.exists()).isFalse();
  }

  @Test
  void twoTeamsClaimsOfOneNameGetTheirOwnChildrenAndSecrets() {
    platform.standIn("Warehouse", "");
    platform.push(
        Platform.lab(
            """
            apiVersion: GROUP/v1
            kind: Warehouse
            metadata: {name: store}
            spec: {writeConnectionSecretToRef: {namespace: NAMESPACE}}
            """,
            """
            engine: {kustomize: {overlays: [{bindings: [{from: metadata.uid, to: spec.writeConnectionSecretToRef.name}]}]}}
            connectionSecrets: [{name: login, child: {kind: Warehouse}}]
            """));
    platform.stack("lab", "").awaitReady();
    LiveObject red = claim("red");
    LiveObject blue = claim("blue");
    assertThat(red.awaitFailure("ChildrenNotReady")).contains("does not exist yet");
    blue.awaitFailure("ChildrenNotReady");
    LiveObject redStore = platform.object("Warehouse", Platform.childrenOf(red.get()).getFirst());
    LiveObject blueStore = platform.object("Warehouse", Platform.childrenOf(blue.get()).getFirst());
    assertThat(redStore).isNotEqualTo(blueStore);

    LiveObject source =
        sandbox.apply(
            "{apiVersion: v1, kind: Secret, metadata: {name: '%s'}, data: {password: b25lLXNlY3JldA==}}"
                .formatted(red.text("/metadata/uid")));
    LiveObject copy = sandbox.kube().object("Secret", red.namespace(), "db-login");
    copy.awaitText("/data/password", "b25lLXNlY3JldA==");
    source.patch("data: {password: dHdvLXNlY3JldA==}");
    copy.awaitText("/data/password", "dHdvLXNlY3JldA==");
    red.awaitReady();
    assertThat(sandbox.kube().list("Secret", blue.namespace())).isEmpty();

    blue.delete();
    blue.awaitGone();
    assertThat(blueStore.exists()).isFalse();
    assertThat(copy.get().at("/metadata/ownerReferences")).hasSize(1);
    red.patch("spec: {stack: {reclaimPolicy: Retain}}");
    red.delete();
    red.awaitGone();
    assertThat(copy.get().at("/metadata/ownerReferences")).isEmpty();
    String retained = redStore.text("/metadata/uid");
    LiveObject again = claim("red");
    redStore.awaitText("/spec/writeConnectionSecretToRef/name", again.text("/metadata/uid"));
    assertThat(redStore.text("/metadata/uid")).isEqualTo(retained);
  }

  @Test
  void childrenThatKubernetesOrphanedBeforeWeirLookedAreKept() {
    sandbox.startOwnWeir();
    platform.push(Platform.lab("{apiVersion: v1, kind: ConfigMap, metadata: {name: kept}}", ""));
    platform.stack("lab", "").awaitReady();
    LiveObject instance = platform.instance("one", "");
    instance.awaitReady();
    LiveObject child = sandbox.object("ConfigMap", "one-kept");

    // What --cascade=orphan leaves once the garbage collector, which this cluster lacks, is done.
    sandbox.weir().kill();
    instance.delete();
    child.patch("metadata: {ownerReferences: null}");
    sandbox.weir().restart();

    instance.awaitGone();
    assertThat(child.exists()).isTrue();
  }

  @Test
  void aCommitRollsOutToEveryInstanceAndItsPruneIsGuarded() {
    String kept = "{apiVersion: v1, kind: ConfigMap, metadata: {name: kept}, data: {v: '%s'}}\n";
    platform.push(
        Platform.lab(
            kept.formatted(1)
                + """
                ---
                {apiVersion: v1, kind: ConfigMap, metadata: {name: dropped}}
                ---
                {apiVersion: v1, kind: ConfigMap, metadata: {name: spared}}
                ---
                apiVersion: v1
                kind: PersistentVolumeClaim
                metadata: {name: data}
                spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
                """,
            ""));
    LiveObject stack = platform.stack("lab", "");
    stack.awaitReady();
    List<LiveObject> labs = List.of(platform.instance("a", ""), platform.instance("b", ""));
    labs.forEach(lab -> lab.awaitFailure("ChildrenNotReady"));
    LiveObject spared = sandbox.object("ConfigMap", "a-spared");
    spared.patch("metadata: {annotations: {stack.weir.dev/prune: disabled}}");

    platform.push(
        Platform.lab(
            kept.formatted(2),
            "engine: {kustomize: {overlays: [{bindings: [{from: spec.v, to: data.v}]}]}}"));
    for (LiveObject lab : labs) {
      lab.awaitCondition("PruneHeld", "True");
      assertThat(sandbox.object("ConfigMap", lab.name() + "-kept").text("/data/v")).isEqualTo("2");
      assertThat(sandbox.object("ConfigMap", lab.name() + "-dropped").exists()).isFalse();
    }
    assertThat(spared.get().at("/metadata/ownerReferences")).isEmpty();
    String command = "approve %s/a --kind Lab.%s".formatted(sandbox.namespace(), platform.group());
    assertThat(LiveObject.condition(labs.getFirst().get(), "PruneHeld").path("message").asText())
        .contains("`weir " + command + "`");
    sandbox.plane().run(List.of(("bin/weir " + command + " --yes").split(" ", -1))).ok();
    labs.getFirst()
        .await("let its volume go", lab -> Platform.childrenOf(lab).equals(List.of("a-kept")));
    assertThat(
            sandbox.object("PersistentVolumeClaim", "b-data").text("/metadata/deletionTimestamp"))
        .isEmpty();

    platform.push(Map.of("objects.yaml", "not: [yaml"));
    assertThat(stack.awaitFailure("BuildFailed")).contains("objects.yaml");
    labs.getLast().patch("spec: {v: '3'}");
    sandbox.object("ConfigMap", "b-kept").awaitText("/data/v", "3");
  }

  @Test
  void anInstanceCannotSeizeWhatIsAnothers() {
    platform.push(
        Platform.lab(
            """
            {apiVersion: v1, kind: ConfigMap, metadata: {name: x-y}}
            ---
            {apiVersion: v1, kind: ConfigMap, metadata: {name: "y"}}
            """,
            ""));
    platform.stack("lab", "").awaitReady();
    LiveObject byHand = sandbox.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: b-y}}");
    platform.instance("a", "").awaitReady();
    LiveObject first = sandbox.object("ConfigMap", "a-x-y");
    List<JsonNode> before = List.of(first.get(), byHand.get());

    List<LiveObject> late = List.of(platform.instance("a-x", ""), platform.instance("b", ""));
    assertThat(late.getFirst().awaitFailure("ReconciliationFailed"))
        .contains("belongs to Lab/" + sandbox.namespace() + "/a,");
    assertThat(late.getLast().awaitFailure("ReconciliationFailed"))
        .contains("b-y", "was not made by");
    late.forEach(LiveObject::delete);
    late.forEach(LiveObject::awaitGone);
    assertThat(List.of(first.get(), byHand.get())).isEqualTo(before);
  }

  private LiveObject claim(String team) {
    String namespace = sandbox.namespace() + "-" + team;
    sandbox.kube().createNamespace(namespace);
    return sandbox
        .kube()
        .apply(namespace, platform.fill("{apiVersion: GROUP/v1, kind: Lab, metadata: {name: db}}"));
  }
}
