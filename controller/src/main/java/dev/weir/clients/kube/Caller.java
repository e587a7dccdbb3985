package dev.weir.clients.kube;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Whom requests are sent for, such as one Kustomization. Each gets its share of a connection. */
public final class Caller {
  final Set<RequestSlots.Slot> inFlight = ConcurrentHashMap.newKeySet();
  private final Map<Thread, Long> waitingSince = new ConcurrentHashMap<>();

  /** Whether one of its requests, to any cluster, is taking unusually long. */
  public boolean isHeldUp() {
    return inFlight.stream().anyMatch(RequestSlots.Slot::isSlow)
        || waitingSince.values().stream()
            .anyMatch(since -> System.nanoTime() - since >= RequestSlots.SLOW.toNanos());
  }

  <T> T awaitShared(Supplier<T> read) {
    waitingSince.put(Thread.currentThread(), System.nanoTime());
    try {
      return read.get();
    } finally {
      waitingSince.remove(Thread.currentThread());
    }
  }
}
