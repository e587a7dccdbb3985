package dev.weir.e2e.demo;

import static dev.weir.e2e.harness.Host.io;

import dev.weir.e2e.harness.Charts;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.GitServer;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Site;
import dev.weir.e2e.harness.WeirProcess;
import dev.weir.e2e.harness.WeirUi;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Shows a sync, a commit, a repair, Helm releases and a bad change, with config/samples in Git. */
public final class Demo {
  static final Path SAMPLES = Host.ROOT.resolve("config/samples");

  final ControlPlane plane;
  final WeirProcess weir;
  private final GitRepo repo;
  private final PrintStream out;

  private Demo(ControlPlane plane, WeirProcess weir, GitRepo repo, PrintStream out) {
    this.plane = plane;
    this.weir = weir;
    this.repo = repo;
    this.out = out;
  }

  public static void main(String[] arguments) {
    if (List.of(arguments).contains("--keep")) {
      run(System.out, Demo::stayUp);
    } else {
      run(System.out, _ -> {});
      System.out.println(
          "\nDone. `make demo KEEP=1` leaves it all running, with the console, for you to explore.");
    }
  }

  /** Hands over the demo before its cluster stops. */
  static void run(PrintStream out, Consumer<Demo> atTheEnd) {
    out.println("== Starting etcd, kube-apiserver, a Git server, a Helm repository and Weir");
    try (ControlPlane plane = new ControlPlane();
        GitServer git = new GitServer();
        Site charts = new Site(Site.serving(packagedCharts()));
        WeirProcess weir =
            WeirProcess.start(
                plane,
                "--mirror=https://charts.example.com=" + charts.url(),
                "--health-settle-time=0s");
        Kubelet _ = new Kubelet(plane.kube())) {
      Demo demo = new Demo(plane, weir, git.newRepo("samples"), out);
      demo.sync();
      demo.commit();
      demo.repair();
      demo.install();
      demo.upgrade();
      demo.badChange();
      atTheEnd.accept(demo);
    }
  }

  /** Leaves something failing and something held, for the console to show. */
  void stageIncident() {
    heading("Adding a shop, a release that fails and a change that waits for approval");
    out.println("No container runs here: the demo writes the status of each pod.");
    new Incident(plane, repo).stage();
  }

  private void sync() {
    heading("Syncing config/samples from " + repo.url());
    repo.commitBy("Platform Team <platform@example.com>");
    repo.describeAs("Set up staging and production");
    String revision = repo.commitFolder(SAMPLES);
    String bootstrap =
        read("bootstrap/sync.yaml").replace("https://git.example.com/samples.git", repo.url());
    plane.kube().apply("", bootstrap);
    awaitApplied(revision);
    show("flux", "get", "kustomizations");
    show("flux", "tree", "kustomization", "cluster");
  }

  private void commit() {
    heading("Committing a new image tag for staging; the GitRepository is polled every 5s");
    String file = "environments/staging/kustomization.yaml";
    repo.describeAs("Try nginx 1.29.0 in staging");
    String revision = repo.commit(file, read(file).replace("newTag: 1.28.0", "newTag: 1.29.0"));
    plane
        .kube()
        .object("Deployment", "staging", "web")
        .awaitText("/spec/template/spec/containers/0/image", "nginx:1.29.0");
    awaitApplied(revision);
    show(
        "kubectl",
        "get",
        "deployments",
        "--all-namespaces",
        "--output=custom-columns=NAMESPACE:.metadata.namespace,NAME:.metadata.name,IMAGE:..image");
  }

  private void repair() {
    heading("Deleting a Service; its Kustomization's interval is an hour");
    LiveObject service = plane.kube().object("Service", "production", "web");
    String uid = service.text("/metadata/uid");
    long start = System.nanoTime();
    service.delete();
    service.await("come back", live -> !live.at("/metadata/uid").asText().equals(uid));
    out.printf(
        "%s was back within %d ms.%n",
        service, Duration.ofNanos(System.nanoTime() - start).toMillis());
    show("kubectl", "get", "services", "--namespace=production");
  }

