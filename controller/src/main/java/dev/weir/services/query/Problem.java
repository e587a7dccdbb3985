package dev.weir.services.query;

import dev.weir.engines.gate.WaitReason;
import dev.weir.engines.plan.SyncPause;
import dev.weir.services.runtime.Pauses;
import dev.weir.services.runtime.Status;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One thing that keeps an object from being simply ready.
 *
 * @param reason as in a condition
 * @param message its first line holds the cause
 */
public record Problem(
    ObjectId object,
    State state,
    String reason,
    String message,
    Optional<Instant> since,
    Optional<SyncPause> pause) {
  static final String NOT_FOUND = "Missing";
  static final String GONE = "Gone";
  static final String CYCLE = "DependencyCycle";
  static final String NOT_OBSERVED = "NotObserved";
  static final String CONFLICT = "OwnershipConflict";
  static final String UNHEALTHY = "Unhealthy";

  public Problem(
      ObjectId object, State state, String reason, String message, Optional<Instant> since) {
    this(object, state, reason, message, since, Optional.empty());
  }

  /** A pause that cannot be read never ends, which is a fault. */
  static Problem of(SyncPause pause) {
    return new Problem(
        pause.object(),
        pause.isUnreadable() ? State.FAILING : State.PAUSED,
        pause.isUnreadable() ? Pauses.INVALID : Status.PAUSED,
        "it " + pause.describe(),
        Optional.empty(),
        Optional.of(pause));
  }

  /** Whether others refer to the object, and it does not exist. */
  public boolean isMissing() {
    return reason.equals(NOT_FOUND);
  }

  /** Whether it is a change that waits, or has been rolled back. */
  public boolean isHeldChange() {
    return WaitReason.isOne(reason);
  }

  Problem reworded(UnaryOperator<String> wording) {
    return new Problem(object, state, reason, wording.apply(message), since, pause);
  }

  static Problem missing(ObjectId object) {
    return new Problem(object, State.FAILING, NOT_FOUND, "it does not exist", Optional.empty());
  }
}
