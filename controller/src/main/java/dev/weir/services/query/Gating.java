package dev.weir.services.query;

import dev.weir.engines.gate.WaitReason;
import dev.weir.services.query.FluxObject.Condition;
import dev.weir.services.runtime.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What an owner's conditions say of release control: a held change, a pin, or no healing. */
record Gating(FluxObject owner) {
  /** The condition of a change of its own that waits. */
  Optional<Condition> heldChange() {
    return owner.condition(Status.CHANGE_HELD).filter(Condition::isTrue);
  }

  /** Whether it waits for another owner's change, with or without one of its own. */
  boolean isBehindAnother() {
    return owner
        .condition(Status.CHANGE_HELD)
        .filter(held -> WaitReason.DEPENDENCY_HELD.is(held.reason()))
        .isPresent();
  }

  boolean waits() {
    return heldChange().isPresent() || isBehindAnother();
  }

  /** Whether the wait explains all that its Ready condition and its old revision would suggest. */
  boolean explainsStatus() {
    return waits()
        && owner.isObserved()
        && owner
            .ready()
            .filter(ready -> ready.isTrue() || WaitReason.isOne(ready.reason()))
            .isPresent();
  }

  /**
   * Its own problems.
   *
   * @param hasBlocker whether another object has the row for what it waits for
   */
  List<Problem> problems(boolean hasBlocker) {
    List<Problem> problems = new ArrayList<>();
    heldChange()
        .filter(_ -> !(hasBlocker && isBehindAnother()))
        .ifPresent(held -> problems.add(Progress.problem(owner, stateOf(held.reason()), held)));
    owner
        .condition(Status.NOT_HEALED)
        .filter(Condition::isTrue)
        .ifPresent(flag ->
            problems.add(
                new Problem(
                    owner.id(), State.HELD, Status.NOT_HEALED, flag.message(), flag.since())));
    return problems;
  }

  private State stateOf(String reason) {
    if (WaitReason.ROLLED_BACK.is(reason)) {
      // Only a rollback that a policy has made leaves its owner not Ready for this reason.
      return owner.ready().filter(ready -> ready.reason().equals(reason)).isPresent()
          ? State.FAILING
          : State.HELD;
    }
    return WaitReason.AWAITING_APPROVAL.is(reason) || WaitReason.POLICY_INVALID.is(reason)
        ? State.HELD
        : State.GATED;
  }

  /** What to do about a problem that {@link #problems} has given; empty for any other. */
  static Optional<String> adviceOn(Problem problem) {
    if (problem.reason().equals(Status.NOT_HEALED)) {
      return Optional.of(
          "Let the held change pass, or restore the applied revision in its source.");
    }
    return WaitReason.of(problem.reason())
        .map(reason ->
            switch (reason) {
              case POLICY_INVALID ->
                  "Mend what the message names. `kubectl get deploypolicies -A` shows how each policy was read.";
              case ROLLED_BACK ->
                  "Commit a fix. To apply what was rolled back after all, run `weir resume %s`.";
              case AWAITING_APPROVAL ->
                  "See the diff and approve it with `weir approve %s`, or revert the commit.";
              case OUTSIDE_WINDOW ->
                  "Wait for the window. For a hot-fix, run `weir approve %s --override --reason TEXT`.";
              case AWAITING_PROMOTION ->
                  "Wait, or run `weir why` on the owner that gets the revision first.";
              case DEPENDENCY_HELD ->
                  "Wait, or run `weir why` on the owner whose change has to go first.";
            })
        .map(advice -> advice.replace("%s", problem.object().toString()));
  }
}
