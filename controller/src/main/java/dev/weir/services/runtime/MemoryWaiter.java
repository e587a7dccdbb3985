package dev.weir.services.runtime;

import dev.weir.services.memory.MemoryBudget;
import java.time.Duration;

/** A run that waits for memory gives up its worker, so small runs go on meanwhile. */
record MemoryWaiter(ReconcileContext run) implements MemoryBudget.Waiter {
  private static final Duration RETRY = Duration.ofSeconds(5);

  @Override
  public void pause(Duration longest) {
    run.pause(longest);
  }

  @Override
  public void nudge() {
    run.waker().nudge();
  }

  /** A wait can take minutes, and who suspends an object meanwhile means this run too. */
  @Override
  public boolean isOutdated() {
    return run.isSuperseded() && run.hasNewSpec();
  }

  @Override
  public void retry() {
    run.waker().wakeWithin(RETRY);
  }
}
