package dev.weir.e2e.deleting;

import static dev.weir.e2e.deleting.Manifests.object;
import static dev.weir.e2e.deleting.Manifests.workload;
import static dev.weir.e2e.deleting.Owner.Kind.HELM_RELEASE;
import static dev.weir.e2e.deleting.Owner.Kind.KUSTOMIZATION;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.deleting.Fixture.Tracked;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Wait;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Updates that the API server refuses because of what the live object has, and the ways out. */
class RefusedUpdateTest {
  private static final String FAILED = "ReconciliationFailed";
  private static final String SIZE = "size: {type: integer}";
  private static final String HTTP = "livenessProbe: {httpGet: {port: 80}}";
  private static final String TCP = "livenessProbe: {tcpSocket: {port: 80}}";

  @AutoClose private final Fixture fixture = new Fixture();

  @ParameterizedTest
  @EnumSource(names = {"KUSTOMIZATION", "HELM_RELEASE"})
  void anObjectFollowsItsCrdThroughANewVersionAndTheLossOfTheOld(Owner.Kind kind) {
    LiveObject definition = fixture.install(queues(version("v1beta1", true, SIZE)));
    Owner app =
        fixture.deploy(
            kind,
            "app",
            queue("v1beta1", "size: 1") + queue("v1beta1", "size: 1").replace("orders", "spare"));
    LiveObject old =
        fixture.sandbox.object(fixture.fill("NAMESPACE.example.com/v1beta1/Queue"), "orders");
    old.patchAs("operator", "metadata: {finalizers: [example.com/queue]}");
    String next = version("v1", true, SIZE + ", policy: {type: string, default: keep}");
    fixture.install(queues(version("v1beta1", false, SIZE), next));
    LiveObject orders = fixture.custom("Queue", "orders");
    awaitServed("v1");
    Tracked same = fixture.track(orders);

    app.change(queue("v1", "size: 2"));
    app.change(queue("v1", "size: 3"));
    assertThat(orders.text("/spec/size")).isEqualTo("3");
    assertThat(fixture.custom("Queue", "spare").exists()).isFalse();

    old.patchAs("operator", "metadata: {labels: {seen: 'yes'}}");
    definition.patchStatus("storedVersions: [v1]");
    fixture.install(queues(next));
    Wait.until("v1beta1 to go", () -> !old.exists());
    app.change(queue("v1", "size: 4"));

    same.assertKept();
    assertThat(orders.text("/spec/size")).isEqualTo("4");
    assertThat(orders.text("/metadata/finalizers/0")).isEqualTo("example.com/queue");
  }

  @Test
  void aFieldChangesItsTypeWithItsCrd() {
    Owner app =
        fixture.deploy(
            KUSTOMIZATION, "app", queues(version("v1", true, SIZE)) + queue("v1", "size: 1"));

    app.change(queues(version("v1", true, "size: {type: string}")) + queue("v1", "size: large"));

    assertThat(fixture.custom("Queue", "orders").text("/spec/size")).isEqualTo("large");
  }

  @Test
  void aCrdThatDropsAStoredVersionSaysWhatToDoAndGoesOnOnceThatIsDone() {
    String next = version("v1", true, SIZE);
    Owner app =
        fixture
            .owner(
                KUSTOMIZATION,
                "app",
                "healthChecks: [{apiVersion: NAMESPACE.example.com/v1beta1, kind: Queue, name: orders, namespace: NAMESPACE}]")
            .deploy(queues(version("v1beta1", true, SIZE)) + queue("v1beta1", "size: 1"));
    app.change(queues(version("v1beta1", false, SIZE), next) + queue("v1", "size: 1"));

    app.stage(queues(next) + queue("v1", "size: 2"));
    fixture.push();
    assertThat(app.live().awaitFailure(FAILED))
        .contains("kubectl replace", "\"storedVersions\":[\"v1\"]");

    fixture.custom("Queue", "orders").patch("metadata: {labels: {stored: anew}}");
    fixture.trackCrd("Queue").live().patchStatus("storedVersions: [v1]");
    app.awaitApplied();
  }

