package dev.weir.services.memory;

import dev.weir.values.fault.WeirException;
import dev.weir.values.memory.MemoryMeter;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * Admits work by the memory it needs, so that all of it together fits in the heap.
 *
 * <p>Each run has an account, which is closed with it. What a build or render needs is not known
 * beforehand, so {@link #admit} starts it at once and lets it grow while there is room. When there
 * is none, the work is dropped, waits for twice as much, and starts again. So nobody waits with a
 * half-made build in memory or with a cache's lock held. {@link MemoryPool} has the order of
 * serving.
 */
public final class MemoryBudget {
  /** The rest of the heap is for caches, watches and sources, and for the collector to work in. */
  private static final int PERCENT_OF_HEAP = 60;

  private static final long YOUNG_GENERATION = 32 << 20;
  private static final long STEP = 256 << 10;
  private static final Duration POLL = Duration.ofSeconds(1);

  /** A thread that helps a run may be waiting for what that very run holds, so it gives up. */
  private static final Duration LONGEST_WAIT_OUTSIDE_A_RUN = Duration.ofMinutes(1);

  /** How a run waits. */
  public interface Waiter {
    /** May return early. */
    void pause(Duration longest);

    /** Ends a pause, and does not block. */
    void nudge();

    /** Asks for another run soon, as this one was turned away to let others finish. */
    void retry();

    /** Whether the run's object has changed, so that it must not go on with what it has read. */
    default boolean isOutdated() {
      return false;
    }
  }

  private final ScopedValue<Account> current = ScopedValue.newInstance();

  /** The one account that each shared result is counted in. */
  private final Map<Object, Account> payers = Collections.synchronizedMap(new IdentityHashMap<>());

  private final MemoryPool pool;
  private final InstantSource clock;

  public MemoryBudget(long capacity, InstantSource clock) {
    this.pool = new MemoryPool(capacity, clock);
    this.clock = clock;
  }

  public static MemoryBudget ofHeap() {
    long heap = Runtime.getRuntime().maxMemory();
    return new MemoryBudget(
        Math.max(heap / 4, heap / 100 * PERCENT_OF_HEAP - YOUNG_GENERATION),
        InstantSource.system());
  }

  /** The most for one build or render. It leaves room for what a small run holds beside it. */
  public long mostForOne() {
    return pool.largest() - pool.small();
  }

  public long bytesInUse() {
    return pool.used();
  }

  public int waiting() {
    return pool.waiting();
  }

  /** Does one run on this thread, and gives back all that it has held. */
  public <T> T during(Waiter waiter, Supplier<T> run) {
    Account account = new Account(waiter);
    try {
      return ScopedValue.where(current, account).call(run::get);
    } finally {
      List.copyOf(account.shared.keySet()).forEach(account::stopSharing);
      pool.lower(account.share, 0);
    }
  }

  /**
   * Does work that tells the {@link MemoryMeter} what it takes. It may be started several times, so
   * it must change nothing. Call it with no lock held.
   *
   * @param subject names the work in a refusal, such as "the build of Kustomization/apps/web"
   * @param sizeOf what the result takes, which the run then holds as by {@link #hold}
   * @throws OutOfRoomException if it cannot get the memory
   */
  public <T> T admit(String subject, Supplier<T> work, ToLongFunction<T> sizeOf) {
    return MemoryMeter.current().isOn()
        ? work.get()
        : withAccount(account -> account.admit(subject, work, sizeOf));
  }

  /** The same for a result that keeps all that the work took. */
  public <T> T admit(String subject, Supplier<T> work) {
    AtomicLong taken = new AtomicLong();
    return admit(
        subject,
        () -> {
          T result = work.get();
          taken.set(MemoryMeter.current().taken());
          return result;
        },
        _ -> taken.get());
  }

  /**
   * The same for a result from a cache, such as a chart. It counts once, however many runs hold it.
   */
  public <T> T admitShared(String subject, Supplier<T> work, ToLongFunction<T> sizeOf) {
    return MemoryMeter.current().isOn()
        ? work.get()
        : withAccount(account ->
            account.admit(
                subject,
                work,
                result -> account.startSharing(subject, result, () -> sizeOf.applyAsLong(result))));
  }

  /**
   * Waits until the run may hold some bytes, which it then does until it ends. They take the place
   * of what it held for the same subject, so less never waits. Call it with no lock held.
   *
   * @throws OutOfRoomException if it cannot get the memory
   */
  public void hold(String subject, long bytes) {
    if (MemoryMeter.current().isOn()) {
      MemoryMeter.current().take(bytes);
    } else if (current.isBound()) {
      current.get().stopSharing(subject);
      current.get().hold(subject, bytes);
    }
  }

  /** Runs a wait for anything but memory, so that nobody counts on this run's memory meanwhile. */
  public void whileIdle(Runnable wait) {
    if (!current.isBound() || current.get().held == 0 || current.get().awaitsMemory) {
      wait.run();
      return;
    }
    pool.setIdle(current.get().share, true);
    try {
      wait.run();
    } finally {
      pool.setIdle(current.get().share, false);
    }
  }

  /** Whether this run was ended to let others finish, which is no fault of its object. */
  public boolean wasTurnedAway() {
    return current.isBound() && current.get().turnedAway;
  }

  private <T> T withAccount(Function<Account, T> step) {
    return current.isBound()
        ? step.apply(current.get())
        : during(new Sleeper(), () -> step.apply(current.get()));
  }

  private record Shared(Object result, LongSupplier size) {}

  /** What one run holds. Only the run's own thread uses it. */
  private final class Account {
    private final Waiter waiter;
    private final MemoryPool.Share share;
    private final Map<String, Long> bySubject = new HashMap<>();
    private final Map<String, Shared> shared = new HashMap<>();
    private long held;
    private boolean awaitsMemory;
    private boolean turnedAway;

    Account(Waiter waiter) {
      this.waiter = waiter;
      this.share = pool.open(waiter::nudge);
    }

    <T> T admit(String subject, Supplier<T> work, ToLongFunction<T> sizeOf) {
      // The run that a shared result was counted in may have ended.
      shared.forEach((name, one) -> {
        if (payers.putIfAbsent(one.result(), this) == null) {
          hold(name, one.size().getAsLong());
        }
      });
      try {
        while (true) {
          MemoryMeter meter = new MemoryMeter(pool.heldBy(share) - held, this::raise);
          try {
            T result = meter.measure(work);
            hold(subject, sizeOf.applyAsLong(result));
            return result;
          } catch (MemoryMeter.ExhaustedError e) {
            requirePossible(subject, e.needed(), e.file());
            pool.lower(share, held);
            // It takes all that is free, so that no newcomer makes it start yet again.
            await(subject, e.needed(), Math.min(2 * e.needed(), most()), most());
          }
        }
      } finally {
        pool.lower(share, held);
      }
    }

    void hold(String subject, long bytes) {
      long more = bytes - bySubject.getOrDefault(subject, 0L);
      if (more > 0) {
        if (held + more > pool.largest()) {
          throw OutOfRoomException.tooLarge(
              subject, pool.largest() - held + bytes - more, "", false);
        }
        if (held + more > pool.heldBy(share) && !pool.tryRaise(share, held + more)) {
          await(subject, more, more, more);
        }
      }
      bySubject.put(subject, bytes);
      held += more;
      pool.lower(share, held);
    }

    /** Gives the bytes to count here. */
    long startSharing(String subject, Object result, LongSupplier size) {
      stopSharing(subject);
      shared.put(subject, new Shared(result, size));
      return payers.putIfAbsent(result, this) == null ? size.getAsLong() : 0;
    }

    void stopSharing(String subject) {
      Shared one = shared.remove(subject);
      if (one != null) {
        payers.remove(one.result(), this);
      }
    }

    /** Asks for a step more than is needed, so that the pool's lock is seldom taken. */
    private long raise(long needed) {
      long ample = Math.min(needed + STEP, most());
      if (needed > most()) {
        return 0;
      }
      return pool.tryRaise(share, held + ample) ? ample : 0;
    }

    private long most() {
      return Math.min(mostForOne(), pool.largest() - held);
    }

    private void requirePossible(String subject, long needed, String file) {
      if (needed > most()) {
        throw OutOfRoomException.tooLarge(subject, most(), file, needed > mostForOne());
      }
    }

    private void await(String subject, long least, long wanted, long most) {
      var giveUp = clock.instant().plus(LONGEST_WAIT_OUTSIDE_A_RUN);
      pool.request(share, held + least, held + wanted, held + most);
      MemoryPool.State state = pool.stateOf(share);
      while (state == MemoryPool.State.WAITING
          && !waiter.isOutdated()
          && !(waiter instanceof Sleeper && clock.instant().isAfter(giveUp))) {
        awaitsMemory = true;
        try {
          waiter.pause(POLL);
        } finally {
          awaitsMemory = false;
        }
        state = pool.stateOf(share);
      }
      if (state != MemoryPool.State.WORKING) {
        pool.lower(share, held);
        turnedAway = true;
        waiter.retry();
        throw OutOfRoomException.crowdedOut(subject, least);
      }
    }
  }

  /** For a thread that is no run's own. */
  private static final class Sleeper implements Waiter {
    private final Semaphore news = new Semaphore(0);

    @Override
    public void pause(Duration longest) {
      try {
        var _ = news.tryAcquire(longest.toMillis(), TimeUnit.MILLISECONDS);
      } catch (InterruptedException e) {
        throw new WeirException("interrupted", e);
      }
    }

    @Override
    public void nudge() {
      news.release();
    }

    @Override
    public void retry() {
      // The run that this thread helps fails, and is retried like any other.
    }
  }
}
