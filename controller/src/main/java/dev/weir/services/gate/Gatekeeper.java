package dev.weir.services.gate;

import dev.weir.clients.kube.KubeException;
import dev.weir.engines.gate.DeployRecord;
import dev.weir.engines.gate.GateMark;
import dev.weir.engines.gate.Pin;
import dev.weir.engines.gate.Version;
import dev.weir.services.deploy.Finalization;
import dev.weir.services.deploy.OwnerInventory;
import dev.weir.services.gate.Passage.Work;
import dev.weir.services.memory.OutOfRoomException;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Decides what one run may write, and keeps the record, the Holds and the Approvals in step with
 * that. {@link Passage} states the contract.
 */
final class Gatekeeper {
  private final ReconcileContext run;
  private final Status status;
  private final Deployable owner;
  private final InstantSource clock;
  private final OwnerRecord stored;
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

  Gatekeeper(Gates gates, ReconcileContext run, Deployable owner, OwnerRecord stored) {
    this.stored = stored;
    this.run = run;
    this.status = run.status();
    this.owner = owner;
    this.clock = gates.clock();
    this.storage = stored.storage();
    this.selection = stored.policies();
    this.versions = new Versions(run, owner, storage);
    this.approvals = new Approvals(run, gates.namespace());
    this.holds = new ChangeHolds(run, owner.owner(), approvals.namespace());
    this.judge = new Judge(gates, run, selection.policies(), approvals);
    this.rollbacks = new Rollbacks(run, judge, versions, holds);
    this.request =
        RollbackRequest.of(
            run.metadata().annotations().get(RollbackRequest.ANNOTATION), clock.instant());
    if (run.metadata().deletionTimestamp() == null
        && stored
            .get()
            .map(found -> Instant.ofEpochSecond(found.changedAt()))
            .filter(owner::wasRunByAnotherSince)
            .isPresent()) {
      // Healing by this record would undo all that the other has applied.
      forget();
      status.remove(Status.CHANGE_HELD);
    }
  }

  /** Whether the gates may keep back even a run that has no change and no held dependency. */
  boolean isInForce() {
    return !selection.isEmpty() || request.isPresent() || stored.isMarked();
  }

  Optional<Pin> holdingPin() {
    return holdingPin;
  }

  ChangeHolds holds() {
    return holds;
  }

  Versions versions() {
    return versions;
  }

  Rollbacks rollbacks() {
    return rollbacks;
  }

  Admission decide(Candidate coming, List<ObjectId> held, Work work) {
    // Without a record, it may take a render to tell that there is no change.
    boolean isIdle = work == Work.NONE || (work == Work.APPLY && !owner.appliesSnapshots());
    if (!needsRecord(coming, isIdle ? List.of() : held)) {
      forget();
      holds.showNoChange(held);
      return new Admission.Apply();
    }
    Version version = coming.version().get();
    DeployRecord record = stored.begin(appliedBeside(coming));
    if (selection.isEmpty() && held.isEmpty() && record.pin() == null && !record.isAt(version)) {
      // Nothing keeps it back, so it is what the plan of a rollback starts from.
      record = record.beginning(version);
      stored.save(record, coming);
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
    stored.save(record.withPin(null).changing(clock.instant()).beginning(version), coming);
    holds.showRelease("Applying revision " + version.revision(), verdict);
    // Dependants must see the owner at work as soon as they see its hold end.
    stored.mark(GateMark.ADMITTED);
    status.progressing("Applying revision " + version.revision());
    run.publish();
    return new Admission.Apply();
  }

  private boolean needsRecord(Candidate coming, List<ObjectId> held) {
    if (!selection.isEmpty() || request.isPresent()) {
      return true;
    }
    if (!stored.isMarked() && held.isEmpty()) {
      return false;
    }
    Version version = coming.version().get();
    boolean isApplied =
        stored
            .get()
            .map(record -> record.isAt(version))
            .orElseGet(() -> appliedBeside(coming).filter(version::isSameAs).isPresent());
    return (!isApplied && !held.isEmpty())
        || stored.get().flatMap(record -> pinHolding(record, version)).isPresent();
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

  /** The record once a request for a rollback has had its answer. */
  private DeployRecord answered(DeployRecord record, Optional<Version> coming) {
    rollbackToken = rollbacks.answer(request, record, coming).orElse("");
    return stored.get().orElseThrow();
  }

  private Admission unchanged(DeployRecord record, Candidate coming, List<ObjectId> held) {
    stored.save(record, coming);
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
          Passage.NOT_HEALED,
          "CannotRebuild",
          "No object is touched until a change passes, since the revision to keep cannot be rebuilt: "
              + WeirException.messageOf(e));
      return new Admission.Rest(Optional.empty());
    }
    run.flag(Passage.NOT_HEALED, "", "");
    return admission;
  }

  private Admission restore(DeployRecord record, Version target) {
    VersionSnapshot snapshot = versions.hidden(versions.require(target)).at(target);
    if (!record.isAt(target)) {
      storage.save(record.beginning(target));
      // It stays guarded, since its source does not tell other owners what it wants now.
      status.progressing("Rolling back to revision " + target.revision());
      run.publish();
    }
    return new Admission.Restore(snapshot);
  }

  private boolean isPutOff(DeployRecord record) {
    return owner.appliesSnapshots()
        && run.pauses().ofObjects().stream()
            .anyMatch(pause -> versions.isChanging(record, pause.object()));
  }

  Optional<Admission> admitWithoutCandidate() {
    return Failure.during(
        Gates.FAILED,
        () -> {
          Optional<DeployRecord> found =
              request.isPresent() || stored.isMarked()
                  ? Optional.of(answered(stored.begin(owner.applied()), Optional.empty()))
                  : Optional.empty();
          found
              .filter(record -> record.pin() != null && !record.isAt(record.pin().target()))
              .map(DeployRecord::pin)
              .ifPresent(holds::showPin);
          return found.map(this::meanwhile);
        });
  }

  void applied() {
    stored.ifPresent(record -> {
      if (record.begun().isEmpty()) {
        return;
      }
      stored.mark(GateMark.GUARDED);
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

  void requireDeletable() {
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
              judge.judge(stored.begin(owner.applied()).tokenFor(List.of("deletion")), List.of());
          if (!verdict.passes()) {
            holds.showChange(verdict, versions.planForDeletion());
            throw Failure.waiting(
                    verdict.reason().toString(), "The deletion waits: " + verdict.summary())
                .quietly();
          }
          holds.showRelease("Deleting the objects", verdict);
          stored.mark(GateMark.ADMITTED);
          run.publish();
        });
  }

  void forget() {
    if (stored.isMarked()) {
      holds.clearAll();
      approvals.deleteAllBut(List.of());
      storage.delete();
      status.remove(GateMark.TYPE, Passage.NOT_HEALED);
    }
  }
}
