package dev.weir.services.gate;

import dev.weir.engines.gate.DeployRecord;
import dev.weir.engines.gate.GateMark;
import dev.weir.engines.gate.Version;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** An owner's {@link DeployRecord} in one run, with the condition that says that it has one. */
final class OwnerRecord {
  private final ReconcileContext run;
  private final Status status;
  private final Deployable owner;
  private final InstantSource clock;
  private final RecordStorage storage;
  private final OwnerPolicies policies;

  OwnerRecord(Gates gates, ReconcileContext run, Deployable owner) {
    this.run = run;
    this.status = run.status();
    this.owner = owner;
    this.clock = gates.clock();
    this.storage = new RecordStorage(run, owner.owner().id(), gates.namespace());
    this.policies = OwnerPolicies.of(gates.policies(), run, owner, get());
  }

  RecordStorage storage() {
    return storage;
  }

  /** They depend on the labels on record. */
  OwnerPolicies policies() {
    return policies;
  }

  /** One that a kill has left without the mark may be out of date, and counts for nothing. */
  Optional<DeployRecord> get() {
    return isMarked() ? storage.record() : Optional.empty();
  }

  /** The record, which is made if there is none. */
  DeployRecord begin(Optional<Version> applied) {
    boolean isNew = get().isEmpty();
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
    return get().orElseThrow();
  }

  /**
   * Stores a record whose newest version is the candidate. A snapshot has the spec to heal by,
   * which may change while the objects do not.
   */
  void save(DeployRecord record, Candidate coming) {
    run.flag(Passage.NOT_HEALED, "", "");
    if (record.newest().filter(storage::has).isPresent()
        && status.get("observedGeneration").asLong(run.metadata().generation())
            == run.metadata().generation()) {
      storage.save(record);
    } else {
      storage.save(record, coming.snapshot().get());
    }
  }

  void ifPresent(Consumer<DeployRecord> step) {
    Failure.during(Gates.FAILED, () -> get().ifPresent(step));
  }

  boolean isMarked() {
    return status.condition(GateMark.TYPE).isPresent();
  }

  void mark(String reason) {
    status.markTrue(GateMark.TYPE, reason, policies.toString());
  }
}
