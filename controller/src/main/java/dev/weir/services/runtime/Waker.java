package dev.weir.services.runtime;

import dev.weir.values.manifest.Key;
import java.time.Duration;

/** Reaches an object's runs from outside them, such as from a watch. No method blocks. */
public final class Waker {
  private final WorkQueue queue;
  private final Key key;

  Waker(WorkQueue queue, Key key) {
    this.queue = queue;
    this.key = key;
  }

  /** Asks for a run ahead of routine work. */
  public void wake() {
    queue.add(key, true);
  }

  /** Asks for a run within the given time. */
  public void wakeWithin(Duration delay) {
    queue.addAfter(key, delay);
  }

  /** Ends a {@link ReconcileContext#pause}, so that the run looks again at what it waits for. */
  public void nudge() {
    queue.nudge(key);
  }
}
