package dev.weir.services.runtime;

import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Holds back the status write that says a run is under way. Most runs end before anyone could read
 * it, and it costs the API server more than applying an object does.
 */
final class Progress {
  private static final Duration DELAY = Duration.ofSeconds(2);

  private @Nullable Runnable pending;

  synchronized void showSoon(Runnable write, Rush rush) {
    pending = write;
    Instant since = Instant.now();
    Thread.startVirtualThread(() -> {
      try {
        do {
          Thread.sleep(DELAY);
        } while (isPending(write) && rush.holdsBack(since));
        show(write);
      } catch (InterruptedException | WeirException _) {
        // The run's own next write meets the same fault, and reports it.
      }
    });
  }

  /** Waits for a write that has begun, so that it cannot land on top of a later status. */
  synchronized void drop() {
    pending = null;
  }

  private synchronized boolean isPending(Runnable write) {
    return write.equals(pending);
  }

  private synchronized void show(Runnable write) {
    if (isPending(write)) {
      pending = null;
      write.run();
    }
  }
}
