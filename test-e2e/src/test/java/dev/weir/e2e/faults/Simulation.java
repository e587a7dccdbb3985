package dev.weir.e2e.faults;

import static dev.weir.e2e.faults.Repository.kindOf;
import static dev.weir.e2e.faults.Repository.nameOf;

import dev.weir.e2e.faults.RandomChanges.Feature;
import dev.weir.e2e.faults.Repository.OwnerType;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A random repository, the sandbox that follows it, and the history of both.
 *
 * <p>{@code -Dweir.seed} picks the commits. {@code -Dweir.owners=KUSTOMIZATION,CHART} narrows a
 * failure down to some {@link OwnerType}s.
 */
final class Simulation {
  static final long SEED = Long.getLong("weir.seed", 1);
  private static final Map<String, String> KIND_BY_RESOURCE =
      Map.of(
          "configmaps", "ConfigMap",
          "persistentvolumeclaims", Repository.CLAIM,
          "kustomizations", "Kustomization",
          "helmreleases", "HelmRelease");

  final Repository repository = new Repository();
  final RepositoryFiles files;
  final RandomChanges changes;

  /** For choices that depend on the cluster, so that timing cannot change the commits. */
  final Random chance = new Random(~SEED);

  /** The unwanted objects that need not be deleted or held. */
  final Set<String> mayStay = new TreeSet<>();

  /** The UIDs that {@link #deleteByHand} has deleted. */
  final Set<String> deletedByHand = new TreeSet<>();

  private final Sandbox sandbox;
  private final List<OwnerType> types;
  private final List<String> history = new ArrayList<>();
  private final List<String> kinds = new ArrayList<>(KIND_BY_RESOURCE.values());
  private Set<String> committed = Set.of();
  private ClusterState last;

  Simulation(Sandbox sandbox, List<OwnerType> possibleTypes, Feature... features) {
    this.sandbox = sandbox;
    String only = System.getProperty("weir.owners", possibleTypes.toString());
    types = possibleTypes.stream().filter(type -> only.contains(type.name())).toList();
    files = new RepositoryFiles(repository, sandbox.namespace());
    changes = new RandomChanges(repository, new Random(SEED), types, Set.of(features), this::note);
  }

  /** Syncs a first commit and runs a test. Its failure then tells the history. */
  void run(Runnable test) {
    try {
      start();
      test.run();
    } catch (AssertionError e) {
      throw new AssertionError(
          "%s\nHistory of -Dweir.seed=%d in %s:\n  %s"
              .formatted(e.getMessage(), SEED, sandbox.namespace(), String.join("\n  ", history)),
          e);
    }
  }

  /** One of these, by {@link #chance}. */
  <T> T pick(Collection<T> items) {
    return List.copyOf(items).get(chance.nextInt(items.size()));
  }

  void note(String event) {
    history.add(event);
  }

  /** Commits the repository without telling Weir. */
  void commit() {
    Map<String, String> all = files.all();
    String[] gone =
        committed.stream().filter(path -> !all.containsKey(path)).toArray(String[]::new);
    committed = all.keySet();
    note("== commit " + sandbox.repo().commit(all, gone));
  }

  /** Has Weir fetch the last commit. */
  void fetch() {
    LiveObject source = object("GitRepository/repo");
    source.requestReconcile();
    source.awaitText("/status/artifact/revision", sandbox.repo().revision());
  }

  LiveObject object(String id) {
    return sandbox.object(qualified(kindOf(id)), nameOf(id));
  }

  /** The kinds that the repository can have, as {@link dev.weir.e2e.harness.Kube} takes them. */
  List<String> kinds() {
    return List.copyOf(kinds);
  }

  ClusterState read() {
    return ClusterState.read(sandbox, kinds);
  }

  /** Waits until the cluster has {@linkplain Convergence converged}. */
  ClusterState settle() {
    return await("the cluster to converge", this::differences);
  }

  List<String> differences(ClusterState cluster) {
    return Convergence.differences(repository, cluster, sandbox.repo().sha(), mayStay);
  }

