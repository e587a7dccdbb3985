package dev.weir.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One test's namespace in the control plane that all tests share. A test class holds it in a field
 * marked {@code @AutoClose}. Tests run in parallel, so anything cluster-scoped needs the namespace
 * in its name.
 *
 * <p>The shared Weir starts when the first Flux object is applied. A test that needs other flags,
 * or kills Weir, calls {@link #startOwnWeir} before that.
 */
public final class Sandbox implements AutoCloseable {
  public static final String SHARD_LABEL = "sharding.fluxcd.io/key";
  private static final AtomicInteger COUNT = new AtomicInteger();

  // Holder classes start each shared part once, when it is first used.
  private static final class SharedCluster {
    static final ControlPlane PLANE = new ControlPlane();
    static final GitServer GIT = new GitServer();
  }

  private static final class SharedWeir {
    static final WeirProcess WEIR =
        WeirProcess.start(SharedCluster.PLANE, "--watch-label-selector=!" + SHARD_LABEL);
  }

  private final ControlPlane cluster;
  private final GitServer git = SharedCluster.GIT;
  private final String namespace = "test-%03d".formatted(COUNT.incrementAndGet());
  private final List<LiveObject> fluxObjects = new CopyOnWriteArrayList<>();
  private @Nullable WeirProcess ownWeir;
  private @Nullable GitRepo repo;

  public Sandbox() {
    this(SharedCluster.PLANE);
  }

  /**
   * In a control plane of the test's own, for what would disturb others. Call {@link
   * #startOwnWeir}.
   */
  public Sandbox(ControlPlane cluster) {
    this.cluster = cluster;
    kube().createNamespace(namespace);
  }

  public String namespace() {
    return namespace;
  }

  public ControlPlane plane() {
    return cluster;
  }

  public Kube kube() {
    return cluster.kube();
  }

  /** The Weir that reconciles this sandbox. */
  public WeirProcess weir() {
    return ownWeir == null ? SharedWeir.WEIR : ownWeir;
  }

  /**
   * Starts a Weir for the shard named as this namespace. From now on {@link #apply} gives Flux
   * objects its label; those that come from Git or a chart must carry it themselves.
   */
  public WeirProcess startOwnWeir(String... flags) {
    return startOwnWeir(Map.of(), flags);
  }

  /** The same, with environment variables. It replaces an earlier Weir of this sandbox. */
  public WeirProcess startOwnWeir(Map<String, String> environment, String... flags) {
    if (ownWeir != null) {
      ownWeir.close();
    }
    List<String> all = new ArrayList<>(List.of(flags));
    all.add("--watch-label-selector=" + SHARD_LABEL + "=" + namespace);
    ownWeir = new WeirProcess(cluster, environment, all);
    return ownWeir.awaitReady();
  }

  /** This test's repository. */
  public GitRepo repo() {
    if (repo == null) {
      repo = newRepo("repo");
    }
    return repo;
  }

  public GitRepo newRepo(String name) {
    return git.newRepo(namespace + "-" + name);
  }

  /** Applies YAML documents, in this namespace unless they name another, and gives the last. */
  public LiveObject apply(String yaml) {
    return Json.documents(yaml).stream().map(this::apply).toList().getLast();
  }

  public LiveObject apply(ObjectNode body) {
    if (!body.path("apiVersion").asText().matches("(.*\\.fluxcd\\.io|weir\\.dev)/.*")) {
      return kube().apply(namespace, body);
    }
    if (weir().equals(ownWeir)) {
      body.withObject("/metadata/labels").put(SHARD_LABEL, namespace);
    }
    LiveObject object = kube().apply(namespace, body);
    fluxObjects.add(object);
    return object;
  }

  /** Applies the GitRepository {@code repo} for {@link #repo}. Its interval is an hour. */
  public LiveObject gitRepository() {
    return apply(
        """
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: {name: repo}
        spec: {interval: 1h, url: "%s", ref: {branch: main}}
        """
            .formatted(repo().url()));
  }

  /** Commits files, has the GitRepository {@code repo} fetch them, and gives the revision. */
  public String push(Map<String, String> files, String... removed) {
    String revision = repo().commit(files, removed);
    LiveObject source = object("GitRepository", "repo");
    if (source.exists()) {
      source.requestReconcile();
    } else {
      gitRepository();
    }
    source.awaitText("/status/artifact/revision", revision);
    return revision;
  }

  /**
   * Applies a Kustomization of the GitRepository {@code repo} that prunes, has an interval of an
   * hour and targets this namespace. {@code spec} is YAML that adds to that; a null unsets a field.
   */
  public LiveObject kustomization(String name, String spec) {
    ObjectNode body =
        Json.documents(
                """
                apiVersion: kustomize.toolkit.fluxcd.io/v1
                kind: Kustomization
                metadata: {name: "%s"}
                spec:
                  interval: 1h
                  prune: true
                  targetNamespace: %s
                  sourceRef: {kind: GitRepository, name: repo}
                """
                    .formatted(name, namespace))
            .getFirst();
    Json.documents(spec).forEach(body.withObject("/spec")::setAll);
    body.withObject("/spec").removeNulls();
    return apply(body);
  }

  public LiveObject object(String kind, String name) {
    return kube().object(kind, namespace, name);
  }

  public List<JsonNode> list(String kind) {
    return kube().list(kind, namespace);
  }

  /** Weir's requests about this namespace, oldest first. Its size marks a moment. */
  public List<ApiRequest> requests() {
    return weir().requests().stream().filter(each -> each.namespace().equals(namespace)).toList();
  }

  /** The requests that came after the first {@code mark}. */
  public List<ApiRequest> requestsSince(int mark) {
    return requests().stream().skip(mark).toList();
  }

  public Command flux(String... arguments) {
    return run("flux", arguments);
  }

  public Command helm(String... arguments) {
    return run("helm", arguments);
  }

  public Command kubectl(String... arguments) {
    return run("kubectl", arguments);
  }

  /** Stops this test's Weir or suspends its Flux objects, so that they cost later tests nothing. */
  @Override
  public void close() {
    if (ownWeir != null) {
      ownWeir.close();
      return;
    }
    for (LiveObject object : fluxObjects) {
      // The answer does not matter: the object may be gone, or of a kind that cannot be suspended.
      kube()
          .send(
              "PATCH",
              object.path(),
              "application/merge-patch+json",
              "{\"spec\":{\"suspend\":true}}");
    }
  }

  private Command run(String program, String... arguments) {
    List<String> line = new ArrayList<>(List.of(program, "--namespace=" + namespace));
    line.addAll(List.of(arguments));
    return cluster.run(line);
  }
}
