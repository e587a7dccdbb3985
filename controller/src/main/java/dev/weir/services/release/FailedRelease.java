package dev.weir.services.release;

import dev.weir.engines.plan.SyncPause;
import dev.weir.services.memory.OutOfRoomException;
import dev.weir.values.fault.WeirException;
import java.util.Objects;

/** An action went wrong, and its revision is stored as failed. */
public final class FailedRelease extends WeirException {
  /** Ends a wait that nobody needs any more, or an action that a pause has overtaken. */
  static final class Interruption extends WeirException {
    Interruption() {
      super("the wait was canceled, since the HelmRelease, its values or its chart changed");
    }

    Interruption(SyncPause pause) {
      super("it was stopped, since " + pause);
    }
  }

  FailedRelease(String message, WeirException cause) {
    super(message, cause);
  }

  /** Whether it was given up, and so says nothing about the chart or the values. */
  public boolean wasInterrupted() {
    return isInterruption(Objects.requireNonNull(getCause()));
  }

  /** Weir's own wait for memory is one too: it must not lead to a rollback or an uninstall. */
  static boolean isInterruption(Throwable cause) {
    return WeirException.behind(cause, Interruption.class).isPresent()
        || OutOfRoomException.behind(cause).filter(OutOfRoomException::wasTurnedAway).isPresent();
  }
}
