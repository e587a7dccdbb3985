package dev.weir.e2e.install;

import static dev.weir.e2e.install.WeirChart.NAMESPACE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.GitServer;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Kube;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The chart on a cluster that has Flux's CRDs or none, which takes a cluster of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Execution(ExecutionMode.SAME_THREAD)
class BootstrapTest {
  private static final String CRD = "CustomResourceDefinition";
  private static final String BUCKETS = "buckets.source.toolkit.fluxcd.io";

  @AutoClose private final ControlPlane plane = new ControlPlane();
  @AutoClose private final GitServer git = new GitServer();
  private final Kube kube = plane.kube();
  private final GitRepo repo = git.newRepo("fleet");
  private final LiveObject sync = kube.object("Kustomization", NAMESPACE, "flux-system");

  @BeforeEach
  void clear() {
    kubectl(
        "delete",
        "crd,validatingadmissionpolicies,validatingadmissionpolicybindings,services,deployments",
        "--all");
  }

  /**
   * The chart takes the names of Flux's Services. It goes first, since the other leaves finalizers
   * behind.
   */
  @Test
  @Order(1)
  void noStepOfATakeoverOrAHandBackRemovesFluxsDefinitions() {
    Path flux = Host.folder("flux").resolve("gotk-components.yaml");
    Host.write(flux, Command.run("flux", "install", "--export").ok());
    kubectl("apply", "--server-side", "--field-manager=kustomize-controller", "-f=" + flux);
    List<String> definitions = standingDefinitions();
    String beside =
        "services: {artifacts: weir-artifacts, events: weir-events, receiver: weir-receiver}";

    refusesToRedirectFluxsSync();

    WeirChart.upgrade(plane, beside, "--set=crds.flux=false");
    kubectl(
        "delete", "service", "source-controller", "notification-controller", "webhook-receiver");
    WeirChart.upgrade(plane, "crds: {flux: true}", "--take-ownership", "--force-conflicts");
    assertThat(kube.object(CRD, "", BUCKETS).text("/metadata/labels/app.kubernetes.io~1managed-by"))
        .isEqualTo("Helm");
    plane.run(List.of("helm", "rollback", "weir", "1", "--namespace=" + NAMESPACE)).ok();
    WeirChart.uninstall(plane);
    kubectl("apply", "--server-side", "--force-conflicts", "-f=" + flux);

    assertThat(definitions).isNotEmpty().isSubsetOf(standingDefinitions());
    assertThat(kube.object("Service", NAMESPACE, "source-controller").text("/spec/selector/app"))
        .isEqualTo("source-controller");
  }

  @Test
  @Order(2)
  void oneCommandGoesFromNothingToASyncThatNoUpgradeOrUninstallRemoves() {
    String values = "singleNamespace: true\nsync: {url: '%s'}".formatted(repo.url());

    // As RKE2 does it: with Helm 3, which does not wait for the CRDs.
    List<String> install = WeirChart.helm("install", values);
    install.set(0, Host.ROOT.resolve(".tools/helm3/bin/helm").toString());
    withHook(install).ok();
    String uid = sync.text("/metadata/uid");
    // Flux installs this one only on request, and Weir must start without it.
    kubectl("delete", "crd", "artifactgenerators.source.extensions.fluxcd.io");
    syncsWithRightsInItsNamespaceAlone();

    LiveObject crd = kube.object(CRD, "", BUCKETS);
    crd.patch("spec: {names: {categories: null}}");
    sync.patch(
        "metadata: {labels: {%1$s/name: root, %1$s/namespace: a}}"
            .formatted("kustomize.toolkit.fluxcd.io"));
    List<String> upgrade =
        WeirChart.helm(
            "upgrade",
            values,
            "--set=sync.interval=5m,sync.path=./other",
            "--server-side=true",
            "--force-conflicts");
    assertThat(withHook(upgrade).ok()).contains("is left to Kustomization/a/root");
    assertThat(crd.get().at("/spec/names/categories")).isNotEmpty();
    assertThat(kube.object("GitRepository", NAMESPACE, "flux-system").text("/spec/interval"))
        .isEqualTo("5m");
    assertThat(sync.text("/spec/path")).isEqualTo("./");

    WeirChart.uninstall(plane);
    assertThat(kube.list("Deployment", NAMESPACE)).isEmpty();
    assertThat(sync.text("/metadata/uid")).isEqualTo(uid);
    assertThat(sync.text("/metadata/deletionTimestamp")).isEmpty();
    assertThat(sync.text("/spec/deletionPolicy")).isEqualTo("Orphan");
    assertThat(crd.text("/metadata/deletionTimestamp")).isEmpty();
  }

