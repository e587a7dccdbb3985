package dev.weir.e2e.install;

import static dev.weir.e2e.install.WeirChart.NAMESPACE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Kube;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.PodCluster;
import dev.weir.e2e.harness.Wait;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** The life of an installation: the real helm, the real image, real pods. */
@ResourceLock(PodCluster.LOCK)
class InstallTest {
  private static final String WEIR = "app.kubernetes.io/name=weir";

  @AutoClose private final PodCluster cluster = new PodCluster();
  private final Kube kube = cluster.kube();
  private final GitRepo repo = cluster.git().newRepo("fleet");
  private final LiveObject source = kube.object("GitRepository", NAMESPACE, "flux-system");

  @Test
  void syncsThroughAnUpgradeAndTheLossOfItsLeaderAndLeavesTheWorkloadsRunning() {
    String values = install();
    kube.object("Kustomization", NAMESPACE, "flux-system").awaitReady();
    kube.object("HelmRelease", NAMESPACE, "demo").awaitReady();
    List<String> workloads = readyPods("app in (plain,charted)");
    assertThat(workloads).hasSize(2);
    syncsAndServes("installed");

    String lost = leaderAmong(readyPods(WEIR));
    cluster.kubectl("delete", "pod", lost, "-n", NAMESPACE, "--force").ok();
    syncsAndServes("after the loss");

    List<String> old = readyPods(WEIR);
    WeirChart.upgrade(cluster, values, "--set=replicas=1,logLevel=debug", "--wait");
    Wait.until("the old pods to go", () -> pods(WEIR).size() == 1);
    assertThat(old).doesNotContain(leaderAmong(readyPods(WEIR)));
    syncsAndServes("upgraded");
    theFluxCommandWorks();
    preflightReadsArtifactsThroughTheApiServer();
    FailingPods failing = new FailingPods(cluster);
    HookedRelease.aMigrationGatesARolloutThatIsAwaitedAndTested(cluster);
    failing.aWaitNamesTheCauseLongBeforeItsTimeout();
    failing.eachOwnerNamesItsCause();
    failing.supplyTheSecretWithoutItsKey();
    RealPods pods = new RealPods(cluster);
    pods.aRolloutRestartReplacesThePodsOnce();
    failing.aRolledBackReleaseKeepsTheCauseInItsNewPod();
    // The next check mostly waits, so the commands run meanwhile.
    CompletableFuture<Void> asked =
        CompletableFuture.runAsync(failing::weirWhyNamesEachCause, Thread::startVirtualThread);
    CompletableFuture<Void> promoted =
        CompletableFuture.runAsync(
            new PromotedPods(cluster)::aBadImageStopsInStagingAndItsFixIsPromoted,
            Thread::startVirtualThread);
    pods.aCrashLoopingDeploymentIsNeverReady();
    asked.join();
    promoted.join();
    failing.theMessageFollowsTheCauseAndOtherwiseRests();

    WeirChart.uninstall(cluster);
    Wait.until("Weir's pods to go", () -> pods(WEIR).isEmpty());
    assertThat(readyPods("app in (plain,charted)")).isEqualTo(workloads);
    assertThat(kube.object("HelmRelease", NAMESPACE, "demo").text("/status/history/0/version"))
        .isEqualTo("1");
  }

  private String install() {
    Path archive = Host.folder("image").resolve("image.tar");
    String name = "localhost/weir:e2e";
    Command.run("env", "ARCHIVE=" + archive, "IMAGE=" + name, "PUSH=0", "hack/image").ok();
    String image = cluster.load(archive, name);
    kube.createNamespace(NAMESPACE)
        .patch("metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}");
    repo.commit(Workloads.chart("1.0.0", Workloads.deployment("charted")));
    repo.commit(
        Map.of(
            "apps/plain.yaml", Workloads.deployment("plain"),
            "apps/release.yaml", Workloads.helmRelease("flux-system", "")));
    int colon = image.lastIndexOf(':');
    String values =
        """
        image: {repository: "%s", tag: "%s"}
        replicas: 2
        sync: {url: "%s", path: ./apps, kustomization: {wait: true, targetNamespace: %s}}
        """
            .formatted(
                image.substring(0, colon), image.substring(colon + 1), repo.url(), NAMESPACE);
    assertThat(WeirChart.upgrade(cluster, values, "--wait"))
        .contains("flux get all --namespace flux-system");
    return values;
  }

  private void theFluxCommandWorks() {
    assertThat(flux("check").err())
        .contains("weir-controller: deployment ready", "all checks passed");
    assertThat(flux("version").out()).contains("weir: e2e", "distribution: flux-v2.10");
    assertThat(flux("logs", "--kind=Kustomization").out())
        .contains("Kustomization/flux-system.flux-system", "ConfigMap/flux-system/moment");
  }

  private void preflightReadsArtifactsThroughTheApiServer() {
    Command preflight = cluster.run(List.of(Host.ROOT.resolve("bin/weir").toString(), "preflight"));

    assertThat(preflight.ok()).isEmpty();
    assertThat(preflight.err()).contains("Objects: 4, differences: 0, unchecked: 0");
  }

  /** A new commit is applied, and a pod downloads its artifact through the Service. */
  private void syncsAndServes(String moment) {
    repo.commit("apps/moment.yaml", Workloads.configMap("moment", moment));
    source.requestReconcile();
    kube.object("ConfigMap", NAMESPACE, "moment").awaitText("/data/key", moment);

    URI advertised = URI.create(source.text("/status/artifact/url"));
    assertThat(advertised.getHost()).isEqualTo("source-controller.flux-system.svc.cluster.local.");
    String address = kube.object("Service", NAMESPACE, "source-controller").text("/spec/clusterIP");
    String script = "timeout 5 wget -qO- http://" + address + advertised.getPath() + " | sha256sum";
    String digest = source.text("/status/artifact/digest").replace("sha256:", "");
    Supplier<Command> download =
        () -> cluster.kubectl("exec", "-n", NAMESPACE, "deploy/plain", "--", "sh", "-c", script);
    Wait.until(
        "the Service to lead to the artifact",
        () -> download.get().out().startsWith(digest),
        () -> download.get().toString());
  }

  private String leaderAmong(List<String> pods) {
    Wait.until("one pod to have the label", () -> pods("weir.dev/leader").size() == 1);
    String leader = pods("weir.dev/leader").getFirst().at("/metadata/name").asText();
    assertThat(pods).contains(leader);
    return leader;
  }

  private List<String> readyPods(String selector) {
    return pods(selector).stream()
        .filter(pod -> LiveObject.has(pod, "Ready", "True"))
        .map(pod -> pod.at("/metadata/name").asText())
        .toList();
  }

  private List<JsonNode> pods(String selector) {
    String query = "?labelSelector=" + selector.replace(" ", "+");
    return kube.call("GET", kube.path("Pod", NAMESPACE) + query, "")
        .path("items")
        .valueStream()
        .toList();
  }

  /** A proxy that is not there keeps flux from asking the internet for its latest version. */
  private Command flux(String... arguments) {
    List<String> line =
        new ArrayList<>(
            List.of(
                "env",
                "HTTPS_PROXY=http://127.0.0.1:" + Host.freePort(),
                "NO_PROXY=" + URI.create(kube.url()).getHost(),
                "flux"));
    line.addAll(List.of(arguments));
    Command result = cluster.run(line);
    result.ok();
    return result;
  }
}
