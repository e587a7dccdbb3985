package dev.weir.services.memory;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.lang.ref.SoftReference;
import java.util.Optional;

/**
 * A result that stays between runs and can be made again. All such results together are sure of an
 * eighth of the heap. Any beyond that stay while there is room: the collector drops them before it
 * runs out.
 */
public final class Kept<T> {
  private record Pin(Object value, int kibibytes) {}

  /** There is one heap, so there is one of these. A pin goes with its holder. */
  private static final Cache<Kept<?>, Pin> PINS =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .weakKeys()
          .maximumWeight(Runtime.getRuntime().maxMemory() / 8 / 1024)
          .<Kept<?>, Pin>weigher((_, pin) -> pin.kibibytes())
          .build();

  private volatile SoftReference<T> value = new SoftReference<>(null);

  public Optional<T> get() {
    // Reading the pin tells the cache that it is still of use.
    var _ = PINS.getIfPresent(this);
    return Optional.ofNullable(value.get());
  }

  /** The result must not refer to this holder, or neither would ever go. */
  public void set(T result, long bytes) {
    value = new SoftReference<>(result);
    PINS.put(this, new Pin(result, Math.clamp(bytes >> 10, 1, Integer.MAX_VALUE)));
  }

  public void clear() {
    value = new SoftReference<>(null);
    PINS.invalidate(this);
  }
}
