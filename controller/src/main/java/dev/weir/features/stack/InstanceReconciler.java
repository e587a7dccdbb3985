package dev.weir.features.stack;

import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.Condition;
import dev.weir.api.stack.Instance;
import dev.weir.api.stack.InstanceStatus;
import dev.weir.api.stack.Stack;
import dev.weir.engines.diagnosis.Patience;
import dev.weir.engines.plan.Cause;
import dev.weir.engines.plan.PauseMarks;
import dev.weir.engines.stack.Children;
import dev.weir.engines.stack.Classes;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Applier;
import dev.weir.services.deploy.Change;
import dev.weir.services.deploy.ChangeSet;
import dev.weir.services.deploy.Finalization;
import dev.weir.services.deploy.HealthReport;
import dev.weir.services.deploy.Holds;
import dev.weir.services.deploy.Readiness;
import dev.weir.services.deploy.Removal;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.memory.Kept;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Reconciler;
import dev.weir.services.runtime.Status;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** From an instance to its children: render, apply, prune, roll their health up. */
final class InstanceReconciler implements Reconciler<Instance> {
  /** The last rendering. Most runs follow a child's change of status, and need no new one. */
  private static final class Rendered {
    private List<Object> inputs = List.of();
    private final Kept<Children> children = new Kept<>();
  }

  private final ApiKind<Instance> kind;
  private final Deployer deployer;
  private volatile Stack stack;
  private volatile Optional<Release> release;
  private volatile boolean isStackPaused;

  InstanceReconciler(
      ApiKind<Instance> kind, Deployer deployer, Stack stack, Optional<Release> release) {
    this.kind = kind;
    this.deployer = deployer;
    this.stack = stack;
    this.release = release;
    this.isStackPaused = PauseMarks.isPaused(stack.metadata(), Instant.now());
  }

  /** Takes the Stack's latest state, and tells whether the instances need a run for it. */
  boolean offer(Stack latest, Optional<Release> next, boolean requested) {
    boolean isNew =
        next.filter(each -> requested || release.filter(each::isSameAs).isEmpty()).isPresent();
    boolean isPaused = PauseMarks.isPaused(latest.metadata(), Instant.now());
    boolean changed = isNew || !latest.spec().equals(stack.spec()) || isPaused != isStackPaused;
    isStackPaused = isPaused;
    stack = latest;
    if (isNew) {
      release = next;
    }
    return changed;
  }

  @Override
  public ApiKind<Instance> kind() {
    return kind;
  }

  @Override
  public String controllerName() {
    return Deployer.CONTROLLER;
  }

  @Override
  public Outcome reconcile(Instance instance, ReconcileContext run) {
    if (isStackSuspended()) {
      deployer.clusters().stopFollowing(run);
      return new Outcome.Superseded();
    }
    Key stackKey = Key.of(stack.metadata());
    run.status().set("stack", stackKey.toString());
    Release current =
        release.orElseThrow(() ->
            Failure.waiting(
                "StackNotReady", "Stack/" + stackKey + " has no package to offer; see its status"));
    run.annotateEvents("revision", current.revision());
    deployer.dependencies().requireReady(run, kind, List.of(), _ -> false);
    try {
      Target target = targetOf(run);
      Children children =
          Failure.during(Deployer.BUILD_FAILED, () -> render(instance, current, target));
      run.flag("UnboundFields", "UnboundFields", String.join("\n", children.unbound()));
      SecretCopies secrets =
          Failure.during(Applier.FAILED, () -> SecretCopies.read(target, children.secrets()));
      List<DesiredObject> desired =
          Failure.during(
              Deployer.BUILD_FAILED,
              () ->
                  Stream.concat(
                          children.objects().stream().map(Manifest::copy),
                          secrets.copies().stream())
                      .map(DesiredObject::of)
                      .toList());
      ChangeSet changes = converge(instance, target, desired, current);
      run.status().set("lastAppliedRevision", current.revision());
      Failure.during(
          "HealthCheckFailed", () -> rollUp(target, current, desired, changes, secrets.missing()));
      target.dropUnfollowed();
      return new Outcome.Done(current.interval());
    } catch (Failure failure) {
      throw failure.after(Deployer.RETRY);
    }
  }

  private static Children render(Instance instance, Release release, Target target) {
    ReconcileContext run = target.run();
    Classes classes = new Classes(release.spec());
    run.status().set("reclaimPolicy", classes.reclaimPolicyOf(instance));
    Rendered last = run.memory(Rendered.class, Rendered::new);
    List<Object> inputs =
        List.of(
            release,
            instance.spec(),
            instance.metadata().labels(),
            instance.metadata().annotations());
    Optional<Children> known = last.children.get().filter(_ -> last.inputs.equals(inputs));
    Children children =
        run.memoryBudget()
            .admit(
                "the render of " + run.kind().kind() + "/" + run.key(),
                () ->
                    known.orElseGet(() ->
                        Children.of(
                                release.stackPackage(),
                                classes,
                                instance,
                                (apiVersion, kind) ->
                                    target
                                        .kube()
                                        .discovery()
                                        .require(apiVersion, kind)
                                        .namespaced())
                            .markedFor(instance.metadata().uid())),
                // The run also copies them, and holds them as JSON.
                rendered -> 2 * rendered.heapSize());
    if (known.isEmpty()) {
      last.children.set(children, children.heapSize());
      last.inputs = inputs;
      children.warnings().forEach(warning -> run.warning("BuildWarning", warning));
    }
    return children;
  }

  private ChangeSet converge(
      Instance instance, Target target, List<DesiredObject> desired, Release current) {
    ReconcileContext run = target.run();
    InstanceStatus before = instance.status();
    boolean appliedBefore =
        before.observedGeneration() == run.metadata().generation()
            && current.revision().equals(before.lastAppliedRevision());
    return deployer
        .pruner()
        .applyAndPrune(
            target,
            desired,
            obstacles ->
                deployer.apply(target, desired, current.interval(), appliedBefore, obstacles));
  }

