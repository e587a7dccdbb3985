package dev.weir.services.query;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Counts events, so that a thread can wait for one that it has not seen. */
final class Signal {
  private long count;

  synchronized void raise() {
    count++;
    notifyAll();
  }

  synchronized long count() {
    return count;
  }

  /** Waits until the count has passed {@code seen}; false if the time is up first. */
  synchronized boolean await(long seen, Duration atMost) throws InterruptedException {
    long end = System.nanoTime() + atMost.toNanos();
    while (count == seen && end - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
    return count != seen;
  }
}
