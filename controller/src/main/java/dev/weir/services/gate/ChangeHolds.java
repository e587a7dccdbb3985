package dev.weir.services.gate;

import dev.weir.api.hold.HeldChange;
import dev.weir.api.hold.Hold;
import dev.weir.api.hold.HoldSpec;
import dev.weir.api.meta.Condition;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.gate.Pin;
import dev.weir.engines.gate.Wait;
import dev.weir.engines.gate.WaitReason;
import dev.weir.engines.plan.Owner;
import dev.weir.services.deploy.Applier;
import dev.weir.services.deploy.Deleter;
import dev.weir.services.deploy.Holds;
import dev.weir.services.deploy.Prune;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Tells of what waits: the Holds of an owner's change and of its rollback, and {@code ChangeHeld}.
 */
final class ChangeHolds {
  /** The Holds that an owner may have beside that of its prune. */
  enum Slot {
    CHANGE,
    ROLLBACK
  }

  /**
   * A plan, as it is shown.
   *
   * @param revision empty for the deletion of the owner
   * @param basis changes whenever the diff may, which is otherwise not made again
   */
  record Shown(String revision, List<?> basis, Supplier<List<HoldSpec.HeldObject>> diff) {
    /** The same plan for an owner whose labels no longer match some policies. */
    Shown leaving(List<Key> policies) {
      return new Shown(
          revision,
          basis,
          () ->
              Stream.concat(
                      policies.stream()
                          .map(policy ->
                              new HoldSpec.HeldObject(
                                  "changed",
                                  "take the owner out of DeployPolicy " + policy,
                                  List.of(),
                                  "metadata.labels")),
                      diff.get().stream())
                  .toList());
    }
  }

  /**
   * Ready keeps these reasons while a change waits, since they say why the last one is unfinished.
   */
  private static final Set<String> OWN_FAILURES = Set.of(Applier.FAILED, Prune.FAILED);

  private static final int MOST_LISTED = 2_000;

  private record Diff(List<?> basis, List<HoldSpec.HeldObject> objects) {}

  private static final class Diffs {
    private final Map<Slot, Diff> last = new EnumMap<>(Slot.class);
  }

  private final ReconcileContext run;
  private final Owner owner;
  private final String approveIn;

  ChangeHolds(ReconcileContext run, Owner owner, String approveIn) {
    this.run = run;
    this.owner = owner;
    this.approveIn = approveIn;
  }

  void showChange(Verdict verdict, Shown plan) {
    write(Slot.CHANGE, verdict, plan, verdict.reason().toString(), "", "");
    String message = messageOf(verdict, plan.revision());
    Optional<Condition> before = run.status().condition(Status.CHANGE_HELD);
    run.status().markTrue(Status.CHANGE_HELD, verdict.reason().toString(), message);
    if (!before
        .map(Condition::message)
        .equals(run.status().condition(Status.CHANGE_HELD).map(Condition::message))) {
      run.event(Status.CHANGE_HELD, message);
    }
  }

  /** For a rollback that goes on while the owner's source gives nothing to compare it with. */
  void showPin(Pin pin) {
    Verdict verdict = Verdict.only("", List.of(pin.asWait()));
    run.status().markTrue(Status.CHANGE_HELD, verdict.reason().toString(), messageOf(verdict, ""));
  }

  /** Ends the hold of a change that has passed. Only one that had to wait is worth an event. */
  void showRelease(String action, Verdict verdict) {
    clear(Slot.CHANGE);
    if (run.status().isTrue(Status.CHANGE_HELD)) {
      run.event("ChangeReleased", action + verdict.consent());
    }
    run.status().remove(Status.CHANGE_HELD);
  }

  /** For an owner with no change of its own, whose dependants must still wait for these others. */
  void showNoChange(List<ObjectId> others) {
    if (!others.isEmpty()) {
      Wait wait = waitFor(others.getFirst());
      run.status().markFalse(Status.CHANGE_HELD, wait.reason().toString(), wait.message());
    } else if (run.status().condition(Status.CHANGE_HELD).isPresent()) {
      run.status().remove(Status.CHANGE_HELD);
    }
  }

  static Wait waitFor(ObjectId dependency) {
    return new Wait(
        WaitReason.DEPENDENCY_HELD,
        "",
        "a change of " + dependency + " has to go first",
        Optional.empty());
  }

