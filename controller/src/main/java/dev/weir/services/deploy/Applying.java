package dev.weir.services.deploy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.Controls;
import dev.weir.engines.plan.DataKinds;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnershipIndex;
import dev.weir.engines.plan.Step;
import dev.weir.services.cluster.Parallel;
import dev.weir.services.cluster.Target;
import dev.weir.services.cluster.WatchedObject;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.runtime.PlannedChange;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Waker;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One run's applying: which objects need a look, and carrying out their plans. */
final class Applying {
  private static final int ATTEMPTS = 5;

  /** Another owner may be about to apply the autoscaler, from the same commit. */
  private static final Duration AUTOSCALER_GRACE = Duration.ofSeconds(5);

  private static final Duration AUTOSCALER_POLL = Duration.ofSeconds(1);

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

    /** Planning such an object again costs no request, so it is not followed. */
    boolean isExemptManifest() {
      return change.action() == Change.Action.SKIPPED && change.uid().isEmpty();
    }
  }

  private static final class Verdicts {
    private final Map<ObjectId, Verdict> byId = new ConcurrentHashMap<>();
  }

  /** An object that needs a look, and then its plan. */
  private record Task(
      DesiredObject desired,
      WatchedObject followed,
      DriftMode mode,
      DryRunner.Planned plan,
      boolean isDrift) {
    Step step() {
      return plan.step();
    }

    ObjectRef ref() {
      return followed.ref();
    }
  }

  private final Target target;
  private final ReconcileContext run;
  private final ApplyOptions options;
  private final DryRunner planner;
  private final boolean onlyRestores;
  private final Map<ObjectId, Verdict> verdicts;
  private final Set<ObjectId> wanted = new HashSet<>();
  private final List<ObjectId> foreseen = new ArrayList<>();

  Applying(Target target, ApplyOptions options, DryRunner planner, boolean onlyRestores) {
    this.onlyRestores = onlyRestores;
    this.target = target;
    this.run = target.run();
    this.options = options;
    this.planner = planner;
    this.verdicts = run.memory(Verdicts.class, Verdicts::new).byId;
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
        standingVerdict(desired)
            .ifPresentOrElse(change -> changes.put(desired, change), () -> unknown.add(desired)));
    try {
      List<Task> tasks = awaitAutoscalers(Parallel.map(unknown, this::plan).orThrow());
      List<Task> writes =
          tasks.stream().filter(task -> !(task.step() instanceof Step.Keep)).toList();
      if (!writes.isEmpty()) {
        beforeWriting.accept(writes.stream().map(task -> task.ref().entry()).toList());
      }
      for (List<Task> wave : ApplyOrder.waves(tasks, task -> task.ref().id())) {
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

  /** Gives an autoscaler a moment to appear before a count that left the manifest falls to one. */
  private List<Task> awaitAutoscalers(List<Task> planned) {
    Predicate<Task> drops = task -> task.plan().left().dropsReplicas();
    List<DesiredObject> dropping = planned.stream().filter(drops).map(Task::desired).toList();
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

  private Change foresee(Task task) {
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

  private Change foresee(Task task, String write) {
    run.reportPlanned(PlannedChange.Type.CHANGE, task.ref() + " " + write);
    return change(task, Change.Action.UNCHANGED, "", task.plan().live());
  }

  /**
   * Call after the last stage. It reports what was left alone, and asks for the run that ends it.
   */
  void finish() {
    verdicts.keySet().retainAll(wanted);
    Map<ObjectRef, LeftAlone> left = new HashMap<>();
    for (Verdict verdict : verdicts.values()) {
      left.put(verdict.change().ref(), verdict.left());
      if (!verdict.due().equals(Instant.MAX)) {
        run.waker().wakeWithin(Duration.between(Instant.now(), verdict.due()).plusMillis(2));
      }
    }
    LeftAlone.report(run, left);
  }

  private Optional<Change> standingVerdict(DesiredObject desired) {
    wanted.add(desired.id());
    Verdict verdict = verdicts.get(desired.id());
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

  private Task plan(DesiredObject desired) {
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
      Verdict verdict = verdicts.get(desired.id());
      boolean betweenIntervals =
          verdict != null
              && verdict.wasOurs()
              && isOfSameRound(verdict, desired)
              && mode != DriftMode.REPORT;
      DryRunner.Planned plan = planner.plan(ref, desired, body, betweenIntervals);
      Optional<ObjectNode> steered =
          plan.live().filter(_ -> plan.left().controls().contains(DriftMode.FIELD));
      mode = steered.map(mode::forLive).orElse(mode);

      // After a restart, only the record of who set each field tells drift from a change in Git.
      boolean looksEdited =
          verdict == null
              && mode == DriftMode.REPORT
              && plan.isAllOnRecord()
              && plan.live().filter(target.owner()::holds).isPresent();
      boolean isDrift =
          !(plan.step() instanceof Step.Keep)
              && !plan.isHarmless()
              && (looksEdited || wasAppliedBefore(desired));
      if (isDrift && mode == DriftMode.REPORT) {
        List<String> why = steered.stream().map(DriftMode::explainReport).toList();
        Step.Keep keep = new Step.Keep(ref.id(), Step.Why.DRIFTED, plan.asDrift());
        return new Task(
            desired,
            followed,
            mode,
            DryRunner.Planned.unwritten(keep, body, plan.live(), plan.left().with(why)),
            true);
      }
      return new Task(desired, followed, mode, plan, isDrift);
    } catch (WeirException e) {
      throw failure(desired, "dry-run", e);
    }
  }

  private boolean wasAppliedBefore(DesiredObject desired) {
    Verdict verdict = verdicts.get(desired.id());
    return (verdict == null || onlyRestores)
        ? options.appliedBefore()
        : verdict.digest().equals(desired.digest()) && verdict.wasOurs();
  }

  private void deleteIfRecreated(Task task) {
    try {
      if (task.step() instanceof Step.Recreate recreate) {
        Deleter.deleteFor(recreate, target, task.ref(), task.plan().live().orElseThrow());
      }
    } catch (WeirException e) {
      throw failure(task.desired(), "re-creation", e);
    }
  }

  private Change carryOut(Task task, int attempt) {
    try {
      Change change =
          switch (task.step()) {
            case Step.Keep keep -> kept(task, keep);
            case Step.Update _ -> update(task, task.plan());
            case Step.Recreate _ -> recreate(task);
            default -> write(task, Change.Action.CREATED, task.plan().body());
          };
      remember(task, change);
      return change;
    } catch (WeirException e) {
      // A takeover is refused after any write since the plan, such as an owner's own status.
      if (e instanceof KubeException refusal
          && refusal.isConflict()
          && task.step() instanceof Step.Update
          && attempt < ATTEMPTS) {
        Task again = plan(task.desired());
        if (!(again.step() instanceof Step.Recreate)) {
          return carryOut(again, attempt + 1);
        }
      }
      throw failure(task.desired(), "apply", e);
    }
  }

  private static Change kept(Task task, Step.Keep keep) {
    Change.Action action =
        switch (keep.why()) {
          case UNCHANGED ->
              task.plan().isRelabelled() ? Change.Action.RELABELLED : Change.Action.UNCHANGED;
          case SHARED -> Change.Action.SHARED;
          case CONTESTED -> Change.Action.CONTESTED;

          case DRIFTED -> Change.Action.DRIFTED;
          default -> Change.Action.SKIPPED;
        };
    return change(task, action, keep.reason(), task.plan().live());
  }

  private Change update(Task task, DryRunner.Planned plan) {
    String manager = target.owner().kind().fieldManager();
    if (!plan.takeover().isEmpty()) {
      target.kube().patch(task.ref(), KubeClient.Patch.JSON, plan.takeover(), manager);
    }
    if (plan.clearRollingUpdate()) {
      ObjectNode patched =
          target
              .kube()
              .patch(task.ref(), KubeClient.Patch.STRATEGIC, Refusals.switchToRecreate(), manager);
      target
          .kube()
          .patch(
              task.ref(),
              KubeClient.Patch.JSON,
              ManagedFields.merge(
                  patched,
                  manager,
                  entry -> entry.path("manager").asText().equals(manager),
                  Set.of()),
              manager);
    }
    return write(task, Change.Action.CONFIGURED, plan.body());
  }

  /** A protection that somebody set on the old object passes to the new one, and stays theirs. */
  private Change recreate(Task task) {
    Change created = write(task, Change.Action.CREATED, task.plan().body());
    JsonNode old = task.plan().live().orElseThrow();
    ObjectNode patch = KubeJson.object();
    for (JsonPointer control : task.plan().left().controls()) {
      if (Controls.restrains(control, old.at(control))) {
        patch.withObject(control.head()).set(control.last().getMatchingProperty(), old.at(control));
      }
    }
    return patch.isEmpty()
        ? created
        : change(
            task,
            Change.Action.CREATED,
            "",
            Optional.of(target.kube().patch(task.ref(), KubeClient.Patch.MERGE, patch, "weir")));
  }

  private Change write(Task task, Change.Action action, ObjectNode body) {
    return change(
        task,
        action,
        "",
        Optional.of(target.kube().apply(task.ref(), body, target.owner().kind().fieldManager())));
  }

  private static Change change(
      Task task, Change.Action action, String note, Optional<ObjectNode> live) {
    return new Change(task.ref(), action, live.map(KubeJson::uidOf).orElse(""), note, live);
  }

  private void remember(Task task, Change change) {
    Verdict before = verdicts.get(task.desired().id());
    Corrections corrections = before == null ? new Corrections() : before.corrections();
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
    verdicts.put(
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
    Waker waker = run.waker();
    if (change.live().isPresent() || change.action() != Change.Action.SKIPPED) {
      follow(change.ref(), isLabelled)
          .settle(
              change.live(),
              task.mode() == DriftMode.INTERVAL ? () -> {} : () -> corrections.heal(waker));
    }
  }

  /** What is left until the interval goes one interval after it was first seen. */
  private Instant dueOf(Task task, @Nullable Verdict before) {
    if (!task.plan().left().isDeferred() || !options.interval().isPositive()) {
      return Instant.MAX;
    }
    return before != null && !before.due().equals(Instant.MAX)
        ? before.due()
        : Instant.now().plus(options.interval());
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