  private void refusesToRedirectFluxsSync() {
    kube.apply(
        NAMESPACE,
        "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: flux-system}, spec: {interval: 1h, prune: true, sourceRef: {kind: GitRepository, name: fleet}}}");
    var chart = WeirChart.render("{sync: {url: '%s'}, crds: {flux: false}}".formatted(repo.url()));

    Command hook = runHook(WeirChart.find(chart, "Pod", "weir-first-sync"));

    assertThat(hook.exit()).isEqualTo(2);
    assertThat(hook.err()).contains("was not made by this chart");
    assertThat(kube.list("GitRepository", NAMESPACE)).isEmpty();
  }

  /** Runs helm, and stands in for the node that would run the hook's pod. */
  private Command withHook(List<String> helm) {
    var result = CompletableFuture.supplyAsync(() -> plane.run(helm), Thread::startVirtualThread);
    LiveObject pod = kube.object("Pod", NAMESPACE, "weir-first-sync");
    Wait.until("the hook", () -> pod.exists() || result.isDone());
    if (result.isDone()) {
      throw new AssertionError("no hook was run: " + result.join());
    }
    Command hook = runHook(pod.get());
    pod.patchStatus("phase: Succeeded");
    result.join().ok();
    pod.awaitGone();
    return hook;
  }

  private Command runHook(JsonNode pod) {
    List<String> line = new ArrayList<>(List.of(Host.ROOT.resolve("bin/weir").toString()));
    line.addAll(WeirChart.arguments(pod.at("/spec/containers/0")));
    return plane.run(line);
  }

  private List<String> standingDefinitions() {
    return kube.list(CRD, "").stream()
        .filter(crd -> crd.at("/metadata/deletionTimestamp").isMissingNode())
        .map(crd -> crd.at("/metadata/uid").asText())
        .toList();
  }

  private String kubectl(String... arguments) {
    return plane
        .run(Stream.concat(Stream.of("kubectl", "-n", NAMESPACE), Stream.of(arguments)).toList())
        .ok();
  }

  /** With no node here, the command runs beside the cluster, as the chart's service account. */
  private void syncsWithRightsInItsNamespaceAlone() {
    repo.commit(
        "a.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: flux-system}}");
    String token = kubectl("create", "token", "weir").strip();
    Path kubeconfig = plane.kubeconfigFor(token);
    List<String> flags =
        WeirChart.arguments(
                kube.object("Deployment", NAMESPACE, "weir-controller")
                    .get()
                    .at("/spec/template/spec/containers/0"))
            .stream()
            .filter(flag -> flag.matches("--(watch|enable)-.*"))
            .toList();

    try (var weir = new WeirProcess(plane, Map.of("KUBECONFIG", kubeconfig.toString()), flags)) {
      weir.awaitReady();
      sync.awaitReady();
      kube.object("ConfigMap", NAMESPACE, "a").delete();
      kube.object("ConfigMap", NAMESPACE, "a").awaitExists();
      assertThat(weir.log()).doesNotContainIgnoringCase("forbidden");

      repo.commit(
          Map.of(
              "b.yaml",
              "{apiVersion: v1, kind: Secret, metadata: {name: b, namespace: flux-system}}"),
          "a.yaml");
      kube.object("GitRepository", NAMESPACE, "flux-system").reconcile();
      kube.object("ConfigMap", NAMESPACE, "a").awaitGone();

      repo.commit(
          "c.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: default}}");
      kube.object("GitRepository", NAMESPACE, "flux-system").reconcile();
      assertThat(sync.awaitFailure("ReconciliationFailed")).contains("forbidden");
    }
  }
}
