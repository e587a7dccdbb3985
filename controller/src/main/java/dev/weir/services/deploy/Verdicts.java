package dev.weir.services.deploy;

import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnershipIndex;
import dev.weir.engines.plan.Step;
import dev.weir.services.cluster.LiveState;
import dev.weir.services.cluster.Target;
import dev.weir.services.cluster.WatchedObject;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Waker;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What an owner remembers of its objects between runs, so that an unchanged one needs no request.
 */
final class Verdicts {
  /**
   * How the last look at an object ended, which stands until one side changes.
   *
   * @param due when what has been left until the interval is to go; {@link Instant#MAX} for never
   */
  private record Verdict(
      String digest,
      long generation,
      DriftMode mode,
      Change change,
      List<Owner> holders,
      List<OwnershipIndex.Claim> claims,
      Corrections corrections,
      LeftAlone left,
      Instant due,
      boolean isLabelled) {
    /** Whether the object had been applied, and not left to another owner or skipped. */
    boolean wasOurs() {
      return change.action() == Change.Action.RELABELLED
          || (!change.isAnothers() && change.action() != Change.Action.SKIPPED);
    }

    /** Whether it says no more than that the object is ours and as its manifest has it. */
    boolean isPlain() {
      return change.action() == Change.Action.UNCHANGED
          && isLabelled
          && left.equals(LeftAlone.NOTHING);
    }

    /** Planning such an object again costs no request, so it is not followed. */
    boolean isExemptManifest() {
      return change.action() == Change.Action.SKIPPED && change.uid().isEmpty();
    }
  }

  private static final class Remembered {
    private final Map<ObjectId, Verdict> byId = new ConcurrentHashMap<>();
  }

  private final Target target;
  private final ReconcileContext run;
  private final ApplyOptions options;
  private final DryRunner planner;
  private final Map<ObjectId, Verdict> byId;
  private final Set<ObjectId> wanted = new HashSet<>();

  Verdicts(Target target, ApplyOptions options, DryRunner planner) {
    this.target = target;
    this.run = target.run();
    this.options = options;
    this.planner = planner;
    this.byId = run.memory(Remembered.class, Remembered::new).byId;
  }

  /** What the last look at an object found, if neither side has changed since. */
  Optional<Change> standing(DesiredObject desired) {
    wanted.add(desired.id());
    Verdict verdict = byId.get(desired.id());
    // Nothing tells of an autoscaler's going, upon which the manifest's count applies again.
    if (verdict == null
        || verdict.isExemptManifest()
        || !isOfSameRound(verdict, desired)
        || verdict.mode() != options.drift()
        || verdict.left().autoscaled().isPresent()) {
      return Optional.empty();
    }

    boolean stands =
        follow(verdict.change().ref(), verdict.isLabelled()).isAsSettled()
            && planner
                .claimsOf(verdict.holders(), verdict.change().ref().id())
                .equals(verdict.claims());
    return stands ? Optional.of(verdict.change()) : Optional.empty();
  }

  /** Whether the object is looked at only to undo drift, before the interval is over. */
  boolean isBetweenIntervals(DesiredObject desired) {
    Verdict verdict = byId.get(desired.id());
    return verdict != null && verdict.wasOurs() && isOfSameRound(verdict, desired);
  }

  boolean has(DesiredObject desired) {
    return byId.containsKey(desired.id());
  }

  /** Whether this very manifest has been applied, so that a difference is drift. */
  boolean wasAppliedBefore(DesiredObject desired, boolean onlyRestores) {
    Verdict verdict = byId.get(desired.id());
    return (verdict == null || onlyRestores)
        ? options.appliedBefore()
        : verdict.digest().equals(desired.digest()) && verdict.wasOurs();
  }

  boolean isEmpty() {
    return byId.isEmpty();
  }

  /** The object, if its last look found it simply right. */
  Optional<WatchedObject> plain(DesiredObject desired) {
    return Optional.ofNullable(byId.get(desired.id()))
        .filter(verdict -> verdict.isPlain() && verdict.digest().equals(desired.digest()))
        .map(verdict -> target.follow(verdict.change().ref()));
  }

  /** Takes over the plain verdict that an earlier process reached on the object in this state. */
  void restore(DesiredObject desired, WatchedObject object, LiveState state) {
    Corrections corrections = new Corrections();
    byId.put(
        desired.id(),
        new Verdict(
            desired.digest(),
            run.metadata().generation(),
            options.drift(),
            new Change(object.ref(), Change.Action.UNCHANGED, state.uid(), "", Optional.empty()),
            List.of(),
            List.of(),
            corrections,
            LeftAlone.NOTHING,
            Instant.MAX,
            true));
    object.settle(
        state.fingerprint(), onDrift(options.drift().forObject(desired.body()), corrections));
  }

