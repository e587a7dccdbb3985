package dev.weir.services.artifact;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.values.memory.MemoryMeter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A bounded cache of slow loads. Callers with one key share one load, and its failure too. Unlike a
 * plain Caffeine cache it holds no lock meanwhile, so a hanging server delays no other key.
 */
public final class SharedCache<K, V> {
  /** Caffeine would log a future that failed, with its message unscrubbed. */
  private record Loaded<V>(@Nullable V value, @Nullable RuntimeException failure) {}

  private final AsyncCache<K, Loaded<V>> cache;

  public SharedCache(long bytes, ToLongFunction<V> sizeOf, Duration lifetime) {
    this.cache =
        Caffeine.newBuilder()
            .maximumWeight(bytes)
            .expireAfterWrite(lifetime)
            .weigher((K _, Loaded<V> loaded) ->
                loaded.value() == null
                    ? 1
                    : Math.clamp(sizeOf.applyAsLong(loaded.value()), 1, Integer.MAX_VALUE))
            .buildAsync();
  }

  public V get(K key, Supplier<V> load) {
    CompletableFuture<Loaded<V>> mine = new CompletableFuture<>();
    CompletableFuture<Loaded<V>> theirs = cache.asMap().putIfAbsent(key, mine);
    if (theirs == null) {
      Loaded<V> result = new Loaded<>(null, null);
      try {
        result = new Loaded<>(MemoryMeter.uncounted(load), null);
      } catch (RuntimeException e) {
        result = new Loaded<>(null, e);
      } finally {
        if (result.value() == null) {
          cache.asMap().remove(key, mine);
        }
        mine.complete(result);
      }
    }
    Loaded<V> loaded = (theirs == null ? mine : theirs).join();
    if (loaded.failure() != null) {
      throw loaded.failure();
    }
    // With no value either, the other caller has dropped its load to wait for memory.
    return loaded.value() == null ? get(key, load) : loaded.value();
  }
}