  private void install() {
    heading("Installing a HelmRelease whose chart renders three more, each depending on the last");
    plane.kube().apply("", read("platform/sync.yaml"));
    release("platform").awaitReady();
    show("flux", "tree", "kustomization", "platform");
  }

  private void upgrade() {
    heading("Committing a value to its ConfigMap; only the parent and one child are upgraded");
    String file = "platform/cluster/values.yaml";
    repo.describeAs("Give the scheduler eight workers");
    repo.commit(file, read(file).replace("workers: 2", "workers: 8"));
    fetch(plane);
    for (String name : List.of("platform-scheduler", "platform")) {
      release(name).awaitText("/status/history/1/status", "superseded");
      release(name).awaitReady();
    }
    show("flux", "get", "helmreleases");
    show("helm", "get", "values", "scheduler");
  }

  /** With no node here, it has to be a mistake that shows before a pod is scheduled. */
  private void badChange() {
    heading(
        "Committing a mistake that the API server accepts: a priority class that does not exist");
    plane.startControllers("deployment", "replicaset");
    String file = "environments/staging/kustomization.yaml";
    String good = read(file).replace("newTag: 1.28.0", "newTag: 1.29.0");
    String patch =
        """
        patches:
          - target: {kind: Deployment}
            patch: "[{op: add, path: /spec/template/spec/priorityClassName, value: urgnet}]"
        """;
    repo.describeAs("Raise the priority of web in staging");
    repo.commit(file, good + patch);
    fetch(plane);
    awaitApplied(repo.revision());
    plane
        .kube()
        .object("Deployment", "staging", "web")
        .await("miss its pod", live -> live.findValuesAsText("type").contains("ReplicaFailure"));
    out.println("\n$ weir why kustomization/staging");
    Command why =
        plane.run(
            List.of(Host.ROOT.resolve("bin/weir").toString(), "why", "kustomization/staging"));
    out.println((why.out() + why.err()).stripTrailing());
    repo.describeAs("Revert \"Raise the priority of web in staging\"");
    repo.commit(file, good);
    fetch(plane);
    awaitApplied(repo.revision());
    out.println("\nThe change is reverted.");
  }

  /** Spares the wait for the next poll. */
  static void fetch(ControlPlane plane) {
    plane.kube().object("GitRepository", "flux-system", "samples").requestReconcile();
  }

  private LiveObject release(String name) {
    return plane.kube().object("HelmRelease", "flux-system", name);
  }

  private static Path packagedCharts() {
    Path folder = Host.folder("charts");
    for (String chart : List.of("platform", "namespace", "component")) {
      Charts.pack(SAMPLES.resolve("platform/charts").resolve(chart), folder);
    }
    Charts.helm("repo", "index", folder.toString()).ok();
    return folder;
  }

  private void stayUp() {
    stageIncident();
    try (WeirUi ui = new WeirUi(plane.kubeconfig())) {
      heading("Running until you press Ctrl-C. In another shell:");
      out.println("export KUBECONFIG=" + plane.kubeconfig());
      out.println("export PATH=" + Host.ROOT.resolve(".tools/env/bin") + ":$PATH");
      out.println("git clone " + repo.folder() + "   # what you push there is applied");
      out.println("curl " + weir.url(WeirProcess.Listener.METRICS) + "/metrics");
      heading("The console. A link works once, and then the next is printed:");
      String printed = "";
      while (ui.daemon().isAlive()) {
        String link = ui.link();
        if (!link.equals(printed)) {
          out.println(link);
          printed = link;
        }
        LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
      }
      throw new IllegalStateException("weir ui has ended\n" + ui.daemon().tail(""));
    }
  }

  private void awaitApplied(String revision) {
    for (String name : List.of("cluster", "infrastructure", "staging", "production")) {
      LiveObject kustomization = plane.kube().object("Kustomization", "flux-system", name);
      kustomization.awaitText("/status/lastAppliedRevision", revision);
      kustomization.awaitReady();
    }
  }

  private void heading(String text) {
    out.println("\n== " + text);
  }

  private void show(String... command) {
    out.println("\n$ " + String.join(" ", command));
    out.println(plane.run(List.of(command)).ok().stripTrailing());
  }

  static String read(String sample) {
    return io(() -> Files.readString(SAMPLES.resolve(sample)));
  }
}
