package dev.weir.services.gate;

import dev.weir.engines.gate.DeployRecord;
import dev.weir.engines.gate.Pin;
import dev.weir.engines.gate.Version;
import dev.weir.engines.gate.WaitReason;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * One run's way through the gates.
 *
 * <p>A run asks {@link #admit} what it may write, and writes only that. It calls {@link #applied}
 * once all is written and pruned, and then {@link #healthy} or {@link #unhealthy}. A change that is
 * not written to its end comes before the gates again in each run, so a retry obeys windows too.
 *
 * <p>An owner has a {@link DeployRecord} only while a policy selects it, a rollback concerns it or
 * a dependency holds its change. Any other owner costs no request here.
 */
public final class Passage {
  public static final String NOT_HEALED = "NotHealed";

  /** What a run does with its candidate once that is admitted. */
  public enum Work {
    /** Writes what differs, so that the applied version is only healed. */
    APPLY,
    /** Writes all and runs hooks, as an upgrade does. Even the applied version obeys windows. */
    RELEASE,
    /** Writes none of it, as after its last retry. Only a rollback keeps such a run back. */
    NONE
  }

  private final ReconcileContext run;
  private final Status status;
  private final Deployable owner;
  private final OwnerRecord stored;
  private final Gatekeeper keeper;

  Passage(Gates gates, ReconcileContext run, Deployable owner) {
    this.run = run;
    this.status = run.status();
    this.owner = owner;
    this.stored = new OwnerRecord(gates, run, owner);
    this.keeper = new Gatekeeper(gates, run, owner, stored);
  }

  /** Whether a policy rolls back what fails its health check, so that there must be one. */
  public boolean rollsBack() {
    return stored.policies().rollingBack().isPresent();
  }

  /** The owner as policies see it: with its labels, and with those that it may not drop yet. */
  public List<Deployable.Selected> selected() {
    return Stream.concat(
            Stream.of(run.metadata().labels()), stored.get().map(DeployRecord::labels).stream())
        .distinct()
        .map(labels -> new Deployable.Selected(owner.owner().id(), labels))
        .toList();
  }

  /** Takes the dependencies whose own change is held. */
  public Admission admit(Candidate coming, List<ObjectId> heldDependencies) {
    return admit(coming, heldDependencies, Work.APPLY);
  }

  /** A run may ask again when its work changes. */
  public Admission admit(Candidate coming, List<ObjectId> heldDependencies, Work work) {
    return Failure.during(Gates.FAILED, () -> keeper.decide(coming, heldDependencies, work));
  }

  /** Whether the gates may keep back even a run that has no change and no held dependency. */
  public boolean isInForce() {
    return keeper.isInForce();
  }

  /**
   * For a run that cannot tell what its owner wants, as when the build fails. Healing and a
   * rollback go on all the same. It is empty for an owner of which the gates keep no record.
   */
  public Optional<Admission> admitWithoutCandidate() {
    return keeper.admitWithoutCandidate();
  }

  /** Call once all that was admitted is written and pruned. */
  public void applied() {
    keeper.applied();
  }

  /**
   * The prune of this run must spare what is older. That is the epoch, but for a rollback by a
   * policy, whose plan nobody has seen.
   */
  public Instant sparesBefore() {
    return stored
        .get()
        .filter(record -> record.pin() != null && record.pin().isAutomatic())
        .map(record -> Instant.ofEpochSecond(record.changedAt()))
        .orElse(Instant.EPOCH);
  }

  /** Has the owner's dependants wait for another's change, unless one of its own waits. */
  public void waitsWith(List<ObjectId> others) {
    if (!others.isEmpty() && !status.isTrue(Status.CHANGE_HELD)) {
      keeper.holds().showNoChange(others);
    }
  }

  /**
   * For an owner that keeps its own record of what it has written: the cluster has exactly this
   * version, which the snapshot describes better than any that is stored.
   */
  public void found(VersionSnapshot snapshot) {
    Version version = snapshot.version();
    stored.ifPresent(record ->
        stored
            .storage()
            .save(record.beginning(version).completing(UUID.randomUUID().toString()), snapshot));
  }

  /** Call when the owner has itself returned to the applied version after a failure. */
  public void undone() {
    stored.ifPresent(record -> stored.storage().save(record.undoing()));
  }

  /** The snapshot of a version on record, unless it is lost. */
  public Optional<VersionSnapshot> stored(Version version) {
    return keeper.versions().stored(version);
  }

  /** Call once the objects have passed their health checks, and Ready is set. */
  public void healthy() {
    stored.ifPresent(record -> stored.storage().save(record.passing()));
    // A parent's health check and a promotion must not take what is left for the change's success.
    keeper
        .holdingPin()
        .filter(Pin::isAutomatic)
        .map(pin -> pin.asWait().message())
        .ifPresent(message -> {
          status.markFalse(Status.READY, WaitReason.ROLLED_BACK.toString(), message);
          status.markTrue(Status.STALLED, WaitReason.ROLLED_BACK.toString(), message);
        });
  }

  /**
   * Call when a health check has failed. If a policy rolls the change back, the next run does so at
   * once.
   *
   * @param failure completes "since the ...", as in "health check failed after 5m"
   */
  public void unhealthy(String failure) {
    stored
        .policies()
        .rollingBack()
        .ifPresent(policy ->
            stored.ifPresent(record -> keeper.rollbacks().afterFailure(record, policy, failure)));
  }

  /** Whether the owner is Ready, or would be but for the change that was rolled back. */
  public boolean isSettled() {
    return status
        .condition(Status.READY)
        .filter(ready ->
            ready.status().equals("True")
                || (keeper.holdingPin().isPresent() && WaitReason.ROLLED_BACK.is(ready.reason())))
        .isPresent();
  }

  /** Ends a run that was given {@link Admission.Rest}. */
  public Outcome rest(Duration interval) {
    keeper.holds().showRest();
    return new Outcome.Done(interval);
  }

  /**
   * For an owner that is being deleted with its objects: ends the run unless that passes windows
   * and approval. A namespace that is going takes no new Approval, so nothing in one waits.
   */
  public void requireDeletable() {
    keeper.requireDeletable();
  }

  /** Removes all that the gates keep of the owner. Call it last when the owner goes. */
  public void forget() {
    keeper.forget();
  }

  /** What the gates remember of the owner, if anything. */
  public Optional<DeployRecord> record() {
    return stored.get();
  }
}