  /** Sets Ready for a run that has checked nothing. */
  void showRest() {
    Status status = run.status();
    Condition held = status.condition(Status.CHANGE_HELD).orElseThrow();
    Optional<Condition> ready = status.condition(Status.READY);
    status.remove(Status.RECONCILING, Status.STALLED);
    if (ready.isPresent() && status.isTrue(Status.READY)) {
      status.markTrue(Status.READY, ready.get().reason(), ready.get().message());
    } else if (ready.map(Condition::reason).filter(OWN_FAILURES::contains).isEmpty()) {
      status.markFalse(Status.READY, held.reason(), held.message());
    }
  }

  void showRollback(RollbackRequest request, Verdict verdict, Shown plan) {
    write(Slot.ROLLBACK, verdict, plan, RollbackRequest.REASON, request.id(), "");
  }

  /** Answers a request for which there is no plan. */
  void showProblem(RollbackRequest request, String problem) {
    write(
        Slot.ROLLBACK,
        Verdict.only("", List.of()),
        new Shown("", List.of(), List::of),
        RollbackRequest.REASON,
        request.id(),
        problem);
  }

  /** Removes a Hold that the cache has. One that it has yet to bring starts a run. */
  void clear(Slot slot) {
    run.memory(Diffs.class, Diffs::new).last.remove(slot);
    ObjectRef ref = refOf(slot);
    if (run.observe(Hold.KIND, new Key(ref.namespace(), ref.name()), Hold::spec).isPresent()) {
      Deleter.deleteRecord(run.kube(), ref, Optional.empty(), _ -> true);
    }
  }

  /** Removes both, whatever the cache says, since no later run looks for them. */
  void clearAll() {
    run.memory(Diffs.class, Diffs::new).last.clear();
    Stream.of(Slot.values())
        .forEach(
            slot -> Deleter.deleteRecord(run.kube(), refOf(slot), Optional.empty(), _ -> true));
  }

  private void write(
      Slot slot, Verdict verdict, Shown plan, String reason, String request, String problem) {
    Map<Slot, Diff> last = run.memory(Diffs.class, Diffs::new).last;
    List<?> basis = List.of(verdict.token(), plan.basis());
    Diff diff = last.get(slot);
    if (diff == null || !diff.basis.equals(basis)) {
      diff = new Diff(basis, plan.diff().get());
      last.put(slot, diff);
    }
    Scrubber scrubber = run.scrubber();
    HeldChange change =
        new HeldChange(
            run.status()
                .get("lastAppliedRevision")
                .asText(run.status().get("history").at("/0/chartVersion").asText("")),
            approveIn,
            verdict.goesAt().map(ChangeHolds::textOf).orElse(null),
            scrubber.scrub(problem),
            request,
            plan.revision(),
            verdict.waits().stream()
                .map(wait ->
                    new HeldChange.Cause(
                        scrubber.scrub(wait.message()),
                        wait.policy(),
                        wait.reason().toString(),
                        wait.until().map(ChangeHolds::textOf).orElse(null)))
                .toList());
    Holds.write(
        run,
        refOf(slot),
        new HoldSpec(
            change,
            diff.objects.size(),
            diff.objects.stream().limit(MOST_LISTED).toList(),
            Holds.ownerNameOf(run),
            reason,
            scrubber.scrub(verdict.summary()),
            verdict.token()));
  }

  private String messageOf(Verdict verdict, String revision) {
    String name = Holds.ownerNameOf(run).kind() + "/" + run.key();
    if (verdict.reason() == WaitReason.ROLLED_BACK) {
      return "%s.\nThat lasts until the objects change again, or `weir resume %s`"
          .formatted(verdict.summary(), name);
    }
    run.scrubber().allow(revision);
    return "%s waits: %s.%s%s"
        .formatted(
            revision.isEmpty() ? "The deletion" : "The change at revision " + revision,
            verdict.summary(),
            verdict.goesAt().map(time -> " It goes at " + textOf(time) + ".").orElse(""),
            switch (verdict.reason()) {
              case AWAITING_APPROVAL ->
                  "\nSee and release it with `weir approve %s`".formatted(name);
              case OUTSIDE_WINDOW ->
                  "\nFor a hot-fix, run `weir approve %s --override --reason TEXT`".formatted(name);
              default -> "";
            });
  }

  private ObjectRef refOf(Slot slot) {
    ObjectId id = owner.holdId(slot.name().toLowerCase(Locale.ROOT) + "-");
    return ResourceType.of(Hold.KIND).ref(id.namespace(), id.name());
  }

  private static String textOf(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