  @ParameterizedTest
  @CsvSource({
    "KUSTOMIZATION, {}",
    "HELM_RELEASE, {}",
    "HELM_RELEASE, install: {serverSideApply: false}"
  })
  void onlyTheFieldsThatMakeAChangeInvalidAreRemoved(Owner.Kind kind, String spec) {
    String service = object("v1", "Service", "web", "spec: {type: %s, ports: [{port: 80}]}");
    Owner app =
        fixture
            .owner(kind, "app", spec)
            .deploy(
                web(HTTP, "configMap: {name: a}")
                    + service.formatted("LoadBalancer")
                    + workload("StatefulSet", "db", ""));
    LiveObject web = fixture.sandbox.object("Deployment", "web");
    fixture
        .sandbox
        .kubectl(
            "patch",
            "deployment/web",
            "--field-manager=tuner",
            "-p",
            """
            {spec: {template: {spec: {volumes: [{name: v, configMap: {optional: true}}], containers: [{name: main,
              livenessProbe: {timeoutSeconds: 9, httpGet: {path: /up}}, env: [{name: MODE, value: day}, {name: OWN, value: x}]}]}}}}
            """
                .transform(Json::yaml)
                .toString())
        .ok();
    fixture
        .sandbox
        .object("Service", "web")
        .patchAs(
            "tuner",
            "spec: {loadBalancerSourceRanges: [10.0.0.0/8], publishNotReadyAddresses: true}");
    long generation = web.get().at("/metadata/generation").asLong();

    app.change(
        web(
                TCP + ", env: [{name: MODE, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]",
                "emptyDir: {}")
            + service.formatted("ClusterIP")
            + workload("StatefulSet", "db", "updateStrategy: {type: OnDelete}"));

    JsonNode container = web.get().at("/spec/template/spec/containers/0");
    assertThat(container.at("/livenessProbe/tcpSocket/port").asInt()).isEqualTo(80);
    assertThat(container.at("/livenessProbe/timeoutSeconds").asInt()).isEqualTo(9);
    assertThat(container.path("env").findValuesAsText("name"))
        .containsExactlyInAnyOrder("MODE", "OWN");
    assertThat(web.get().at("/metadata/generation").asLong())
        .as("one rollout")
        .isEqualTo(generation + 1);
    assertThat(fixture.sandbox.object("Service", "web").text("/spec/publishNotReadyAddresses"))
        .isEqualTo("true");
    app.live().awaitEvent("livenessProbe.httpGet (set by");
    app.live().awaitEvent("spec.loadBalancerSourceRanges (set by tuner)");
  }

  @Test
  void aCrdDropsItsConversionWebhookAlthoughAnotherManagerHasAddedToIt() {
    String plain = queues(version("v1", true, SIZE));
    String webhook =
        "conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: convert, namespace: NAMESPACE}}}}, scope:";
    Owner app = fixture.deploy(KUSTOMIZATION, "app", plain.replace("scope:", webhook));
    Tracked definition = fixture.trackCrd("Queue");
    definition
        .live()
        .patchAs(
            "injector",
            "spec: {conversion: {webhook: {clientConfig: {service: {path: /convert}}}}}");

    app.change(plain);

    assertThat(definition.live().text("/spec/conversion/strategy")).isEqualTo("None");
  }

  @Test
  void aReleaseUndoesDriftThatHasSwitchedAProbesHandler() {
    fixture
        .owner(HELM_RELEASE, "app", "driftDetection: {mode: enabled}")
        .deploy(web(HTTP, "emptyDir: {}"));
    LiveObject web = fixture.sandbox.object("Deployment", "web");

    fixture
        .sandbox
        .kubectl(
            "patch",
            "deployment/web",
            "--field-manager=tuner",
            "-p",
            Json.yaml(
                    "spec: {template: {spec: {containers: [{name: main, livenessProbe: {httpGet: null, tcpSocket: {port: 81}}}]}}}")
                .toString())
        .ok();

    web.awaitText("/spec/template/spec/containers/0/livenessProbe/httpGet/port", "80");
  }

  @Test
  void anInjectedMountIsNamedAndNotRemoved() {
    Owner app =
        fixture.owner(KUSTOMIZATION, "app", "force: true").deploy(web(HTTP, "emptyDir: {}"));
    Tracked web = fixture.track("Deployment", "web");
    fixture
        .sandbox
        .kubectl(
            "patch",
            "deployment/web",
            "--field-manager=injector",
            "-p",
            Json.yaml(
                    "spec: {template: {spec: {containers: [{name: main, volumeMounts: [{name: v, mountPath: /v}]}]}}}")
                .toString())
        .ok();

    app.stage(workload("Deployment", "web", ""));
    fixture.push();

    assertThat(app.live().awaitFailure(FAILED))
        .contains("volumeMounts (set by injector)", "remove that");
    web.assertKept();
  }

  @Test
  void forceRecreatesForATransitionRuleOnlyIfTheNewObjectIsValid() {
    fixture.install(
        queues(
            version(
                "v1",
                true,
                """
                zone: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: pick once}]},
                 size: {type: integer, x-kubernetes-validations: [{rule: self < 10, message: too large}]}\
                """)));
    Owner app =
        fixture
            .owner(KUSTOMIZATION, "app", "force: true")
            .deploy(queue("v1", "zone: north, size: 1"));
    Tracked old = fixture.track(fixture.custom("Queue", "orders"));

    app.stage(queue("v1", "zone: south, size: 11"));
    fixture.push();
    assertThat(app.live().awaitFailure(FAILED)).contains("too large");
    old.assertKept();

    app.change(queue("v1", "zone: south, size: 1"));
    assertThat(old.live().text("/spec/zone")).isEqualTo("south");
  }

