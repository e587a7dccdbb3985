package dev.weir.services.memory;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides who gets memory. No method blocks.
 *
 * <ul>
 *   <li>The shares never add up to more than the capacity.
 *   <li>A share is small up to 1/32 of the capacity. The large ones together leave 1/8 free, and a
 *       small request never queues behind a large one.
 *   <li>Large requests are served oldest share first, so a run that has built gets to apply before
 *       another builds. One that needs the memory of an idle run lets later ones pass, since that
 *       run may be in a health check that waits for one of them. So does one that has waited long.
 *   <li>If all who hold the missing memory wait too, the youngest of them is turned away.
 * </ul>
 */
final class MemoryPool {
  static final Duration PATIENCE = Duration.ofMinutes(5);

  enum State {
    WORKING,
    /** It waits for something other than memory, such as a health check. */
    IDLE,
    WAITING,
    TURNED_AWAY
  }

  /** One run's part of the pool. The pool's lock guards its fields. */
  final class Share {
    private final long age = opened.incrementAndGet();
    private final Runnable wake;
    private long held;
    private State state = State.WORKING;
    private long least;
    private long wanted;
    private long most;
    private Instant since = Instant.EPOCH;

    private Share(Runnable wake) {
      this.wake = wake;
    }
  }

  /** What some shares hold, and how much of it is with large ones. */
  private static final class Sum {
    private long bytes;
    private long ofLarge;
  }

  private final long capacity;
  private final InstantSource clock;
  private final AtomicLong opened = new AtomicLong();
  private final NavigableSet<Share> line = new TreeSet<>(Comparator.comparingLong(one -> one.age));
  private final Sum all = new Sum();
  private final Sum waiting = new Sum();
  private final Sum waitingOrIdle = new Sum();

  MemoryPool(long capacity, InstantSource clock) {
    this.capacity = capacity;
    this.clock = clock;
  }

  long small() {
    return capacity / 32;
  }

  /** The most that the large shares may have together, and so the most for one. */
  long largest() {
    return capacity - capacity / 8;
  }

  /** Takes what tells the share's owner that its wait is over. That must not block. */
  Share open(Runnable wake) {
    return new Share(wake);
  }

  synchronized long used() {
    return all.bytes;
  }

  synchronized int waiting() {
    return line.size();
  }

  synchronized long heldBy(Share share) {
    return share.held;
  }

  /** Raises a share to a total if that is possible at once. */
  synchronized boolean tryRaise(Share share, long total) {
    boolean jumpsLine =
        total > small()
            && share.held <= small()
            && line.headSet(share).stream()
                .anyMatch(other -> holdsUpOthers(other) || isDeadlocked(other));
    if (jumpsLine || total > roomFor(share, total, all)) {
      return false;
    }
    become(share, State.WORKING, Math.max(total, share.held));
    return true;
  }

  /** Lowers a share to a total, and ends its wait if it has one. */
  synchronized void lower(Share share, long total) {
    become(share, State.WORKING, Math.min(total, share.held));
    serve();
  }

  /**
   * Queues for a total of {@code wanted}. It gets less, but no less than {@code least}, if waiting
   * for more is in vain or takes long. What else is free by then it gets too, up to {@code most}.
   */
  synchronized void request(Share share, long least, long wanted, long most) {
    share.most = most;
    share.least = least;
    share.wanted = wanted;
    share.since = clock.instant();
    become(share, State.WAITING, share.held);
    serve();
  }

  synchronized void setIdle(Share share, boolean idle) {
    if (share.state == (idle ? State.WORKING : State.IDLE)) {
      become(share, idle ? State.IDLE : State.WORKING, share.held);
      serve();
    }
  }

  /** Call it now and then while waiting, since time alone can change the answer. */
  synchronized State stateOf(Share share) {
    if (!line.isEmpty() && line.first().equals(share)) {
      serve();
    }
    return share.state;
  }

  private void serve() {
    if (line.isEmpty()) {
      return;
    }
    boolean heldUp = false;
    boolean closed = false;
    boolean hasHope = false;
    for (Share share : List.copyOf(line)) {
      boolean isLarge = share.least > small();
      if (closed && isLarge && share.held == 0) {
        // It would only take more of what an older request lacks. One that holds some will free it.
        continue;
      }
      closed |= isDeadlocked(share);
      // What it would have once all who are at work have finished.
      long soon = roomFor(share, share.least, waitingOrIdle);
      long room = roomFor(share, share.least, all);
      long enough = isRecent(share) ? Math.min(share.wanted, soon) : share.least;
      hasHope |= !isDeadlocked(share);
      if (room >= Math.max(share.least, enough) && !(heldUp && isLarge)) {
        become(share, State.WORKING, Math.min(share.most, room));
        share.wake.run();
      } else {
        heldUp |= holdsUpOthers(share);
      }
    }
    if (!hasHope) {
      Share victim =
          Collections.max(
              line,
              Comparator.comparing((Share share) -> share.held > small())
                  .thenComparing(share -> share.held > 0)
                  .thenComparingLong(share -> share.age));
      become(victim, State.TURNED_AWAY, victim.held);
      victim.wake.run();
    }
  }

  private boolean holdsUpOthers(Share share) {
    return share.least > small()
        && isRecent(share)
        && roomFor(share, share.least, waitingOrIdle) >= share.least;
  }

  /** Whether it lacks memory that others who wait for memory hold. */
  private boolean isDeadlocked(Share share) {
    return roomFor(share, share.least, waiting) < share.least;
  }

  private boolean isRecent(Share share) {
    return clock.instant().isBefore(share.since.plus(PATIENCE));
  }

  /** The most that a share could have beside some others, in the class that a total puts it in. */
  private long roomFor(Share share, long total, Sum others) {
    long free = capacity - others.bytes + share.held;
    long ownLarge = share.held > small() ? share.held : 0;
    return Math.min(free, total > small() ? largest() - others.ofLarge + ownLarge : small());
  }

  private void become(Share share, State state, long total) {
    count(share, -1);
    share.state = state;
    share.held = total;
    count(share, 1);
    if (state == State.WAITING) {
      line.add(share);
    } else {
      line.remove(share);
    }
  }

  private void count(Share share, int sign) {
    List<Sum> sums =
        switch (share.state) {
          case WAITING -> List.of(all, waiting, waitingOrIdle);
          case IDLE -> List.of(all, waitingOrIdle);
          case WORKING, TURNED_AWAY -> List.of(all);
        };
    for (Sum sum : sums) {
      sum.bytes += sign * share.held;
      sum.ofLarge += share.held > small() ? sign * share.held : 0;
    }
  }
}
