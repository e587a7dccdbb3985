package dev.weir.e2e.deleting;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A sandbox whose owners take their objects from its repository.
 *
 * <p>The shared cluster runs no controller that finishes a deletion, so a deleted claim or
 * Namespace only gets a deletionTimestamp. "Kept" therefore means the same UID and no
 * deletionTimestamp, and "deleted" means absent or with one.
 */
final class Fixture implements AutoCloseable {
  final Sandbox sandbox = new Sandbox();
  private final Map<String, String> staged = new HashMap<>();
  private boolean sharded;

  /** An object as it was when the test took note of it. */
  record Tracked(LiveObject live, String uid) {
    void assertKept() {
      assertThat(live.find().filter(state -> !isTerminating(state)).map(Fixture::uidOf))
          .as("the UID of %s, unless it was deleted", live)
          .hasValue(uid);
    }

    void awaitDeleted() {
      Wait.until(
          live + " to be deleted",
          () -> live.find().filter(now -> uidOf(now).equals(uid) && !isTerminating(now)).isEmpty(),
          () -> live.find().map(JsonNode::toPrettyString).orElse(""));
    }

    /** As Weir names it: {@code Kind/namespace/name}. */
    @Override
    public String toString() {
      return live.toString();
    }
  }

  /** Owners that are made from now on belong to this Weir's shard. */
  WeirProcess startOwnWeir() {
    sharded = true;
    return sandbox.startOwnWeir();
  }

  boolean isSharded() {
    return sharded;
  }

  /** An owner that is not in the cluster yet. {@code spec} is YAML that is merged into its spec. */
  Owner owner(Owner.Kind kind, String name, String spec) {
    return new Owner(this, kind, name, spec);
  }

  Owner deploy(Owner.Kind kind, String name, String objects) {
    return owner(kind, name, "{}").deploy(objects);
  }

  /** Puts a file into the next commit. */
  void stage(String path, String text) {
    staged.put(path, fill(text));
  }

  /** Commits what is staged, without telling the GitRepository. */
  void commit() {
    sandbox.repo().commit(staged);
    staged.clear();
  }

  /** Commits what is staged, and has the GitRepository fetch it. */
  void push() {
    sandbox.push(staged);
    staged.clear();
  }

  /** Applies objects as a person or another tool would, and gives the last. */
  LiveObject apply(String manifests) {
    return sandbox.apply(fill(manifests));
  }

  Tracked create(String manifest) {
    return track(apply(manifest));
  }

  /** Installs a {@link Manifests#crd} and waits until it is served. */
  LiveObject install(String crd) {
    LiveObject definition = apply(crd);
    definition.awaitCondition("Established", "True");
    return definition;
  }

  Tracked track(String kind, String name) {
    return track(sandbox.object(kind, fill(name)));
  }

  Tracked track(LiveObject object) {
    return new Tracked(object, uidOf(object.awaitExists()));
  }

  Tracked trackClaim(String name) {
    return track("PersistentVolumeClaim", name);
  }

  Tracked trackTeamNamespace() {
    return track("Namespace", "NAMESPACE-team");
  }

  Tracked trackCrd(String kind) {
    return track(
        "CustomResourceDefinition", kind.toLowerCase(Locale.ROOT) + "s.NAMESPACE.example.com");
  }

  /** An object of the test's own API group. */
  LiveObject custom(String kind, String name) {
    return sandbox.object(fill("NAMESPACE.example.com/v1/" + kind), name);
  }

  /** Runs the weir command against the cluster. */
  Command weir(String... arguments) {
    Stream<String> program = Stream.of(Host.ROOT.resolve("bin/weir").toString());
    List<String> line = Stream.concat(program, Stream.of(arguments).map(this::fill)).toList();
    return sandbox.plane().run(line);
  }

  String fill(String text) {
    return text.replace("NAMESPACE", sandbox.namespace());
  }

  @Override
  public void close() {
    sandbox.close();
  }

  private static String uidOf(JsonNode state) {
    return state.at("/metadata/uid").asText();
  }

  private static boolean isTerminating(JsonNode state) {
    return state.path("metadata").has("deletionTimestamp");
  }
}
