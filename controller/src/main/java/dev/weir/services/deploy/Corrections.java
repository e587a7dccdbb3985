package dev.weir.services.deploy;

import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Waker;
import java.time.Duration;
import java.time.Instant;

/**
 * How often one object's drift has been undone of late. When another controller keeps changing it
 * back, healing at once would be a hot loop for both, so the pause before each correction doubles.
 */
final class Corrections {
  static final int FIGHT = 5;
  private static final Duration QUIET = Duration.ofMinutes(1);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);

  private int inARow;
  private Instant last = Instant.MIN;

  /** Starts the run that undoes new drift: at once, unless there is a fight. */
  void heal(Waker waker) {
    Duration pause = pause(Instant.now());
    if (pause.isZero()) {
      waker.wake();
    } else {
      waker.wakeWithin(pause);
    }
  }

  /** Counts a correction, and tells of it in the metrics and an event. */
  void report(ReconcileContext run, String drift) {
    boolean fight = add(Instant.now());
    run.countDriftCorrection(fight);
    if (fight) {
      run.warning(
          "DriftFight",
          drift
              + ", again and again, so corrections are slowing down; leave the field out of the manifest, or list it in spec.ignore");
    } else {
      run.event("DriftCorrected", drift + "; it has been restored");
    }
  }

  /** Counts a correction, and says whether it shows a fight. */
  synchronized boolean add(Instant now) {
    inARow = isOver(now) ? 1 : inARow + 1;
    last = now;
    return inARow >= FIGHT;
  }

  /** How long the next correction must wait. */
  synchronized Duration pause(Instant now) {
    return isOver(now) ? Duration.ZERO : currentPause();
  }

  private Duration currentPause() {
    return inARow < FIGHT
        ? Duration.ZERO
        : FIRST_PAUSE.multipliedBy(1L << Math.min(inARow - FIGHT, 8));
  }

  private boolean isOver(Instant now) {
    return now.isAfter(last.plus(QUIET).plus(currentPause()));
  }
}
