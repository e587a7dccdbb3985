package dev.weir.features.console;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the requests that one user has under way, so that no page or script takes the memory and
 * the connection that all share.
 */
final class Turns {
  /** Those that read the cluster, or hold an answer that is being sent. */
  static final int MOST_WORKING = 8;

  /** With those that wait for a turn, or for a change of the overview. */
  static final int MOST_OPEN = 200;

  private record Share(Semaphore open, Semaphore working) {}

  private final Duration patience;

  /** A share is forgotten once no request refers to it. */
  private final LoadingCache<String, Share> byUser =
      Caffeine.newBuilder()
          .weakValues()
          .build(_ -> new Share(new Semaphore(MOST_OPEN), new Semaphore(MOST_WORKING, true)));

  /** {@code patience} is how long a request waits for its turn. */
  Turns(Duration patience) {
    this.patience = patience;
  }

  /** For a request whose user is not known yet. */
  Ticket ticket() {
    return new Ticket();
  }

  /** What one request holds until it has been answered. */
  final class Ticket implements AutoCloseable {
    private @Nullable Share share;
    private boolean isWorking;

    void openFor(String user) {
      Share theirs = byUser.get(user);
      if (!theirs.open().tryAcquire()) {
        throw tooMany();
      }
      share = theirs;
    }

    void awaitTurn() throws InterruptedException {
      if (share != null && !isWorking) {
        isWorking = share.working().tryAcquire(patience.toMillis(), TimeUnit.MILLISECONDS);
        if (!isWorking) {
          throw tooMany();
        }
      }
    }

    @Override
    public void close() {
      if (share != null) {
        share.working().release(isWorking ? 1 : 0);
        share.open().release();
      }
    }
  }

  private static Refusal tooMany() {
    return new Refusal(429, "you have too many requests under way; close some tabs, or try again");
  }
}
