package dev.weir.services.gate;

import dev.weir.api.policy.ApprovalSpec;
import dev.weir.engines.gate.DeployRecord;
import dev.weir.engines.gate.Pin;
import dev.weir.engines.gate.Policy;
import dev.weir.engines.gate.Version;
import dev.weir.engines.gate.WaitReason;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.memory.Kept;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Puts a {@link Pin} into an owner's record, for a user or for a policy. */
record Rollbacks(ReconcileContext run, Judge judge, Versions versions, ChangeHolds holds) {
  /** The plan that was shown last, so that a request costs one build. */
  private static final class Planned {
    private String request = "";
    private final Kept<VersionSnapshot> target = new Kept<>();
  }

  /**
   * Answers a request with its plan, and pins the owner once that is confirmed and has passed the
   * gates. It gives the token of a plan that is still open.
   */
  Optional<String> answer(
      Optional<RollbackRequest> asked, DeployRecord record, Optional<Version> coming) {
    Pin pin = record.pin();
    Optional<String> open =
        asked
            .filter(request -> pin == null || !pin.request().equals(request.id()))
            .flatMap(request -> answer(request, record, coming));
    if (open.isEmpty()) {
      run.memory(Planned.class, Planned::new).target.clear();
      holds.clear(ChangeHolds.Slot.ROLLBACK);
    }
    return open;
  }

  private Optional<String> answer(
      RollbackRequest request, DeployRecord record, Optional<Version> coming) {
    Instant now = judge.gates().clock().instant();
    run.waker().wakeWithin(Duration.between(now, request.end()).plusSeconds(1));
    Deployable owner = versions.owner();
    Version chosen;
    VersionSnapshot found;
    try {
      chosen = owner.rollbackTarget(request.to(), record);
      found = snapshotOf(request, chosen);
      if (record.isAt(found.version())) {
        throw new WeirException("the objects are those of " + chosen.revision() + " already");
      }
    } catch (WeirException e) {
      holds.showProblem(request, WeirException.messageOf(e));
      return Optional.of("");
    }
    // A revision that the owner has had was promoted once, and its predecessors have moved on.
    boolean isNew = chosen.digest().isEmpty();
    Version version =
        isNew ? found.version() : new Version(found.version().digest(), chosen.revision());
    VersionSnapshot target = found.at(version);
    // It has no salt, since the change that is rolled back may be completed while the user reads.
    String token =
        DeployRecord.tokenOf(
            List.of(
                record.uid(),
                request.id(),
                version.digest(),
                record.newest().map(Version::digest),
                owner.prunes(),
                owner.forces()));
    Verdict verdict =
        judge.judge(token, isNew ? judge.promotionOf(version.revision(), now) : List.of());
    if (!verdict.passes() || !request.confirmed().equals(token)) {
      holds.showRollback(
          request, verdict, versions.planFor(record, version.revision(), () -> target));
      return Optional.of(token);
    }
    String by = verdict.approval().map(ApprovalSpec::approver).orElse(request.by());
    Pin pin = new Pin(version, record.leftFor(version, coming), by, "", request.id(), resumedAt());
    versions.storage().save(record.withPin(pin), target);
    run.note(
        "RollbackAdmitted",
        "Rolling back to %s for %s%s"
            .formatted(version.revision(), request.by(), verdict.consent()));
    return Optional.empty();
  }

  private VersionSnapshot snapshotOf(RollbackRequest request, Version chosen) {
    Planned planned = run.memory(Planned.class, Planned::new);
    String key = request.id() + chosen;
    VersionSnapshot target =
        planned
            .target
            .get()
            .filter(_ -> planned.request.equals(key))
            .orElseGet(() -> versions.require(chosen));
    planned.request = key;
    planned.target.set(target, DesiredObject.heapSizeOf(target.objects()));
    return target;
  }

  /** Pins the owner to its last healthy version, if what has failed is a change from one. */
  void afterFailure(DeployRecord record, Policy policy, String failure) {
    Version fallback = record.fallback().orElse(null);
    if (fallback == null) {
      return;
    }
    // The status knows the latest revision that gave these objects.
    Version target =
        versions.owner().healthy().stream().filter(fallback::isSameAs).findFirst().orElse(fallback);
    Pin pin =
        new Pin(
            target,
            record.leftFor(target, Optional.empty()),
            policy.key().toString(),
            run.scrubber().scrub(failure),
            "",
            resumedAt());
    versions.storage().save(record.withPin(pin));
    run.error(WaitReason.ROLLED_BACK.toString(), pin.asWait().message());
    run.waker().wake();
  }

  private String resumedAt() {
    return run.metadata().annotations().getOrDefault(Pin.RESUMED_AT, "");
  }
}
