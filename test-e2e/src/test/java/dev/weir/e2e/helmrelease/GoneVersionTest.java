package dev.weir.e2e.helmrelease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Wait;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A stored release names an API version or a kind that the cluster no longer serves. */
class GoneVersionTest {
  private static final String ROLLS_BACK = "upgrade: {remediation: {remediateLastFailure: true}}";

  @AutoClose private final Shop shop = new Shop();
  private final String group = shop.namespace() + ".example.com";

  @Test
  void driftIsHealedAndTheReleaseIsUpgradedAndUninstalledAtTheNewVersion() {
    serve("v1", "v2");
    String hook =
        "{apiVersion: %s/v1, kind: Widget, metadata: {name: bye, annotations: {helm.sh/hook: pre-delete}}}"
            .formatted(group);
    String spec = "{driftDetection: {mode: enabled}, values: {objects: {a: %s, b: %s}}}";
    LiveObject release = shop.ready(spec.formatted(widget("v1", 1), hook));
    retireV1();

    widget().delete();
    assertThat(Shop.reasonOf(release.reconcile(), "Ready")).isEqualTo("InstallSucceeded");
    widget().awaitText("/spec/size", "1");

    shop.ready(spec.formatted(widget("v2", 2), hook));
    assertThat(widget().text("/spec/size")).isEqualTo("2");

    release.delete();
    release.awaitGone();
    assertThat(widget().exists()).isFalse();
    assertThat(shop.object(group + "/v2/Widget", "bye").exists()).isTrue();
  }

  @Test
  void aRollbackWritesTheOldObjectAtTheNewVersion() {
    serve("v1", "v2");
    shop.ready("values: {objects: {a: %s}}".formatted(widget("v1", 1)));
    String uid = widget().text("/metadata/uid");
    retireV1();

    failUpgrade("a: " + widget("v2", 2)).awaitFailure("RollbackSucceeded");

    assertThat(widget().text("/spec/size")).isEqualTo("1");
    assertThat(widget().text("/metadata/uid")).isEqualTo(uid);
  }

  @Test
  void aRollbackLeavesACrdThatHasGainedAStoredVersion() {
    shop.ready("values: {objects: {a: %s}}".formatted(crd("v1")));

    LiveObject release = failUpgrade("a: " + crd("v1", "v2"));

    release.awaitFailure("RollbackSucceeded");
    release.awaitEvent("it has since stored objects as v2");
    assertThat(shop.colour()).isEqualTo("red");
  }

  @Test
  void aKindThatIsGoneStopsNeitherTheRepairOfOthersNorTheUninstall() {
    LiveObject crd = serve("v1");
    LiveObject release =
        shop.ready(
            "{driftDetection: {mode: enabled}, values: {objects: {a: %s}}}"
                .formatted(widget("v1", 1)));
    crd.delete();
    awaitUnserved();

    shop.object("ConfigMap", "till").delete();
    release.requestReconcile();

    assertThat(Shop.messageOf(release.awaitCondition("APINotServed", "True"), "APINotServed"))
        .contains("Widget", group + "/v1");
    shop.object("ConfigMap", "till").awaitExists();
    release.awaitReady();
    release.delete();
    release.awaitGone();
  }

  /** A post-upgrade hook that the server refuses fails it after its objects are written. */
  private LiveObject failUpgrade(String objects) {
    return shop.release(
        "{%s, values: {data: {colour: blue}, objects: {%s, z: %s}}}"
            .formatted(
                ROLLS_BACK, objects, Shop.configMap("Bad_Name", "helm.sh/hook: post-upgrade")));
  }

  private LiveObject serve(String... versions) {
    LiveObject crd = shop.sandbox.apply(crd(versions));
    Stream.of(versions)
        .forEach(version -> shop.sandbox.kube().path(group + "/" + version + "/Widget", ""));
    return crd;
  }

  private void retireV1() {
    shop.sandbox.apply(
        crd("v1", "v2").replace("name: v1, served: true", "name: v1, served: false"));
    awaitUnserved();
  }

  private void awaitUnserved() {
    String version = "/apis/" + group + "/v1";
    Wait.until(
        "v1 to be gone",
        () ->
            Stream.of(version, version + "/widgets")
                .allMatch(path ->
                    shop.sandbox.kube().send("GET", path, "application/json", "").statusCode()
                        == 404));
  }

  /** The last version is the stored one. */
  private String crd(String... versions) {
    String listed =
        Stream.of(versions)
            .map(version ->
                "{name: %s, served: true, storage: %s, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}"
                    .formatted(version, version.equals(versions[versions.length - 1])))
            .collect(Collectors.joining(", "));
    return "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.%1$s}, spec: {group: %1$s, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [%2$s]}}"
        .formatted(group, listed);
  }

  private String widget(String version, int size) {
    return "{apiVersion: %s/%s, kind: Widget, metadata: {name: w}, spec: {size: %d}}"
        .formatted(group, version, size);
  }

  private LiveObject widget() {
    return shop.object(group + "/v2/Widget", "w");
  }
}
