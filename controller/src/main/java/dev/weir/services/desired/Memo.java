package dev.weir.services.desired;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Results by their inputs, for as long as they are asked for. Only equal inputs wait for each
 * other.
 */
public final class Memo<V> {
  private static final class Cell<V> {
    private @Nullable V value;

    synchronized V get(Supplier<V> compute) {
      if (value == null) {
        value = compute.get();
      }
      return value;
    }
  }

  private final Cache<Object, Cell<V>> cells =
      Caffeine.newBuilder()
          .expireAfterAccess(Duration.ofMinutes(10))
          .scheduler(Scheduler.systemScheduler())
          .softValues()
          .build();

  public V get(Object inputs, Supplier<V> compute) {
    return cells.get(inputs, _ -> new Cell<>()).get(compute);
  }
}
