package dev.weir.services.apply;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.services.cluster.WatchedObject;
import dev.weir.services.cluster.Owner;
import dev.weir.services.cluster.Target;
import dev.weir.services.runtime.PlannedChange;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Waker;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** One run's applying: which objects need a look, and carrying out their plans. */
final class Applying {
  /** How the last look at an object ended, which stands until one side changes. */
  private record Verdict(
      String digest,
      long generation,
      DriftMode mode,
      Change change,
      Optional<Owner> holder,
      Optional<Claims.Claim> claim,
      Corrections corrections) {
    /** Planning such an object again costs no request, so it is not followed. */
    boolean isExemptManifest() {
      return change.action() == Change.Action.SKIPPED && change.uid().isEmpty();
    }
  }

  private static final class Verdicts {
    private final Map<ObjectId, Verdict> byId = new ConcurrentHashMap<>();
  }

  /** An object that needs a look, and then its plan. */
  private record Step(
      DesiredObject desired, WatchedObject followed, DriftMode mode, Plan plan, boolean isDrift) {
    ObjectRef ref() {
      return followed.ref();
    }
  }

  private final Target target;
  private final ReconcileContext run;
  private final ApplyOptions options;
  private final Planner planner;
  private final boolean onlyRestores;
  private final Map<ObjectId, Verdict> verdicts;
  private final Set<ObjectId> wanted = new HashSet<>();
  private final List<ObjectId> foreseen = new ArrayList<>();

  Applying(Target target, ApplyOptions options, Planner planner, boolean onlyRestores) {
    this.onlyRestores = onlyRestores;
    this.target = target;
    this.run = target.run();
    this.options = options;
    this.planner = planner;
    this.verdicts = run.memory(Verdicts.class, Verdicts::new).byId;
  }

