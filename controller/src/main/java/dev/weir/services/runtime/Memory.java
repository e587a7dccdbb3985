package dev.weir.services.runtime;

import dev.weir.api.meta.ObjectMeta;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** What the process holds for one object between its runs. None of it is needed after a restart. */
final class Memory {
  private final String uid;
  private final Map<Class<?>, Object> values = new ConcurrentHashMap<>();
  private final List<Runnable> observations = new ArrayList<>();
  private int failures;

  Memory(String uid) {
    this.uid = uid;
  }

  boolean belongsTo(ObjectMeta metadata) {
    return uid.equals(metadata.uid());
  }

  <T> T get(Class<T> type, Supplier<T> initial) {
    return type.cast(values.computeIfAbsent(type, _ -> initial.get()));
  }

  synchronized void observing(Runnable undo) {
    observations.add(undo);
  }

  synchronized void stopObserving() {
    observations.forEach(Runnable::run);
    observations.clear();
  }

  /** Counts a failure, and returns how many came before it in a row. */
  int failed() {
    return failures++;
  }

  void succeeded() {
    failures = 0;
  }

  void clear() {
    stopObserving();
    values
        .values()
        .forEach(value -> {
          if (value instanceof ReconcileContext.Releasable releasable) {
            releasable.release();
          }
        });
    values.clear();
  }
}
