package dev.weir.e2e.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Kube;
import dev.weir.e2e.harness.LiveObject;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Writes and awaits many objects in the fleet's namespace at little cost to the API server. */
final class Bulk {
  private static final int IN_FLIGHT = 16;
  private static final Duration LONGEST = Duration.ofMinutes(10);

  private Bulk() {}

  static void apply(Kube kube, List<ObjectNode> objects) {
    forEach(objects, object -> kube.apply(Fleet.NAMESPACE, object));
  }

  static <T> void forEach(List<T> items, Consumer<T> write) {
    try (ExecutorService senders = Executors.newFixedThreadPool(IN_FLIGHT)) {
      items.stream()
          .map(item -> CompletableFuture.runAsync(() -> write.accept(item), senders))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  /**
   * The time from the start of an act until a watch of one object shows a state that passes the
   * test.
   */
  static long millisUntil(LiveObject object, Runnable act, Predicate<JsonNode> test) {
    String only = "&fieldSelector=metadata.name=" + object.name();
    try (Stream<JsonNode> states =
        object.kube().watch(object.kind(), object.namespace(), LONGEST, only)) {
      long start = System.nanoTime();
      act.run();
      if (states.noneMatch(test)) {
        throw new AssertionError("gave up waiting for " + object.get());
      }
      return Measurement.millisSince(start);
    }
  }

  /**
   * Watches until each named object has passed the test; fails if none does for ten minutes. A busy
   * API server ends a watch early, so the end of one says nothing.
   */
  static void await(Kube kube, String kind, List<String> names, Predicate<JsonNode> test) {
    Set<String> waiting = new HashSet<>(names);
    long progress = System.nanoTime();
    while (!waiting.isEmpty()) {
      try (Stream<JsonNode> states = kube.watch(kind, Fleet.NAMESPACE, LONGEST, "")) {
        Iterator<JsonNode> each = states.iterator();
        while (!waiting.isEmpty() && each.hasNext()) {
          JsonNode state = each.next();
          if (test.test(state) && waiting.remove(state.at("/metadata/name").asText())) {
            progress = System.nanoTime();
          }
        }
      }
      if (Measurement.millisSince(progress) >= LONGEST.toMillis()) {
        JsonNode example = kube.object(kind, Fleet.NAMESPACE, waiting.iterator().next()).get();
        throw new AssertionError(waiting.size() + " objects are stuck, such as " + example);
      }
    }
  }
}
