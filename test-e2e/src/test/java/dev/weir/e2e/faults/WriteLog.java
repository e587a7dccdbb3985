package dev.weir.e2e.faults;

import static dev.weir.e2e.faults.Repository.nameOf;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/**
 * Every state that the objects of some kinds have had in a sandbox, from watches. All kinds are in
 * one etcd, so their resource versions are one clock.
 */
final class WriteLog implements AutoCloseable {
  private static final Duration LONGEST = Duration.ofHours(12);

  /** {@code object} is the state after the write, or the last one if it {@code isGone}. */
  record Write(String id, JsonNode object, boolean isGone) {
    long time() {
      return timeOf(object);
    }
  }

  private final Sandbox sandbox;
  private final Queue<Write> writes = new ConcurrentLinkedQueue<>();
  private final Map<String, Write> latest = new ConcurrentHashMap<>();
  private final List<Stream<JsonNode>> watches = new ArrayList<>();
  private volatile String trouble = "";

  /** It begins with the objects as they are now. */
  WriteLog(Sandbox sandbox, List<String> kinds) {
    this.sandbox = sandbox;
    for (String kind : kinds) {
      Stream<JsonNode> events = sandbox.kube().events(kind, sandbox.namespace(), LONGEST, "");
      watches.add(events);
      Thread.startVirtualThread(() -> follow(kind, events));
    }
  }

  /** A time that is before every write to come. */
  long now() {
    String path = sandbox.kube().path("ConfigMap", sandbox.namespace());
    return timeOf(sandbox.kube().call("GET", path + "?limit=1", ""));
  }

  /** All writes, oldest first, once the log has caught up with this reading. */
  List<Write> upTo(ClusterState cluster) {
    Wait.until(
        "the watches to catch up",
        () ->
            cluster.objects().entrySet().stream()
                    .allMatch(each -> has(each.getKey(), timeOf(each.getValue())))
                && latest.values().stream()
                    .allMatch(last -> last.isGone() || cluster.has(last.id()) || exists(last)),
        () -> trouble);
    if (!trouble.isEmpty()) {
      throw new AssertionError(trouble);
    }
    return writes.stream().sorted(Comparator.comparingLong(Write::time)).toList();
  }

  private boolean has(String id, long time) {
    Write last = latest.get(id);
    return last != null && last.time() >= time;
  }

  private boolean exists(Write write) {
    JsonNode object = write.object();
    String kind = object.path("apiVersion").asText() + "/" + object.path("kind").asText();
    return sandbox.object(kind, nameOf(write.id())).exists();
  }

  private void follow(String kind, Stream<JsonNode> events) {
    try {
      events
          .takeWhile(event -> !event.path("type").asText().equals("ERROR"))
          .forEach(event -> {
            String id = nameOf(kind) + "/" + event.at("/object/metadata/name").asText();
            Write write =
                new Write(id, event.path("object"), event.path("type").asText().equals("DELETED"));
            writes.add(write);
            latest.put(id, write);
          });
      trouble = "the watch of " + kind + " has ended";
    } catch (UncheckedIOException e) {
      trouble = "the watch of " + kind + " has failed: " + e;
    }
  }

  private static long timeOf(JsonNode object) {
    return object.at("/metadata/resourceVersion").asLong();
  }

  @Override
  public void close() {
    watches.forEach(Stream::close);
  }
}