  @ParameterizedTest
  @CsvSource({
    "KUSTOMIZATION, {}",
    "HELM_RELEASE, {}",
    "HELM_RELEASE, upgrade: {remediation: {remediateLastFailure: true}}"
  })
  void anObjectThatIsDeletedToGetPastAnImmutableFieldReturns(Owner.Kind kind, String spec) {
    String web = workload("Deployment", "web", "");
    Owner app = fixture.owner(kind, "app", spec).deploy(web);
    app.stage(web.replace("app: shop", "app: front"));
    fixture.push();
    app.live().awaitEvent("only a new object can have this change");
    app.live().awaitCondition(kind == HELM_RELEASE ? "Stalled" : "Reconciling", "True");

    fixture.sandbox.object("Deployment", "web").delete();

    fixture
        .sandbox
        .object("Deployment", "web")
        .awaitText("/spec/selector/matchLabels/app", "front");
  }

  @ParameterizedTest
  @EnumSource(names = {"KUSTOMIZATION", "HELM_RELEASE"})
  void aListThatWasSavedFromKubectlIsApplied(Owner.Kind kind) {
    LiveObject map = fixture.apply(object("v1", "ConfigMap", "saved", "data: {mode: day}"));
    LiveObject job =
        fixture.apply(
            object(
                "batch/v1",
                "Job",
                "saved",
                "spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: migrate}]}}}"));
    String saved =
        fixture
            .sandbox
            .kubectl("get", "configmap/saved", "job/saved", "-o", "yaml", "--show-managed-fields")
            .ok();
    map.patch("data: {mode: dusk}");
    job.delete();

    fixture.deploy(kind, "app", "---\n" + saved.replace("mode: day", "mode: night"));

    assertThat(map.text("/data/mode")).isEqualTo("night");
    assertThat(job.exists()).isTrue();
  }

  @Test
  void thePreviewShowsWhatTheControllerThenDoes() {
    int port = WriteOrderTest.freeNodePort();
    Owner root = fixture.owner(KUSTOMIZATION, "root", "{}");
    root.deploy(root.manifest() + web(HTTP, "emptyDir: {}") + WriteOrderTest.service("old", port));
    fixture
        .sandbox
        .kubectl(
            "patch",
            "deployment/web",
            "--field-manager=tuner",
            "-p",
            Json.yaml(
                    "spec: {template: {spec: {containers: [{name: main, livenessProbe: {httpGet: {path: /up}}}]}}}")
                .toString())
        .ok();
    root.stage(root.manifest() + web(TCP, "emptyDir: {}") + WriteOrderTest.service("new", port));
    fixture.commit();
    Path checkout = Host.folder("checkout");
    Command.run(
            "git",
            "clone",
            "--quiet",
            fixture.sandbox.repo().folder().toString(),
            checkout.toString())
        .ok();

    Command diff =
        fixture.weir(
            "diff",
            checkout.resolve(root.folder()).toString(),
            "--live",
            "--cache-dir=" + Host.folder("cache"));

    assertThat(diff.out())
        .as("%s", diff)
        .contains("tcpSocket", "(set by tuner)", "/old has made way")
        .doesNotContain("fails the dry run");
    fixture.sandbox.object("GitRepository", "repo").requestReconcile();
    root.awaitApplied();
  }

  private void awaitServed(String version) {
    String path = fixture.fill("/apis/NAMESPACE.example.com/" + version);
    Wait.until(
        path + " to be served",
        () -> fixture.sandbox.kube().send("GET", path, "application/json", "").statusCode() == 200);
  }

  private static String web(String container, String volume) {
    return workload("Deployment", "web", "")
        .replace(
            "containers: [{",
            "volumes: [{name: v, %s}], containers: [{%s, ".formatted(volume, container));
  }

  private static String queue(String version, String spec) {
    return object("NAMESPACE.example.com/" + version, "Queue", "orders", "spec: {" + spec + "}");
  }

  private static String queues(String... versions) {
    return """
    ---
    {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
     metadata: {name: queues.NAMESPACE.example.com},
     spec: {group: NAMESPACE.example.com, scope: Namespaced, names: {kind: Queue, plural: queues}, versions: [%s]}}
    """
        .formatted(String.join(", ", versions));
  }

  private static String version(String name, boolean isStored, String fields) {
    return """
    {name: %s, served: true, storage: %s, schema: {openAPIV3Schema:
      {type: object, properties: {spec: {type: object, properties: {%s}}}}}}\
    """
        .formatted(name, isStored, fields);
  }
}
