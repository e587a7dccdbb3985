package dev.weir.services.query;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.weir.clients.kube.KubeClient;
import dev.weir.values.fault.WeirException;
import dev.weir.values.memory.MemoryMeter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * Costly reads, such as the build of a source, kept for a page that asks again every few seconds.
 * Each identity has its own, so nobody gets what only another may read. A result is kept for five
 * minutes and a failure for half a minute, and together they take at most an eighth of the heap.
 */
public final class RecentReads {
  private static final long MOST_KIBIBYTES = Runtime.getRuntime().maxMemory() / 8 / 1024;

  /** What an entry counts as at least, which also bounds their number. */
  private static final int LEAST_KIBIBYTES = 16;

  private record Key(KubeClient.Identity reader, List<Object> subject) {}

  private sealed interface Outcome {}

  private record Value(Object value, long bytes) implements Outcome {}

  private record Failure(WeirException cause) implements Outcome {}

  /** Each may hold a whole source in memory while it runs. */
  private final Semaphore running = new Semaphore(4, true);

  /** The bytes that those which run may still take, of half the heap. */
  private final AtomicLong free = new AtomicLong(Runtime.getRuntime().maxMemory() / 2);

  private final AsyncCache<Key, Outcome> outcomes =
      Caffeine.newBuilder()
          .executor(Thread::startVirtualThread)
          .maximumWeight(MOST_KIBIBYTES)
          .<Key, Outcome>weigher((_, outcome) -> weightOf(outcome))
          .expireAfter(
              Expiry.<Key, Outcome>creating((_, outcome) ->
                  outcome instanceof Value ? Duration.ofMinutes(5) : Duration.ofSeconds(30)))
          .buildAsync();

  /**
   * Reads, unless that has been done or is being done.
   *
   * @param subject names the kind of read, and all that its result depends on
   * @throws WeirException that of the read
   */
  @SuppressWarnings("unchecked") // One kind of read has one type of result.
  <T> T get(
      KubeClient.Identity reader, List<Object> subject, Supplier<T> read, ToLongFunction<T> bytes) {
    return switch (outcomes.get(new Key(reader, subject), _ -> attempt(read, bytes)).join()) {
      case Value found -> (T) found.value();
      case Failure failure -> throw failure.cause();
    };
  }

  private <T> Outcome attempt(Supplier<T> read, ToLongFunction<T> bytes) {
    running.acquireUninterruptibly();
    AtomicLong granted = new AtomicLong();
    try {
      T value = new MemoryMeter(0, needed -> raise(granted, needed)).measure(read);
      return new Value(value, bytes.applyAsLong(value));
    } catch (WeirException e) {
      return new Failure(e);
    } catch (MemoryMeter.ExhaustedError e) {
      return new Failure(
          new WeirException(
              "There is no room for the %d MiB or more that this takes; try again, or give the console more memory"
                  .formatted(Math.ceilDiv(e.needed(), 1 << 20))));
    } finally {
      free.addAndGet(granted.get());
      running.release();
    }
  }

  /**
   * A source may be larger than the heap, and running out of that would end everybody's session.
   */
  private long raise(AtomicLong granted, long needed) {
    long more = needed - granted.get();
    boolean fits = free.getAndUpdate(left -> left >= more ? left - more : left) >= more;
    return granted.addAndGet(fits ? more : 0);
  }

  private static int weightOf(Outcome outcome) {
    return outcome instanceof Value found
        ? Math.clamp(found.bytes() >> 10, LEAST_KIBIBYTES, Integer.MAX_VALUE)
        : LEAST_KIBIBYTES;
  }
}
