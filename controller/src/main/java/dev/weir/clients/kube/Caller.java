package dev.weir.clients.kube;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Whom requests are sent for, such as one Kustomization. Each gets its share of a connection. */
public final class Caller {
  final Set<RequestSlots.Slot> inFlight = ConcurrentHashMap.newKeySet();

  /** Whether one of its requests, to any cluster, is taking unusually long. */
  public boolean isHeldUp() {
    return inFlight.stream().anyMatch(RequestSlots.Slot::isSlow);
  }
}
