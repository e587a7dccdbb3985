package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.Discovery;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.Step;
import dev.weir.engines.plan.SyncPause;
import dev.weir.services.cluster.Parallel;
import dev.weir.services.cluster.Target;
import dev.weir.services.cluster.WatchedObject;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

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
  private final Obstacles obstacles;
  private final PlannedWrites planned;
  private final ApplyMemory memory;

  Applying(
      Target target,
      ApplyOptions options,
      DryRunner planner,
      Obstacles obstacles,
      boolean onlyRestores) {
    this.obstacles = obstacles;
    this.planned = new PlannedWrites(target, obstacles);
    this.onlyRestores = onlyRestores;
    this.target = target;
    this.run = target.run();
    this.options = options;
    this.planner = planner;
    this.memory = new ApplyMemory(run);
    this.verdicts = new Verdicts(target, options, planner);
  }

  /** Applies one stage. Its changes are told as they stand even if it then fails. */
  List<Change> stage(
      List<DesiredObject> objects,
      Consumer<List<InventoryEntry>> beforeWriting,
      Consumer<Change> told) {
    if (run.isDryRun()) {
      List<Obstacles.Refused> refused = new ArrayList<>();
      List<ApplyTask> tasks =
          each(planned.checkableOf(objects), desired -> desired, this::plan, refused);
      List<Change> foreseen = planned.report(tasks, refused);
      foreseen.forEach(told);
      return foreseen;
    }
    IdentityHashMap<DesiredObject, Change> changes = new IdentityHashMap<>();
    List<DesiredObject> unknown = new ArrayList<>();
    objects.forEach(desired ->
        verdicts
            .standing(desired)
            .ifPresentOrElse(change -> changes.put(desired, change), () -> unknown.add(desired)));
    memory.plan(unknown);
    try {
      converge(unknown, beforeWriting, changes);
    } finally {
      objects.stream().map(changes::get).filter(Objects::nonNull).forEach(told);
    }
    memory.keepOnly(changes.values());
    return objects.stream().map(changes::get).toList();
  }

  /** Plans and writes the objects, first those that the refusal of others calls for. */
  private void converge(
      List<DesiredObject> objects,
      Consumer<List<InventoryEntry>> beforeWriting,
      IdentityHashMap<DesiredObject, Change> changes) {
    List<DesiredObject> pending = new ArrayList<>(objects);
    while (!pending.isEmpty()) {
      List<Obstacles.Refused> refused = new ArrayList<>();
      List<ApplyTask> tasks = each(pending, desired -> desired, this::plan, refused);
      if (refused.isEmpty()) {
        write(awaitAutoscalers(tasks), beforeWriting, changes, refused);
      }
      if (!refused.isEmpty()) {
        Set<ObjectId> refusedIds =
            refused.stream().map(Obstacles.Refused::id).collect(Collectors.toSet());
        List<ObjectNode> accepted =
            tasks.stream()
                .filter(task -> task.isWrite() && !changes.containsKey(task.desired()))
                .filter(task -> !refusedIds.contains(task.desired().id()))
                .map(ApplyTask::manifest)
                .toList();
        Set<ObjectId> first = obstacles.clear(refused, accepted);
        converge(
            pending.stream().filter(desired -> first.contains(desired.id())).toList(),
            beforeWriting,
            changes);
      }
      pending.removeIf(changes::containsKey);
    }
  }

  /** In waves. A wave with a refusal is the last: a dry run does not show that an IP is taken. */
  private void write(
      List<ApplyTask> tasks,
      Consumer<List<InventoryEntry>> beforeWriting,
      IdentityHashMap<DesiredObject, Change> changes,
      List<Obstacles.Refused> refused) {
    List<InventoryEntry> writes =
        tasks.stream().filter(ApplyTask::isWrite).map(task -> task.ref().entry()).toList();
    if (!writes.isEmpty()) {
      beforeWriting.accept(writes);
    }
    for (List<ApplyTask> wave : ApplyOrder.waves(tasks, task -> task.ref().id())) {
      requireUnpaused(wave);
      wave.forEach(this::deleteIfRecreated);
      each(wave, ApplyTask::desired, task -> Map.entry(task.desired(), carryOut(task, 1)), refused)
          .forEach(result -> changes.put(result.getKey(), result.getValue()));
      if (!refused.isEmpty()) {
        return;
      }
    }
  }

  private void requireUnpaused(List<ApplyTask> wave) {
    List<ObjectId> writes =
        wave.stream().filter(ApplyTask::isWrite).map(task -> task.ref().id()).toList();
    Optional<SyncPause> pause = run.pauses().against(writes);
    if (pause.isPresent() && !writes.isEmpty()) {
      throw Failure.paused(pause.get());
    }
  }

  /**
   * Takes a step for all items side by side. Those for which it fails join the refused, in order.
   */
  private <T, R> List<R> each(
      List<T> items,
      Function<T, DesiredObject> objectOf,
      Function<T, R> step,
      List<Obstacles.Refused> refused) {
    Map<T, WeirException> failures = Collections.synchronizedMap(new IdentityHashMap<>());
    Parallel.Results<R> results =
        Parallel.map(
            items,
            item -> {
              try {
                return step.apply(item);
              } catch (WeirException e) {
                failures.put(item, e);
                throw e;
              }
            });
    for (T item : items) {
      WeirException failure = failures.get(item);
      if (failure != null) {
        DesiredObject desired = objectOf.apply(item);
        refused.add(
            new Obstacles.Refused(desired.body(), failure, variant -> plan(desired, variant)));
      }
    }
    return results.values();
  }

  /** Call after the last stage. */
  void finish() {
    verdicts.finish();
  }

  /** Gives an autoscaler a moment to appear before a count that left the manifest falls to one. */
  private List<ApplyTask> awaitAutoscalers(List<ApplyTask> tasks) {
    Predicate<ApplyTask> drops = task -> task.plan().left().dropsReplicas();
    List<DesiredObject> dropping = tasks.stream().filter(drops).map(ApplyTask::desired).toList();
    if (dropping.isEmpty()) {
      return tasks;
    }
    Instant end = Instant.now().plus(AUTOSCALER_GRACE);
    do {
      run.pause(AUTOSCALER_POLL);
      planner.forgetAutoscalers();
    } while (Instant.now().isBefore(end)
        && Parallel.map(dropping, this::plan).orThrow().stream().anyMatch(drops));
    // People may have changed any of the objects meanwhile.
    return Parallel.map(tasks, task -> plan(task.desired())).orThrow();
  }

  private ApplyTask plan(DesiredObject desired) {
    return plan(desired, desired.body());
  }

  private ApplyTask plan(DesiredObject desired, ObjectNode manifest) {
    try {
      ObjectRef ref =
          target
              .kube()
              .discovery()
              .require(desired.apiVersion(), desired.id().kind())
              .ref(desired.id().namespace(), desired.id().name());
      ObjectNode body = target.owner().label(manifest);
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
              ? task.kept(keep)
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

  private WeirException failure(DesiredObject desired, String step, WeirException cause) {
    String message = WeirException.messageOf(cause);
    String verb = step + " failed";
    KubeException refusal = KubeException.behind(cause).orElse(null);
    if (refusal != null && refusal.isNotFound()) {
      verb = "not found";
      message += adviceOnVersion(desired);
    } else if (Refusals.textOf(cause).contains("convert CR from an invalid group/version")) {
      message +=
          "\n  it is stored in a version that its CRD has dropped; add that version again, and write the object once";
    } else if (refusal != null && !refusal.reason().isEmpty()) {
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

  /** It also drops what is cached of the version, whose CRD may have been replaced. */
  private String adviceOnVersion(DesiredObject desired) {
    Discovery discovery = target.kube().discovery();
    ObjectId id = desired.id();
    discovery.forget(desired.apiVersion());
    return discovery.find(desired.apiVersion(), id.kind()).isPresent()
        ? ""
        : discovery
            .findAnyVersion(id.group(), id.kind())
            .map(type ->
                "\n  the cluster serves it as "
                    + type.apiVersion()
                    + "; change the manifest to that")
            .orElse("");
  }
}
