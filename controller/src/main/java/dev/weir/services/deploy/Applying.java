package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.DataKinds;
import dev.weir.engines.plan.Step;
import dev.weir.services.cluster.Parallel;
import dev.weir.services.cluster.Target;
import dev.weir.services.cluster.WatchedObject;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.runtime.PlannedChange;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** One run's applying: which objects need a look, and carrying out their plans. */
final class Applying {
  private static final int ATTEMPTS = 5;

  /** Another owner may be about to apply the autoscaler, from the same commit. */
  private static final Duration AUTOSCALER_GRACE = Duration.ofSeconds(5);

  private static final Duration AUTOSCALER_POLL = Duration.ofSeconds(1);

  private final Target target;
  private final ReconcileContext run;
  private final ApplyOptions options;
  private final DryRunner planner;
  private final boolean onlyRestores;
  private final Verdicts verdicts;
  private final List<ObjectId> foreseen = new ArrayList<>();

  Applying(Target target, ApplyOptions options, DryRunner planner, boolean onlyRestores) {
    this.onlyRestores = onlyRestores;
    this.target = target;
    this.run = target.run();
    this.options = options;
    this.planner = planner;
    this.verdicts = new Verdicts(target, options, planner);
  }

  /** Applies one stage. Its changes are told as they stand even if it then fails. */
  List<Change> stage(
      List<DesiredObject> objects,
      Consumer<List<InventoryEntry>> beforeWriting,
      Consumer<Change> told) {
    if (run.isDryRun()) {
      List<Change> planned = dryRun(objects);
      planned.forEach(told);
      return planned;
    }
    IdentityHashMap<DesiredObject, Change> changes = new IdentityHashMap<>();
    List<DesiredObject> unknown = new ArrayList<>();
    objects.forEach(desired ->
        verdicts
            .standing(desired)
            .ifPresentOrElse(change -> changes.put(desired, change), () -> unknown.add(desired)));
    try {
      List<ApplyTask> tasks = awaitAutoscalers(Parallel.map(unknown, this::plan).orThrow());
      List<ApplyTask> writes =
          tasks.stream().filter(task -> !(task.step() instanceof Step.Keep)).toList();
      if (!writes.isEmpty()) {
        beforeWriting.accept(writes.stream().map(task -> task.ref().entry()).toList());
      }
      for (List<ApplyTask> wave : ApplyOrder.waves(tasks, task -> task.ref().id())) {
        wave.forEach(this::deleteIfRecreated);
        Parallel.Results<Map.Entry<DesiredObject, Change>> results =
            Parallel.map(wave, task -> Map.entry(task.desired(), carryOut(task, 1)));
        results.values().forEach(result -> changes.put(result.getKey(), result.getValue()));
        results.orThrow();
      }
    } finally {
      objects.stream().map(changes::get).filter(Objects::nonNull).forEach(told);
    }
    return objects.stream().map(changes::get).toList();
  }

  /** Call after the last stage. */
  void finish() {
    verdicts.finish();
  }

  /** Gives an autoscaler a moment to appear before a count that left the manifest falls to one. */
  private List<ApplyTask> awaitAutoscalers(List<ApplyTask> planned) {
    Predicate<ApplyTask> drops = task -> task.plan().left().dropsReplicas();
    List<DesiredObject> dropping = planned.stream().filter(drops).map(ApplyTask::desired).toList();
    if (dropping.isEmpty()) {
      return planned;
    }
    Instant end = Instant.now().plus(AUTOSCALER_GRACE);
    do {
      run.pause(AUTOSCALER_POLL);
      planner.forgetAutoscalers();
    } while (Instant.now().isBefore(end)
        && Parallel.map(dropping, this::plan).orThrow().stream().anyMatch(drops));
    // People may have changed any of the objects meanwhile.
    return Parallel.map(planned, task -> plan(task.desired())).orThrow();
  }

  /** Plans one stage and tells of its writes, without a single one. */
  private List<Change> dryRun(List<DesiredObject> objects) {
    List<DesiredObject> checkable = new ArrayList<>();
    for (DesiredObject object : objects) {
      if (foreseen.stream().anyMatch(definition -> defines(definition, object.id()))) {
        // The server cannot judge it before its namespace or its kind exists.
        run.reportPlanned(PlannedChange.Type.CHANGE, object.id() + " would be created");
      } else {
        checkable.add(object);
      }
    }
    return Parallel.map(checkable, this::plan).orThrow().stream().map(this::foresee).toList();
  }

  /** Whether an object needs another to exist: its namespace, or a CRD of its group. */
  private static boolean defines(ObjectId definition, ObjectId other) {
    return definition.isCrd()
        ? definition.name().substring(definition.name().indexOf('.') + 1).equals(other.group())
        : definition.name().equals(other.namespace());
  }

