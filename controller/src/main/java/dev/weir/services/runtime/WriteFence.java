package dev.weir.services.runtime;

import dev.weir.clients.http.Pause;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds writes back while this process's Lease may have lapsed. A process that was frozen thaws
 * with runs in progress, and they would write before the election has learnt of the new leader.
 */
public final class WriteFence {
  private static final Duration LOOK_AGAIN = Duration.ofMillis(50);

  /** A moment on both clocks: the steady one stands still while a machine is suspended. */
  record Moment(long nanos, Instant time) {}

  private final Duration term;
  private final LongSupplier nanoTime;
  private final InstantSource clock;
  private volatile @Nullable Moment renewed;

  /** Writes may start for {@code term} after each renewal. That must be less than the Lease's. */
  public WriteFence(Duration term, LongSupplier nanoTime, InstantSource clock) {
    this.term = term;
    this.nanoTime = nanoTime;
    this.clock = clock;
  }

  Moment now() {
    return new Moment(nanoTime.getAsLong(), clock.instant());
  }

  /** Takes when the renewal was sent. Its answer may have been long on the way. */
  void renewed(Moment sent) {
    renewed = sent;
  }

  void giveUp() {
    renewed = null;
  }

  boolean isOpen() {
    Moment last = renewed;
    return last != null
        && nanoTime.getAsLong() - last.nanos() < term.toNanos()
        && clock.instant().isBefore(last.time().plus(term));
  }

  /** It does not wait long: the election soon either renews the Lease or ends the process. */
  public void awaitOpen() {
    while (!isOpen()) {
      Pause.take(LOOK_AGAIN);
    }
  }
}
