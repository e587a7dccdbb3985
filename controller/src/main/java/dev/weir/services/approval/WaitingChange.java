package dev.weir.services.approval;

import static dev.weir.engines.gate.WaitReason.AWAITING_APPROVAL;
import static dev.weir.engines.gate.WaitReason.OUTSIDE_WINDOW;
import static dev.weir.engines.gate.WaitReason.POLICY_INVALID;
import static dev.weir.engines.gate.WaitReason.ROLLED_BACK;

import dev.weir.api.hold.HeldChange;
import dev.weir.api.hold.HeldChange.Cause;
import dev.weir.api.hold.HoldSpec;
import dev.weir.engines.gate.WaitReason;
import dev.weir.services.deploy.Holds;
import dev.weir.services.query.Revisions;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The Hold of a change or of a rollback's plan, and what an Approval would do for it. */
public record WaitingChange(HoldSpec hold, HeldChange change) {
  /** Empty for the Hold of a prune. */
  public static Optional<WaitingChange> of(HoldSpec hold) {
    return Optional.ofNullable(hold.change()).map(change -> new WaitingChange(hold, change));
  }

  public ObjectId owner() {
    return Holds.ownerOf(hold);
  }

  /** Such as "a change of 2 objects, from main@1a2b3c4d to main@5e6f7a8b". */
  public String describe() {
    String from = Revisions.shorten(change.appliedRevision());
    String to = Revisions.shorten(change.revision());
    String objects = Plural.objects(hold.count());
    if (to.isEmpty()) {
      return "its deletion, with " + objects;
    }
    return "a %s of %s, %s"
        .formatted(
            change.request().isEmpty() ? "change" : "rollback",
            objects,
            from.isEmpty() || from.equals(to) ? "at " + to : "from " + from + " to " + to);
  }

  /** The waits that only an override ends. */
  public List<Cause> windows() {
    return change.waits().stream().filter(cause -> OUTSIDE_WINDOW.is(cause.reason())).toList();
  }

  /** What it still waits for once it is approved. */
  public List<Cause> waitsAfter(Consent consent) {
    return change.waits().stream()
        .filter(cause -> !AWAITING_APPROVAL.is(cause.reason()))
        .filter(cause -> !(consent.override() && OUTSIDE_WINDOW.is(cause.reason())))
        .toList();
  }

  /** Whether an Approval would end any of its waits. */
  public boolean isHelpedBy(Consent consent) {
    return waitsAfter(consent).size() < change.waits().size();
  }

  /** Fails with the {@link #objectionToApproval objection}, if there is one. */
  public void requireApprovable(Consent consent) {
    objectionToApproval(consent)
        .ifPresent(objection -> {
          throw new WeirException("nothing was approved: " + objection);
        });
  }

  /** Why approving it would do nothing, and what to do instead. */
  public Optional<String> objectionToApproval(Consent consent) {
    if (waitsFor(POLICY_INVALID)) {
      return Optional.of(
          "no approval releases a change while a DeployPolicy cannot be read; correct the policy first");
    }
    if (waitsFor(ROLLED_BACK)) {
      return Optional.of(
          "%s was rolled back, and no approval ends that; commit a fix, or run `weir resume %s`"
              .formatted(owner(), owner()));
    }
    if (isHelpedBy(consent)) {
      return Optional.empty();
    }
    if (waitsFor(OUTSIDE_WINDOW)) {
      return Optional.of(
          "the change needs no approval, or has one; to let it through outside its window, pass --override --reason TEXT");
    }
    return Optional.of(
        consent.override()
            ? "the change waits neither for an approval nor for a window, and an override passes nothing else"
            : "the change needs no approval, or has one, and goes by itself");
  }

  /** Why the rollback that it plans cannot go now. */
  public Optional<String> objectionToRollback(Consent consent) {
    if (!change.problem().isEmpty()) {
      return Optional.of(owner() + " cannot be rolled back: " + change.problem());
    }
    List<Cause> left = waitsAfter(consent);
    if (left.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "a rollback passes the gates like any change: "
            + messagesOf(left)
            + (left.stream().allMatch(cause -> OUTSIDE_WINDOW.is(cause.reason()))
                ? "; to go on, pass --override --reason TEXT"
                : ""));
  }

  public static String messagesOf(List<Cause> causes) {
    return causes.stream().map(Cause::message).collect(Collectors.joining("; "));
  }

  private boolean waitsFor(WaitReason reason) {
    return change.waits().stream().anyMatch(cause -> reason.is(cause.reason()));
  }
}