  private Runnable onDrift(DriftMode mode, Corrections corrections) {
    Waker waker = run.waker();
    return mode == DriftMode.INTERVAL ? () -> {} : () -> corrections.heal(waker);
  }

  /** Takes the end of a look, and has drift call the owner back. */
  void remember(ApplyTask task, Change change) {
    Verdict before = byId.get(task.desired().id());
    Corrections corrections = before == null ? new Corrections() : before.corrections();
    if (task.step() instanceof Step.Keep keep && keep.why() == Step.Why.PAUSED) {
      rememberPaused(task, change, before, corrections);
      return;
    }
    if (task.isDrift() && change.wasWritten()) {
      corrections.report(run, task.plan().asDrift());
    }
    List<Owner> holders = change.isAnothers() ? task.plan().holders() : List.of();
    Change.Action afterWrite =
        task.plan().isRelabelled() ? Change.Action.RELABELLED : Change.Action.UNCHANGED;
    Change standing =
        new Change(
            change.ref(),
            change.wasWritten() ? afterWrite : change.action(),
            change.uid(),
            change.note(),
            Optional.empty());
    boolean isLabelled =
        !standing.isAnothers()
            && standing.action() != Change.Action.SKIPPED
            && change.live().stream().allMatch(target.owner().kind()::isLabelled);
    byId.put(
        task.desired().id(),
        new Verdict(
            task.desired().digest(),
            run.metadata().generation(),
            options.drift(),
            standing,
            holders,
            change.isAnothers() ? task.plan().claims() : List.of(),
            corrections,
            task.plan().left(),
            dueOf(task, before),
            isLabelled));
    if (change.live().isPresent() || change.action() != Change.Action.SKIPPED) {
      follow(change.ref(), isLabelled).settle(change.live(), onDrift(task.mode(), corrections));
    }
  }

  /**
   * The verdict is of no round, so each run looks again. It keeps which manifest was last applied,
   * which after the pause tells drift from a change that was skipped.
   */
  private void rememberPaused(
      ApplyTask task, Change change, @Nullable Verdict before, Corrections corrections) {
    byId.put(
        task.desired().id(),
        new Verdict(
            before == null ? "" : before.digest(),
            -1,
            options.drift(),
            before == null ? task.changeOf(change.action(), "", Optional.empty()) : before.change(),
            List.of(),
            List.of(),
            corrections,
            LeftAlone.NOTHING,
            Instant.MAX,
            false));
    follow(change.ref(), change.live().stream().allMatch(target.owner().kind()::isLabelled))
        .settle(change.live(), run.waker()::wake);
  }

  /**
   * Forgets the objects that the run has not asked for, reports what was left alone, and asks for
   * the run that ends it.
   */
  void finish() {
    byId.keySet().retainAll(wanted);
    Map<ObjectRef, LeftAlone> left = new HashMap<>();
    for (Verdict verdict : byId.values()) {
      if (verdict.left().isReported()) {
        left.put(verdict.change().ref(), verdict.left());
      }
      if (!verdict.due().equals(Instant.MAX)) {
        run.waker().wakeWithin(Duration.between(Instant.now(), verdict.due()).plusMillis(2));
      }
    }
    LeftAlone.report(run, left);
  }

  /** Whether nothing has happened since a verdict that would have made Flux apply the object. */
  private boolean isOfSameRound(Verdict verdict, DesiredObject desired) {
    return !run.isRequested()
        && verdict.digest().equals(desired.digest())
        && verdict.generation() == run.metadata().generation()
        && Instant.now().isBefore(verdict.due());
  }

  /** An object that we do not write may lack the owner labels. */
  private WatchedObject follow(ObjectRef ref, boolean isLabelled) {
    return isLabelled ? target.follow(ref) : target.followUnlabelled(ref);
  }

  /** What is left until the interval goes one interval after it was first seen. */
  private Instant dueOf(ApplyTask task, @Nullable Verdict before) {
    if (!task.plan().left().isDeferred() || !options.interval().isPositive()) {
      return Instant.MAX;
    }
    return before != null && !before.due().equals(Instant.MAX)
        ? before.due()
        : Instant.now().plus(options.interval());
  }
}
