package dev.weir.services.gate;

import dev.weir.clients.kube.KubeException;
import dev.weir.engines.gate.DeployRecord;
import dev.weir.engines.gate.GateMark;
import dev.weir.engines.gate.Pin;
import dev.weir.engines.gate.Version;
import dev.weir.engines.gate.WaitReason;
import dev.weir.services.deploy.Finalization;
import dev.weir.services.deploy.OwnerInventory;
import dev.weir.services.memory.OutOfRoomException;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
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
  private final InstantSource clock;
  private final RecordStorage storage;
  private final OwnerPolicies selection;
  private final Versions versions;
  private final Approvals approvals;
  private final ChangeHolds holds;
  private final Judge judge;
  private final Rollbacks rollbacks;
  private final Optional<RollbackRequest> request;

  /** Of the rollback that waits to be confirmed, if one does. Its Approval must stay. */
  private String rollbackToken = "";

  /** The pin, if it keeps back what the owner wants in this run. */
  private Optional<Pin> holdingPin = Optional.empty();

  Passage(Gates gates, ReconcileContext run, Deployable owner) {
    this.run = run;
    this.status = run.status();
    this.owner = owner;
    this.clock = gates.clock();
    this.storage = new RecordStorage(run, owner.owner().id(), gates.namespace());
    this.selection = OwnerPolicies.of(gates.policies(), run, owner, record());
    this.versions = new Versions(run, owner, storage);
    this.approvals = new Approvals(run, gates.namespace());
    this.holds = new ChangeHolds(run, owner.owner(), approvals.namespace());
    this.judge = new Judge(gates, run, selection.policies(), approvals);
    this.rollbacks = new Rollbacks(run, judge, versions, holds);
    this.request =
        RollbackRequest.of(
            run.metadata().annotations().get(RollbackRequest.ANNOTATION), clock.instant());
    if (run.metadata().deletionTimestamp() == null
        && record()
            .map(found -> Instant.ofEpochSecond(found.changedAt()))
            .filter(owner::wasRunByAnotherSince)
            .isPresent()) {
      // Healing by this record would undo all that the other has applied.
      forget();
      status.remove(Status.CHANGE_HELD);
    }
  }

  /** Whether a policy rolls back what fails its health check, so that there must be one. */
  public boolean rollsBack() {
    return selection.rollingBack().isPresent();
  }

  /** The owner as policies see it: with its labels, and with those that it may not drop yet. */
  public List<Deployable.Selected> selected() {
    return Stream.concat(
            Stream.of(run.metadata().labels()), record().map(DeployRecord::labels).stream())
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
    return Failure.during(Gates.FAILED, () -> decide(coming, heldDependencies, work));
  }

  /** Whether the gates may keep back even a run that has no change and no held dependency. */
  public boolean isInForce() {
    return !selection.isEmpty() || request.isPresent() || isMarked();
  }

  /**
   * For a run that cannot tell what its owner wants, as when the build fails. Healing and a
   * rollback go on all the same. It is empty for an owner of which the gates keep no record.
   */
  public Optional<Admission> admitWithoutCandidate() {
    return Failure.during(
        Gates.FAILED,
        () -> {
          Optional<DeployRecord> found =
              request.isPresent() || isMarked()
                  ? Optional.of(answered(begin(owner.applied()), Optional.empty()))
                  : Optional.empty();
          found
              .filter(record -> record.pin() != null && !record.isAt(record.pin().target()))
              .map(DeployRecord::pin)
              .ifPresent(holds::showPin);
          return found.map(this::meanwhile);
        });
  }

  private Admission decide(Candidate coming, List<ObjectId> held, Work work) {
    // Without a record, it may take a render to tell that there is no change.
    boolean isIdle = work == Work.NONE || (work == Work.APPLY && !owner.appliesSnapshots());
    if (!needsRecord(coming, isIdle ? List.of() : held)) {
      forget();
      holds.showNoChange(held);
      return new Admission.Apply();
    }
    Version version = coming.version().get();
    DeployRecord record = begin(appliedBeside(coming));
    if (selection.isEmpty() && held.isEmpty() && record.pin() == null && !record.isAt(version)) {
      // Nothing keeps it back, so it is what the plan of a rollback starts from.
      record = record.beginning(version);
      save(record, coming);
    }
    record = answered(record, Optional.of(version));
    holdingPin = pinHolding(record, version);
    if (selection.leaving().isEmpty()) {
      record = record.withLabels(run.metadata().labels());
      if (holdingPin.isEmpty() && work == Work.NONE) {
        storage.save(record.withPin(null));
        holds.clear(ChangeHolds.Slot.CHANGE);
        holds.showNoChange(held);
        return new Admission.Apply();
      }
      if (holdingPin.isEmpty() && record.isAt(version)) {
        return work == Work.RELEASE
            ? repeated(record.withPin(null), coming, held)
            : unchanged(record.withPin(null), coming, held);
      }
    }
    record = record.seeing(version, clock.instant());
    storage.save(record);
    Verdict verdict = verdictOn(record, version, coming.promoted(), held);
    approvals.deleteAllBut(List.of(verdict.token(), rollbackToken));
    if (!verdict.passes()) {
      holds.showChange(
          verdict,
          versions
              .planFor(record, version.revision(), coming.snapshot())
              .leaving(selection.leaving()));
      // Healing may take long, and dependants wait for the word.
      // A pin shows only with its rollback's progress, or the old Ready would pass for the outcome.
      if (holdingPin.isEmpty() || record.isAt(holdingPin.get().target())) {
        run.publish();
      }
      return meanwhile(record);
    }
    boolean isUnderWay =
        record.pin() == null
            && record.newest().filter(version::isSameAs).isPresent()
            && status.isTrue(Status.READY)
            && !status.isTrue(Status.CHANGE_HELD);
    if (isUnderWay && isPutOff(record)) {
      // All else is written, so a run for the paused objects is no news.
      holds.showNoChange(held);
      return new Admission.Apply();
    }
    save(record.withPin(null).changing(clock.instant()).beginning(version), coming);
    holds.showRelease("Applying revision " + version.revision(), verdict);
    // Dependants must see the owner at work as soon as they see its hold end.
    mark(GateMark.ADMITTED);
    status.progressing("Applying revision " + version.revision());
    run.publish();
    return new Admission.Apply();
  }

  private boolean needsRecord(Candidate coming, List<ObjectId> held) {
    if (!selection.isEmpty() || request.isPresent()) {
      return true;
    }
    if (!isMarked() && held.isEmpty()) {
      return false;
    }
    Version version = coming.version().get();
    boolean isApplied =
        record()
            .map(record -> record.isAt(version))
            .orElseGet(() -> appliedBeside(coming).filter(version::isSameAs).isPresent());
    return (!isApplied && !held.isEmpty())
        || record().flatMap(record -> pinHolding(record, version)).isPresent();
  }

  private Optional<Version> appliedBeside(Candidate coming) {
    return coming.isApplied() && !status.isTrue(Status.CHANGE_HELD)
        ? Optional.of(coming.version().get())
        : owner.applied();
  }

  private Optional<Pin> pinHolding(DeployRecord record, Version coming) {
    return Optional.ofNullable(record.pin())
        .filter(pin -> pin.holds(coming, run.metadata().annotations()));
  }

  /** The record, which is made if there is none. */
  private DeployRecord begin(Optional<Version> applied) {
    boolean isNew = record().isEmpty();
    if (isNew) {
      storage.save(
          new DeployRecord(
              run.metadata().uid(),
              UUID.randomUUID().toString(),
              run.metadata().labels(),
              applied.orElse(null),
              List.of(),
              owner.healthy().stream().limit(1).toList(),
              null,
              null,
              clock.instant().getEpochSecond()));
    }
    mark(GateMark.GUARDED);
    if (isNew) {
      run.publish();
    }
    return record().orElseThrow();
  }

  /** The record once a request for a rollback has had its answer. */
  private DeployRecord answered(DeployRecord record, Optional<Version> coming) {
    rollbackToken = rollbacks.answer(request, record, coming).orElse("");
    return record().orElseThrow();
  }

  private Admission unchanged(DeployRecord record, Candidate coming, List<ObjectId> held) {
    save(record, coming);
    storage.dropFromMemory();
    holds.clear(ChangeHolds.Slot.CHANGE);
    holds.showNoChange(held);
    approvals.deleteAllBut(List.of(rollbackToken));
    return new Admission.Apply();
  }

  private Admission repeated(DeployRecord record, Candidate coming, List<ObjectId> held) {
    Version version = coming.version().get();
    Verdict verdict = judge.judgeRepeat(record.tokenFor(List.of(version.digest(), "again")));
    approvals.deleteAllBut(List.of(verdict.token(), rollbackToken));
    storage.save(record);
    if (!verdict.passes()) {
      holds.showChange(verdict, versions.planFor(record, version.revision(), coming.snapshot()));
      run.publish();
      return meanwhile(record);
    }
    holds.showRelease("Applying revision " + version.revision(), verdict);
    holds.showNoChange(held);
    return new Admission.Apply();
  }

  /**
   * Stores a record whose newest version is the candidate. A snapshot has the spec to heal by,
   * which may change while the objects do not.
   */
  private void save(DeployRecord record, Candidate coming) {
    run.flag(NOT_HEALED, "", "");
    if (record.newest().filter(storage::has).isPresent()
        && status.get("observedGeneration").asLong(run.metadata().generation())
            == run.metadata().generation()) {
      storage.save(record);
    } else {
      storage.save(record, coming.snapshot().get());
    }
  }

  private Verdict verdictOn(
      DeployRecord record, Version version, String promoted, List<ObjectId> held) {
    String token =
        record.tokenFor(
            List.of(version.digest(), owner.prunes(), owner.forces(), selection.leaving()));
    if (holdingPin.isPresent()) {
      return Verdict.only(token, List.of(holdingPin.get().asWait()));
    }
    Instant firstSeen = Instant.ofEpochSecond(Objects.requireNonNull(record.seen()).since());
    return judge.judge(
        token,
        Stream.concat(
                judge.promotionOf(promoted, firstSeen).stream(),
                held.stream().map(ChangeHolds::waitFor))
            .toList());
  }

  /** What may be written while a change waits. */
  private Admission meanwhile(DeployRecord record) {
    Pin pin = record.pin();
    Admission admission;
    try {
      admission = pin == null ? versions.healable(record) : restore(record, pin.target());
    } catch (KubeException | OutOfRoomException passing) {
      throw passing;
    } catch (WeirException e) {
      run.flag(
          NOT_HEALED,
          "CannotRebuild",
          "No object is touched until a change passes, since the revision to keep cannot be rebuilt: "
              + WeirException.messageOf(e));
      return new Admission.Rest(Optional.empty());
    }
    run.flag(NOT_HEALED, "", "");
    return admission;
  }

  private Admission restore(DeployRecord record, Version target) {
    Snapshot snapshot = versions.hidden(versions.require(target)).at(target);
    if (!record.isAt(target)) {
      storage.save(record.beginning(target));
      // It stays guarded, since its source does not tell other owners what it wants now.
      status.progressing("Rolling back to revision " + target.revision());
      run.publish();
    }
    return new Admission.Restore(snapshot);
  }

  /**
   * The prune of this run must spare what is older. That is the epoch, but for a rollback by a
   * policy, whose plan nobody has seen.
   */
  public Instant sparesBefore() {
    return record()
        .filter(record -> record.pin() != null && record.pin().isAutomatic())
        .map(record -> Instant.ofEpochSecond(record.changedAt()))
        .orElse(Instant.EPOCH);
  }

  /** Has the owner's dependants wait for another's change, unless one of its own waits. */
  public void waitsWith(List<ObjectId> others) {
    if (!others.isEmpty() && !status.isTrue(Status.CHANGE_HELD)) {
      holds.showNoChange(others);
    }
  }

  /** Call once all that was admitted is written and pruned. */
  public void applied() {
    withRecord(record -> {
      if (record.begun().isEmpty()) {
        return;
      }
      mark(GateMark.GUARDED);
      if (record.pin() == null && !selection.isEmpty() && isPutOff(record)) {
        // The pause may end in a freeze, so the rest of the change must come before the gates
        // again.
        return;
      }
      DeployRecord done = record.completing(UUID.randomUUID().toString());
      storage.save(record.pin() == null ? done.withLabels(run.metadata().labels()) : done);
      approvals.deleteAllBut(List.of(rollbackToken));
      if (!selection.leaving().isEmpty() || record.pin() != null) {
        run.waker().wake();
      }
    });
  }

  private boolean isPutOff(DeployRecord record) {
    return owner.appliesSnapshots()
        && run.pauses().ofObjects().stream()
            .anyMatch(pause -> versions.isChanging(record, pause.object()));
  }

  /**
   * For an owner that keeps its own record of what it has written: the cluster has exactly this
   * version, which the snapshot describes better than any that is stored.
   */
  public void found(Snapshot snapshot) {
    Version version = snapshot.version();
    withRecord(record ->
        storage.save(record.beginning(version).completing(UUID.randomUUID().toString()), snapshot));
  }

  /** Call when the owner has itself returned to the applied version after a failure. */
  public void undone() {
    withRecord(record -> storage.save(record.undoing()));
  }

  /** The snapshot of a version on record, unless it is lost. */
  public Optional<Snapshot> stored(Version version) {
    return versions.stored(version);
  }

  /** Call once the objects have passed their health checks, and Ready is set. */
  public void healthy() {
    withRecord(record -> storage.save(record.passing()));
    // A parent's health check and a promotion must not take what is left for the change's success.
    holdingPin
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
    selection
        .rollingBack()
        .ifPresent(policy -> withRecord(record -> rollbacks.afterFailure(record, policy, failure)));
  }

  /** Whether the owner is Ready, or would be but for the change that was rolled back. */
  public boolean isSettled() {
    return status
        .condition(Status.READY)
        .filter(ready ->
            ready.status().equals("True")
                || (holdingPin.isPresent() && WaitReason.ROLLED_BACK.is(ready.reason())))
        .isPresent();
  }

  /** Ends a run that was given {@link Admission.Rest}. */
  public Outcome rest(Duration interval) {
    holds.showRest();
    return new Outcome.Done(interval);
  }

  /**
   * For an owner that is being deleted with its objects: ends the run unless that passes windows
   * and approval. A namespace that is going takes no new Approval, so nothing in one waits.
   */
  public void requireDeletable() {
    if (selection.isEmpty()
        || storage.isClosed()
        || new OwnerInventory(run).entries().isEmpty()
        || Finalization.isNamespaceGoing(run)) {
      return;
    }
    Failure.during(
        Gates.FAILED,
        () -> {
          Verdict verdict =
              judge.judge(begin(owner.applied()).tokenFor(List.of("deletion")), List.of());
          if (!verdict.passes()) {
            holds.showChange(verdict, versions.planForDeletion());
            throw Failure.waiting(
                    verdict.reason().toString(), "The deletion waits: " + verdict.summary())
                .quietly();
          }
          holds.showRelease("Deleting the objects", verdict);
          mark(GateMark.ADMITTED);
          run.publish();
        });
  }

  /** Removes all that the gates keep of the owner. Call it last when the owner goes. */
  public void forget() {
    if (isMarked()) {
      holds.clearAll();
      approvals.deleteAllBut(List.of());
      storage.delete();
      status.remove(GateMark.TYPE, NOT_HEALED);
    }
  }

  /** One that a kill has left without the mark may be out of date, and counts for nothing. */
  public Optional<DeployRecord> record() {
    return isMarked() ? storage.record() : Optional.empty();
  }

  private void withRecord(Consumer<DeployRecord> step) {
    Failure.during(Gates.FAILED, () -> record().ifPresent(step));
  }

  private boolean isMarked() {
    return status.condition(GateMark.TYPE).isPresent();
  }

  private void mark(String reason) {
    status.markTrue(GateMark.TYPE, reason, selection.toString());
  }
}
