package dev.weir.services.runtime;

import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;

/**
 * Tells when writes that only inform should wait: Normal events, and the status that says a run is
 * under way. With hundreds of runs in line, they would take a fifth of the API server's time.
 *
 * @param runsWait whether runs are in line for a worker
 */
record Rush(BooleanSupplier runsWait) {
  static final Rush NONE = new Rush(() -> false);

  private static final Duration LONGEST_DELAY = Duration.ofSeconds(15);

  boolean holdsBack(Instant since) {
    return Instant.now().isBefore(since.plus(LONGEST_DELAY)) && runsWait.getAsBoolean();
  }
}
