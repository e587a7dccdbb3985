package dev.weir.clients.kube;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the requests in flight to one API server, and shares the bound among the callers.
 *
 * <p>A free slot goes to the waiting caller that holds the fewest. That is not enough when slots do
 * not come free, as behind a webhook that times out. So for a caller that has less than its equal
 * share, slow requests do not count against the bound.
 */
final class RequestSlots {
  static final Duration SLOW = Duration.ofSeconds(1);

  /** The right to send one request. */
  final class Slot implements AutoCloseable {
    private final Caller caller;
    private final long since = nanoTime.getAsLong();

    private Slot(Caller caller) {
      this.caller = caller;
    }

    boolean isSlow() {
      return nanoTime.getAsLong() - since >= SLOW.toNanos();
    }

    @Override
    public void close() {
      release(this);
    }
  }

  /** What one caller has and waits for. */
  private static final class Share {
    private final Deque<CompletableFuture<Slot>> waiting = new ArrayDeque<>();
    private int held;
  }

  private final int bound;
  private final LongSupplier nanoTime;
  private final Set<Slot> taken = new HashSet<>();
  private final Map<Caller, Share> shares = new HashMap<>();

  /** The callers that wait, the one that was served longest ago first. */
  private final Map<Caller, Share> line = new LinkedHashMap<>();

  private boolean isLookDue;

  RequestSlots(int bound, LongSupplier nanoTime) {
    this.bound = bound;
    this.nanoTime = nanoTime;
  }

  synchronized CompletableFuture<Slot> request(Caller caller) {
    CompletableFuture<Slot> slot = new CompletableFuture<>();
    Share share = shares.computeIfAbsent(caller, _ -> new Share());
    share.waiting.add(slot);
    line.putIfAbsent(caller, share);
    dispatch();
    return slot;
  }

  private synchronized void release(Slot slot) {
    taken.remove(slot);
    slot.caller.inFlight.remove(slot);
    shares.computeIfPresent(
        slot.caller, (_, share) -> --share.held == 0 && share.waiting.isEmpty() ? null : share);
    dispatch();
  }

  private void dispatch() {
    for (var next = neediest(); next != null && hasRoomFor(next.getValue()); next = neediest()) {
      Slot slot = new Slot(next.getKey());
      Share share = next.getValue();
      taken.add(slot);
      slot.caller.inFlight.add(slot);
      share.held++;
      share.waiting.remove().complete(slot);
      line.remove(slot.caller);
      if (!share.waiting.isEmpty()) {
        line.put(slot.caller, share);
      }
    }
    // No event tells that a request has become slow.
    if (!line.isEmpty() && !isLookDue) {
      isLookDue = true;
      CompletableFuture.delayedExecutor(SLOW.toMillis() / 4, TimeUnit.MILLISECONDS, Runnable::run)
          .execute(this::lookAgain);
    }
  }

  private synchronized void lookAgain() {
    isLookDue = false;
    dispatch();
  }

  private Map.@Nullable Entry<Caller, Share> neediest() {
    Map.Entry<Caller, Share> neediest = null;
    for (Map.Entry<Caller, Share> entry : line.entrySet()) {
      if (entry.getValue().held == 0) {
        return entry;
      }
      if (neediest == null || entry.getValue().held < neediest.getValue().held) {
        neediest = entry;
      }
    }
    return neediest;
  }

  private boolean hasRoomFor(Share share) {
    return taken.size() < bound
        || (share.held < Math.max(1, bound / shares.size())
            && taken.stream().filter(slot -> !slot.isSlow()).count() < bound);
  }
}