  /** Nothing waits here: a change of any child's status starts another run. */
  private static void rollUp(
      Target target,
      Release release,
      List<DesiredObject> desired,
      ChangeSet changes,
      List<ObjectId> missingSecrets) {
    Map<ObjectId, DesiredObject> byId =
        desired.stream()
            .collect(Collectors.toMap(DesiredObject::id, each -> each, (first, _) -> first));
    List<Readiness.Subject> subjects =
        changes.changes().stream()
            .filter(change -> change.action() != Change.Action.SKIPPED)
            .map(change ->
                Readiness.Subject.of(
                    change, () -> Objects.requireNonNull(byId.get(change.ref().id())).body()))
            .toList();
    Readiness readiness = Readiness.remembering(target, release.health()::assess, subjects);
    if (changes.wroteAny()) {
      readiness.forgetCauses();
    }
    HealthReport checked = readiness.check();
    HealthReport report = checked.hasFailed() ? readiness.diagnose(checked) : checked;
    readiness.wakeOnNewCause(report, report.hasFailed() ? Patience.NONE : Patience.WHILE_STARTING);
    readiness.wakeOnStatusChange();
    readiness.wakeOnExpiry(report);
    ReconcileContext run = target.run();

    String problems =
        Stream.concat(
                Stream.of(report.describe()).filter(_ -> !report.isHealthy()),
                missingSecrets.stream().map(secret -> secret + " does not exist yet"))
            .collect(Collectors.joining(", "));
    if (report.hasFailed()) {
      throw Failure.stall("HealthCheckFailed", problems);
    } else if (!problems.isEmpty()) {
      String before = run.status().condition(Status.READY).map(Condition::message).orElse("");
      if (!report.causes().stream().allMatch(before::contains)) {
        run.warning("ChildrenNotReady", problems);
      }
      run.status().markTrue(Status.RECONCILING, "Progressing", "Waiting for children");
      run.status().markFalse(Status.READY, "ChildrenNotReady", problems);
    } else {
      String message = "Applied revision: " + release.revision();
      if (!run.status().isTrue(Status.READY) || changes.wroteAny()) {
        run.event(Deployer.SUCCEEDED, message);
      }
      run.status().ready(Deployer.SUCCEEDED, message);
    }
  }

  @Override
  public void suspended(Instance instance, ReconcileContext run) {
    deployer.clusters().stopFollowing(run);
  }

  @Override
  public void cleanUp(Instance instance, ReconcileContext run) {
    List<InventoryEntry> inventory = InventoryEntry.listOf(instance.status().inventory());
    try {
      if (!inventory.isEmpty()) {
        if (isStackSuspended() && policyOf(instance) != Cause.OwnerDeletion.ORPHAN_ALL) {
          throw Failure.waiting(
              "StackSuspended",
              "Stack/%s is %s; resume it to delete the children, or set spec.stack.reclaimPolicy to Retain to leave them"
                  .formatted(Key.of(stack.metadata()), isStackPaused ? "paused" : "suspended"));
        }
        Finalization.withWayOut(run, () -> tearDown(instance, run, inventory));
      }
      Holds.clear(run);
    } catch (Failure failure) {
      throw failure.after(Deployer.RETRY);
    }
  }

  /** A Stack that is being deleted serves its instances, since it waits for them to go. */
  private boolean isStackSuspended() {
    Stack current = stack;
    return isStackPaused
        || (current.spec().suspend() && current.metadata().deletionTimestamp() == null);
  }

  private void tearDown(Instance instance, ReconcileContext run, List<InventoryEntry> inventory) {
    Target target = targetOf(run);
    Teardown teardown = new Teardown(target, deployer.pruner());
    Consumer<List<InventoryEntry>> delete =
        children ->
            teardown.run(
                teardown.isOrphaning(instance.metadata(), children)
                    ? Cause.OwnerDeletion.ORPHAN_ALL
                    : policyOf(instance),
                children);
    Stack current = stack;
    boolean isComplete =
        Finalization.deleteAllOrSome(
            target,
            () ->
                deployer
                        .clusters()
                        .lacksServiceAccount(
                            Key.of(current.metadata()), current.spec().serviceAccountName())
                    || Finalization.isNamespaceGoing(run)
                    || policyOf(instance) == Cause.OwnerDeletion.ORPHAN_ALL,
            () -> delete.accept(inventory),
            delete);
    if (!isComplete) {
      // The garbage collector would delete what is left, data and all. This plan deletes nothing:
      // it only takes the references to this instance off its children.
      Target asWeir = deployer.clusters().targetAsWeir(run, target.owner());
      deployer
          .pruner()
          .plan(asWeir, Removal.of(Cause.OwnerDeletion.ORPHAN_ALL, inventory))
          .execute();
    }
  }

  /** By the Stack as it is now, which the last run may not have seen. */
  private Cause.OwnerDeletion policyOf(Instance instance) {
    Optional<String> chosen =
        Optional.ofNullable(Classes.optionsOf(instance).reclaimPolicy())
            .or(() -> new Classes(stack.spec()).chosenReclaimPolicyOf(instance));
    return Cause.OwnerDeletion.ofInstance(
        chosen.orElse(stack.spec().reclaimPolicy()), chosen.isPresent());
  }

  private Target targetOf(ReconcileContext run) {
    Stack current = stack;
    return deployer
        .clusters()
        .targetAs(
            run,
            Deployer.ownerOf(kind, run.key()),
            Key.of(current.metadata()),
            current.spec().serviceAccountName());
  }
}