  /** Applies one stage. Its changes are told as they stand even if it then fails. */
  List<Change> stage(
      List<DesiredObject> objects, Consumer<List<InventoryEntry>> beforeWriting, Consumer<Change> told) {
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
      List<Step> steps = Parallel.map(unknown, this::plan).orThrow();
      List<Step> writes =
          steps.stream().filter(step -> !(step.plan() instanceof Plan.Leave)).toList();
      if (!writes.isEmpty()) {
        beforeWriting.accept(writes.stream().map(step -> InventoryEntry.of(step.ref())).toList());
      }
      for (List<Step> wave : ApplyOrder.waves(steps, step -> step.ref().id())) {
        wave.stream()
            .filter(step -> step.plan() instanceof Plan.Recreate)
            .forEach(this::deleteForRecreation);
        Parallel.Results<Map.Entry<DesiredObject, Change>> results =
            Parallel.map(wave, step -> Map.entry(step.desired(), carryOut(step)));
        results.values().forEach(result -> changes.put(result.getKey(), result.getValue()));
        results.orThrow();
      }
    } finally {
      objects.stream().map(changes::get).filter(Objects::nonNull).forEach(told);
    }
    return objects.stream().map(changes::get).toList();
  }

  /** Plans one stage and tells of its writes, without a single one. */
  private List<Change> dryRun(List<DesiredObject> objects) {
    List<DesiredObject> checkable = new ArrayList<>();
    for (DesiredObject object : objects) {
      if (foreseen.stream().anyMatch(definition -> DataKinds.contains(definition, object.id()))) {
        // The server cannot judge it before its namespace or its kind exists.
        run.reportPlanned(PlannedChange.Type.CHANGE, object.id() + " would be created");
      } else {
        checkable.add(object);
      }
    }
    return Parallel.map(checkable, this::plan).orThrow().stream().map(this::foresee).toList();
  }

  private Change foresee(Step step) {
    if (step.plan() instanceof Plan.Create && DataKinds.mayHoldData(step.ref().id())) {
      foreseen.add(step.ref().id());
    }
    return switch (step.plan()) {
      case Plan.Leave(var action, var note, var live) -> change(step, action, note, live);
      case Plan.Create _ -> foresee(step, "would be created");
      case Plan.Recreate _ -> foresee(step, "would be deleted and created again");
      case Plan.Update update -> foresee(step, "would change in " + update.fields());
    };
  }

  private Change foresee(Step step, String write) {
    run.reportPlanned(PlannedChange.Type.CHANGE, step.ref() + " " + write);
    return change(step, Change.Action.UNCHANGED, "", step.plan().existing());
  }

  void forgetOthers() {
    verdicts.keySet().retainAll(wanted);
  }

  private Optional<Change> standingVerdict(DesiredObject desired) {
    wanted.add(desired.id());
    Verdict verdict = verdicts.get(desired.id());
    if (verdict == null
        || verdict.isExemptManifest()
        || run.isRequested()
        || !verdict.digest().equals(desired.digest())
        || verdict.mode() != options.drift()
        || verdict.generation() != run.metadata().generation()) {
      return Optional.empty();
    }
    ObjectRef ref = verdict.change().ref();
    boolean stands =
        follow(verdict.change()).isAsSettled()
            && verdict
                .holder()
                .flatMap(holder -> options.claims().of(holder, ref.id()))
                .equals(verdict.claim());
    return stands ? Optional.of(verdict.change()) : Optional.empty();
  }

  /** An object that we do not write may lack the owner labels. */
  private WatchedObject follow(Change change) {
    return change.isAnothers() || change.action() == Change.Action.SKIPPED
        ? target.followUnlabelled(change.ref())
        : target.follow(change.ref());
  }

  private Step plan(DesiredObject desired) {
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
      Plan plan = planner.plan(ref, desired, body);
      boolean isDrift = !(plan instanceof Plan.Leave) && wasAppliedBefore(desired);
      if (isDrift && mode == DriftMode.REPORT) {
        plan = new Plan.Leave(Change.Action.DRIFTED, plan.asDriftOf(ref), plan.existing());
      }
      return new Step(desired, followed, mode, plan, isDrift);
    } catch (WeirException e) {
      throw failure(desired, "dry-run", e);
    }
  }

  private boolean wasAppliedBefore(DesiredObject desired) {
    Verdict verdict = verdicts.get(desired.id());
    return (verdict == null || onlyRestores)
        ? options.appliedBefore()
        : verdict.digest().equals(desired.digest())
            && verdict.holder().isEmpty()
            && verdict.change().action() != Change.Action.SKIPPED;
  }

  private void deleteForRecreation(Step step) {
    try {
      ObjectNode live = step.plan().existing().orElseThrow();
      target.kube().delete(step.ref(), live);
      if (!Termination.await(
              target, Map.of(step.ref(), KubeJson.uidOf(live)), Duration.ofMinutes(1))
          .isEmpty()) {
        throw new WeirException(
            "it was deleted to change an immutable field, and is still terminating");
      }
    } catch (WeirException e) {
      throw failure(step.desired(), "re-creation", e);
    }
  }

  private Change carryOut(Step step) {
    try {
      Change change =
          switch (step.plan()) {
            case Plan.Leave(var action, var note, var live) -> change(step, action, note, live);
            case Plan.Create(var body) -> write(step, Change.Action.CREATED, body);
            case Plan.Recreate(var body, _) -> write(step, Change.Action.CREATED, body);
            case Plan.Update update -> update(step, update);
          };
      remember(step, change);
      return change;
    } catch (WeirException e) {
      throw failure(step.desired(), "apply", e);
    }
  }

  private Change update(Step step, Plan.Update plan) {
    String manager = target.owner().type().fieldManager();
    if (!plan.takeover().isEmpty()) {
      target.kube().patch(step.ref(), KubeClient.Patch.JSON, plan.takeover(), manager);
    }
    if (plan.clearRollingUpdate()) {
      ObjectNode patched =
          target
              .kube()
              .patch(step.ref(), KubeClient.Patch.STRATEGIC, Refusals.switchToRecreate(), manager);
      target
          .kube()
          .patch(
              step.ref(),
              KubeClient.Patch.JSON,
              ManagedFields.takeover(patched, manager, List.of()),
              manager);
    }
    return write(step, Change.Action.CONFIGURED, plan.body());
  }

  private Change write(Step step, Change.Action action, ObjectNode body) {
    return change(
        step,
        action,
        "",
        Optional.of(target.kube().apply(step.ref(), body, target.owner().type().fieldManager())));
  }

  private static Change change(
      Step step, Change.Action action, String note, Optional<ObjectNode> live) {
    return new Change(step.ref(), action, live.map(KubeJson::uidOf).orElse(""), note, live);
  }

  private void remember(Step step, Change change) {
    Verdict before = verdicts.get(step.desired().id());
    Corrections corrections = before == null ? new Corrections() : before.corrections();
    if (step.isDrift() && change.wasWritten()) {
      corrections.report(run, step.plan().asDriftOf(step.ref()));
    }
    Optional<Owner> holder =
        change
            .live()
            .filter(_ -> change.isAnothers())
            .flatMap(live ->
                target
                    .owner()
                    .type()
                    .holderOf(live)
                    .or(() -> Owner.Type.HELM_RELEASE.holderOf(live)));
    Change standing =
        new Change(
            change.ref(),
            change.wasWritten() ? Change.Action.UNCHANGED : change.action(),
            change.uid(),
            change.note(),
            Optional.empty());
    verdicts.put(
        step.desired().id(),
        new Verdict(
            step.desired().digest(),
            run.metadata().generation(),
            options.drift(),
            standing,
            holder,
            holder.flatMap(other -> options.claims().of(other, change.ref().id())),
            corrections));
    Waker waker = run.waker();
    if (change.live().isPresent() || change.action() != Change.Action.SKIPPED) {
      follow(change)
          .settle(
              change.live(),
              step.mode() == DriftMode.INTERVAL ? () -> {} : () -> corrections.heal(waker));
    }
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