  private Change foresee(ApplyTask task) {
    ObjectId id = task.step().id();
    if (task.step() instanceof Step.Create && (id.isCrd() || DataKinds.isNamespace(id))) {
      foreseen.add(id);
    }
    return switch (task.step()) {
      case Step.Keep keep -> kept(task, keep);
      case Step.Create _ -> foresee(task, "would be created");
      case Step.Recreate _ -> foresee(task, "would be deleted and created again");
      default -> foresee(task, "would change in " + task.step().reason());
    };
  }

  private Change foresee(ApplyTask task, String write) {
    run.reportPlanned(PlannedChange.Type.CHANGE, task.ref() + " " + write);
    return task.changeOf(Change.Action.UNCHANGED, "", task.plan().live());
  }

  private ApplyTask plan(DesiredObject desired) {
    try {
      ObjectRef ref =
          target
              .kube()
              .discovery()
              .require(desired.apiVersion(), desired.id().kind())
              .ref(desired.id().namespace(), desired.id().name());
      ObjectNode body = target.owner().label(desired.body());
      run.scrubber().hideValuesOf(body);
      if (!ref.type().namespaced()) {
        body.withObjectProperty("metadata").remove("namespace");
      }
      DriftMode mode = options.drift().forObject(body);
      WatchedObject followed = target.follow(ref);
      followed.unsettle();
      boolean betweenIntervals = verdicts.isBetweenIntervals(desired) && mode != DriftMode.REPORT;
      DryRunner.Planned plan = planner.plan(ref, desired, body, betweenIntervals);
      Optional<ObjectNode> steered =
          plan.live().filter(_ -> plan.left().controls().contains(DriftMode.FIELD));
      mode = steered.map(mode::forLive).orElse(mode);

      // After a restart, only the record of who set each field tells drift from a change in Git.
      boolean looksEdited =
          !verdicts.has(desired)
              && mode == DriftMode.REPORT
              && plan.isAllOnRecord()
              && plan.live().filter(target.owner()::holds).isPresent();
      boolean isDrift =
          !(plan.step() instanceof Step.Keep)
              && !plan.isHarmless()
              && (looksEdited || verdicts.wasAppliedBefore(desired, onlyRestores));
      if (isDrift && mode == DriftMode.REPORT) {
        List<String> why = steered.stream().map(DriftMode::explainReport).toList();
        Step.Keep keep = new Step.Keep(ref.id(), Step.Why.DRIFTED, plan.asDrift());
        return new ApplyTask(
            desired,
            followed,
            mode,
            DryRunner.Planned.unwritten(keep, body, plan.live(), plan.left().with(why)),
            true);
      }
      return new ApplyTask(desired, followed, mode, plan, isDrift);
    } catch (WeirException e) {
      throw failure(desired, "dry-run", e);
    }
  }

  private void deleteIfRecreated(ApplyTask task) {
    try {
      if (task.step() instanceof Step.Recreate recreate) {
        Deleter.deleteFor(recreate, target, task.ref(), task.plan().live().orElseThrow());
      }
    } catch (WeirException e) {
      throw failure(task.desired(), "re-creation", e);
    }
  }

  private Change carryOut(ApplyTask task, int attempt) {
    try {
      Change change =
          task.step() instanceof Step.Keep keep
              ? kept(task, keep)
              : new ObjectWriter(target).write(task);
      verdicts.remember(task, change);
      return change;
    } catch (WeirException e) {
      // A takeover is refused after any write since the plan, such as an owner's own status.
      if (e instanceof KubeException refusal
          && refusal.isConflict()
          && task.step() instanceof Step.Update
          && attempt < ATTEMPTS) {
        ApplyTask again = plan(task.desired());
        if (!(again.step() instanceof Step.Recreate)) {
          return carryOut(again, attempt + 1);
        }
      }
      throw failure(task.desired(), "apply", e);
    }
  }

  private static Change kept(ApplyTask task, Step.Keep keep) {
    Change.Action action =
        switch (keep.why()) {
          case UNCHANGED ->
              task.plan().isRelabelled() ? Change.Action.RELABELLED : Change.Action.UNCHANGED;
          case SHARED -> Change.Action.SHARED;
          case CONTESTED -> Change.Action.CONTESTED;
          case DRIFTED -> Change.Action.DRIFTED;
          default -> Change.Action.SKIPPED;
        };
    return task.changeOf(action, keep.reason(), task.plan().live());
  }

  private WeirException failure(DesiredObject desired, String step, WeirException cause) {
    String message = WeirException.messageOf(cause);
    String verb = step + " failed";
    if (cause instanceof KubeException refusal && refusal.isNotFound()) {
      verb = "not found";
      target.kube().discovery().forget(desired.apiVersion());
    } else if (cause instanceof KubeException refusal && !refusal.reason().isEmpty()) {
      verb += " (" + refusal.reason() + ")";
    }
    String subject =
        message.startsWith("namespace not specified")
            ? desired.id() + " "
            : desired.id() + " " + verb + ": ";
    WeirException failure =
        new WeirException(subject + message, cause).withContext("defined at " + desired.origin());
    return message.contains("duplicate entries") && !desired.repeats().isEmpty()
        ? failure.withContext(String.join("; ", desired.repeats()))
        : failure;
  }
}