  /** Waits until a check finds nothing to complain of, and gives the state that passed it. */
  ClusterState await(String what, Function<ClusterState, List<String>> check) {
    List<String> complaints = new ArrayList<>();
    Wait.until(
        what,
        () -> {
          last = read();
          playVolumeControllers(last);
          complaints.clear();
          complaints.addAll(check.apply(last));
          return complaints.isEmpty();
        },
        () ->
            String.join("\n", complaints) + "\n" + last + "\n" + sandbox.weir().process().tail(""));
    return last;
  }

  /** Releases an owner's Hold by its annotation, unless that has been done. */
  void approve(ClusterState cluster, String owner) {
    ClusterState.Hold hold = cluster.holds().get(owner);
    if (!cluster
        .text(owner, "/metadata/annotations/weir.dev~1prune-approved")
        .equals(hold.token())) {
      note("approve " + hold + " of " + owner);
      mergePatch(
          object(owner).path(),
          "{\"metadata\":{\"annotations\":{\"weir.dev/prune-approved\":\"%s\"}}}"
              .formatted(hold.token()));
    }
  }

  /** What Weir has asked to delete since its first {@code mark} requests, but for instances. */
  Set<String> deleteRequestsSince(int mark) {
    return sandbox.requestsSince(mark).stream()
        .filter(request -> request.verb().startsWith("delete") && request.isWrite())
        .filter(request -> KIND_BY_RESOURCE.containsKey(request.resource()))
        .map(request -> KIND_BY_RESOURCE.get(request.resource()) + "/" + request.name())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Deletes a ConfigMap, unless Weir has just done so. */
  void deleteByHand(String id) {
    HttpResponse<String> answer =
        sandbox.kube().send("DELETE", object(id).path(), "application/json", "");
    deletedByHand.add(Json.parse(answer.body()).at("/details/uid").asText());
  }

  void restartWeir(boolean emptyDisk) {
    note("kill and restart Weir" + (emptyDisk ? " with an empty disk" : ""));
    WeirProcess weir = sandbox.weir();
    weir.kill();
    if (emptyDisk) {
      Command.run("find", weir.storage().toString(), "-mindepth", "1", "-delete").ok();
    }
    weir.restart();
  }

  /** The object may be deleted at this very moment, so the answer does not matter. */
  void mergePatch(String path, String json) {
    sandbox.kube().send("PATCH", path, "application/merge-patch+json", json);
  }

  private void start() {
    changes.populate();
    commit();
    sandbox.gitRepository();
    if (types.contains(OwnerType.INSTANCE)) {
      Repository.INSTANCE_KINDS.stream().map(this::stack).toList().forEach(LiveObject::awaitReady);
      Repository.INSTANCE_KINDS.forEach(kind -> kinds.add(qualified(kind)));
    }
    sandbox.apply(files.kustomization("root"));
    settle();
  }

  private LiveObject stack(String kind) {
    return sandbox.apply(
        """
        apiVersion: weir.dev/v1alpha1
        kind: Stack
        metadata: {name: stack%d}
        spec: {interval: 1h, path: %s, sourceRef: {kind: GitRepository, name: repo}}
        """
            .formatted(Repository.INSTANCE_KINDS.indexOf(kind), kind));
  }

  private String qualified(String kind) {
    return Repository.INSTANCE_KINDS.contains(kind) ? files.group() + "/v1/" + kind : kind;
  }

  /** An instance is Ready only once its claims are bound, and goes only once they are gone. */
  private void playVolumeControllers(ClusterState cluster) {
    for (String id : cluster.objects().keySet()) {
      if (Repository.isClaim(id) && cluster.isTerminating(id)) {
        mergePatch(object(id).path(), "{\"metadata\":{\"finalizers\":null}}");
      } else if (Repository.isClaim(id) && !cluster.text(id, "/status/phase").equals("Bound")) {
        mergePatch(object(id).path() + "/status", "{\"status\":{\"phase\":\"Bound\"}}");
      }
    }
  }
}
