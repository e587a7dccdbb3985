package dev.weir.e2e.helmrelease;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.ApiRequest;
import dev.weir.e2e.harness.LiveObject;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The requests that an action does without, and the cases in which it must send them. */
class SparedRequestsTest {
  @AutoClose private final Shop shop = new Shop();

  @Test
  void createsANewObjectByOneApplyWithFluxsFieldManager() {
    shop.ready("install: {disableWait: true}");

    assertThat(shop.sandbox.requests())
        .filteredOn(request -> request.resource().equals("configmaps"))
        .filteredOn(request -> request.name().equals("till"))
        .extracting(ApiRequest::verb)
        .containsExactly("patch");
    assertThat(shop.object("ConfigMap", "till").get().at("/metadata/managedFields"))
        .extracting(
            entry -> entry.path("manager").asText() + " " + entry.path("operation").asText())
        .containsExactly("helm-controller Apply");
  }

  @Test
  void stillMarksAnObjectThatWasThereAsAdopted() {
    LiveObject older = shop.sandbox.apply(Shop.configMap("till", ""));

    shop.ready("");

    assertThat(shop.colour()).isEqualTo("red");
    assertThat(older.text("/metadata/annotations/weir.dev~1adopted")).isEqualTo("true");
  }

  /** The API server has code of its own around the storage of each of these kinds. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{apiVersion: v1, kind: Service, metadata: {name: old}, spec: {ports: [{port: 80}]}}",
        "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: old}}",
        "{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: old}}"
      })
  void aCleanUpLeavesAnObjectThatWasThere(String manifest) {
    LiveObject older = shop.sandbox.apply(manifest);
    String uid = older.text("/metadata/uid");
    shop.ready("");

    Shop.awaitStalled(
        shop.release(
            "upgrade: {cleanupOnFail: true, timeout: 1s}\nvalues: {objects: [%s, %s]}"
                .formatted(manifest, Shop.deployment("never-ready"))),
        "RetriesExceeded");

    shop.object("Deployment", "web").awaitGone();
    assertThat(older.text("/metadata/uid")).isEqualTo(uid);
    assertThat(older.text("/metadata/annotations/weir.dev~1adopted")).isEqualTo("true");
  }

  @Test
  void aHelmChartIsBornWithItsFinalizerAndKeepsItWhenItsLabelsChange() {
    shop.ready("");
    LiveObject chart = shop.object("HelmChart", shop.namespace() + "-till");
    assertThat(shop.sandbox.requests())
        .filteredOn(request -> request.resource().equals("helmcharts") && request.isWrite())
        .allMatch(request -> request.uri().contains("fieldManager=helm-controller"))
        .isNotEmpty();

    shop.ready(
        "chart: {metadata: {labels: {team: a}}, spec: {chart: ./till, sourceRef: {kind: GitRepository, name: repo}}}");

    assertThat(chart.awaitText("/metadata/labels/team", "a").at("/metadata/finalizers"))
        .extracting(JsonNode::asText)
        .containsExactly("finalizers.fluxcd.io");
  }

  @ParameterizedTest
  @ValueSource(strings = {"crds", "templates"})
  void anUpgradeAppliesACrdOnlyIfItOrItsManifestHasChangedOrItIsForced(String folder) {
    LiveObject crd = pushCrd(folder, "1.0.0", "nt");
    String policy = "upgrade: {crds: CreateReplace}\n";
    shop.ready(policy);

    LiveObject release = shop.ready(policy + "values: {data: {colour: green}}");
    assertThat(appliesOf(crd)).isEqualTo(1);

    Shop.ask(release, "forceAt");
    assertThat(appliesOf(crd)).isEqualTo(2);

    crd.patch("spec: {names: {shortNames: [edited]}}");
    shop.ready(policy + "values: {data: {colour: blue}}");
    assertThat(crd.text("/spec/names/shortNames/0")).isEqualTo("nt");

    pushCrd(folder, "1.0.1", "nts");
    crd.awaitText("/spec/names/shortNames/0", "nts");
  }

  @Test
  void releasesThatShareAListEachSeeTheirOwnHistory() {
    List<String> names = IntStream.range(0, 8).mapToObj(number -> "till" + number).toList();
    shop.ready("");
    for (String colour : List.of("green", "blue")) {
      names.stream()
          .map(name -> shop.release(name, "values: {data: {colour: %s}}".formatted(colour)))
          .toList()
          .forEach(Shop::awaitDone);
    }

    assertThat(names)
        .allSatisfy(name ->
            assertThat(Shop.historyOf(shop.object("HelmRelease", name).get()))
                .containsExactly("2 deployed upgrade", "1 superseded install"));
  }

  @Test
  void aNameThatWouldNarrowASharedSelectorIsNeverPutIntoOne() {
    shop.release("releaseName: 'a),b in (c'").awaitCondition("Ready", "False");

    assertThat(shop.sandbox.requests())
        .filteredOn(
            request -> request.resource().equals("secrets") && request.verb().equals("list"))
        .extracting(request -> URLDecoder.decode(request.uri(), UTF_8))
        .isNotEmpty()
        .noneMatch(uri -> uri.contains("name in"));
  }

  private LiveObject pushCrd(String folder, String version, String shortName) {
    String group = shop.namespace() + ".example.com";
    Map<String, String> files = new HashMap<>(Shop.chart("till", version));
    files.put(
        folder + "/note.yaml",
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: notes.%1$s}
        spec:
          group: %1$s
          scope: Namespaced
          names: {kind: Note, plural: notes, shortNames: [%2$s]}
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
        """
            .formatted(group, shortName));
    shop.pushChart(files);
    return shop.sandbox.kube().object("CustomResourceDefinition", "", "notes." + group);
  }

  private long appliesOf(LiveObject crd) {
    return shop.sandbox.weir().requests().stream()
        .filter(request -> request.isWrite() && request.name().equals(crd.name()))
        .count();
  }
}
