package dev.weir.features.stack;

import dev.weir.api.meta.ApiKind;
import dev.weir.api.stack.Instance;
import dev.weir.api.stack.Stack;
import dev.weir.engines.gate.Version;
import dev.weir.engines.plan.Cause;
import dev.weir.engines.plan.PauseMarks;
import dev.weir.engines.stack.Children;
import dev.weir.engines.stack.Classes;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Applier;
import dev.weir.services.deploy.ChangeSet;
import dev.weir.services.deploy.Finalization;
import dev.weir.services.deploy.Holds;
import dev.weir.services.deploy.Obstacles;
import dev.weir.services.deploy.Removal;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.gate.Admission;
import dev.weir.services.gate.Candidate;
import dev.weir.services.gate.Deployable;
import dev.weir.services.gate.Passage;
import dev.weir.services.gate.VersionSnapshot;
import dev.weir.services.memory.Kept;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Reconciler;
import dev.weir.services.runtime.SpecDuration;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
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
  private volatile List<Deployable.Selected> selectedWith;
  private volatile Optional<Release> release;
  private volatile boolean isStackPaused;

  InstanceReconciler(
      ApiKind<Instance> kind,
      Deployer deployer,
      Stack stack,
      List<Deployable.Selected> selectedWith,
      Optional<Release> release) {
    this.kind = kind;
    this.deployer = deployer;
    this.stack = stack;
    this.selectedWith = selectedWith;
    this.release = release;
    this.isStackPaused = PauseMarks.isPaused(stack.metadata(), Instant.now());
  }

  /** Takes the Stack's latest state, and tells whether the instances need a run for it. */
  boolean offer(
      Stack latest, List<Deployable.Selected> selected, Optional<Release> next, boolean requested) {
    boolean isNew =
        next.filter(each -> requested || release.filter(each::isSameAs).isEmpty()).isPresent();
    boolean isPaused = PauseMarks.isPaused(latest.metadata(), Instant.now());
    boolean changed =
        isNew
            || !latest.spec().equals(stack.spec())
            || !selected.equals(selectedWith)
            || isPaused != isStackPaused;
    isStackPaused = isPaused;
    selectedWith = selected;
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
    GatedOwner owner = gatedOwnerOf(run);
    try {
      Passage passage = deployer.gates().open(run, owner);
      Release current = release.orElse(null);
      if (current == null) {
        // A Stack whose own change waits has no package after a restart.
        passage
            .admitWithoutCandidate()
            .ifPresent(admission -> writeOnly(admission, owner, passage, targetOf(run)));
        throw Failure.waiting(
            "StackNotReady", "Stack/" + stackKey + " has no package to offer; see its status");
      }
      run.annotateEvents("revision", current.revision());
      return deploy(instance, current, owner, passage, targetOf(run));
    } catch (Failure failure) {
      throw failure.after(Deployer.RETRY);
    }
  }

  private Outcome deploy(
      Instance instance, Release current, GatedOwner owner, Passage passage, Target target) {
    ReconcileContext run = target.run();
    List<ObjectId> held;
    InstanceVersion coming;
    try {
      held =
          Stream.concat(
                  deployer.dependencies().requireReady(run, kind, List.of(), _ -> false).stream(),
                  current.heldDependencies().stream())
              .toList();
      Children children =
          Failure.during(Deployer.BUILD_FAILED, () -> render(instance, current, target));
      run.flag("UnboundFields", "UnboundFields", String.join("\n", children.unbound()));
      coming =
          Failure.during(
              Deployer.BUILD_FAILED, () -> InstanceVersion.of(children, current.revision()));
    } catch (Failure failure) {
      passage
          .admitWithoutCandidate()
          .ifPresent(admission -> writeOnly(admission, owner, passage, target));
      throw failure;
    }
    Admission admission =
        passage.admit(
            new Candidate(
                coming::version, () -> coming.snapshot(run.scrubber()), current.revision(), false),
            held);
    InstanceVersion admitted =
        switch (admission) {
          case Admission.Apply _ -> coming;
          case Admission.Restore(VersionSnapshot earlier) -> InstanceVersion.of(earlier);
          case Admission.Heal(VersionSnapshot applied) -> InstanceVersion.of(applied);
          case Admission.Rest _ -> null;
        };
    if (admitted == null) {
      writeOnly(admission, owner, passage, target);
      return passage.rest(current.interval());
    }
    boolean heals = admission instanceof Admission.Heal;
    String revision =
        heals
            ? owner.applied().map(Version::revision).orElse(admitted.revision())
            : admitted.revision();
    run.annotateEvents("revision", revision);
    RollUp.Written written = write(admitted, heals, owner, passage, target, current.interval());
    try {
      if (Failure.during(
          RollUp.FAILED,
          () ->
              RollUp.isHealthy(target, current.health(), revision, written, passage.isSettled()))) {
        passage.healthy();
      }
    } catch (Failure failure) {
      if (failure.isStalled()) {
        passage.unhealthy("health check failed: " + failure.getMessage());
      }
      throw failure;
    }
    target.dropUnfollowed();
    return new Outcome.Done(current.interval());
  }

  /** Heals or rolls back in a run whose status tells of something else. */
  private void writeOnly(Admission admission, GatedOwner owner, Passage passage, Target target) {
    Duration interval = SpecDuration.of("interval", stack.spec().interval());
    admission
        .healed()
        .ifPresent(
            settled -> write(InstanceVersion.of(settled), true, owner, passage, target, interval));
    if (admission instanceof Admission.Restore(VersionSnapshot earlier)) {
      write(InstanceVersion.of(earlier), false, owner, passage, target, interval);
    }
  }

  /** What is only healed prunes nothing. */
  private RollUp.Written write(
      InstanceVersion version,
      boolean heals,
      GatedOwner owner,
      Passage passage,
      Target target,
      Duration interval) {
    SecretCopies secrets =
        Failure.during(Applier.FAILED, () -> SecretCopies.read(target, version.secrets()));
    List<DesiredObject> desired =
        Stream.concat(version.objects().stream(), secrets.copies().stream().map(DesiredObject::of))
            .toList();
    Version named = version.version();
    boolean appliedBefore = heals || owner.isAt(named);
    Function<Obstacles, ChangeSet> apply =
        obstacles -> deployer.apply(target, desired, interval, appliedBefore, obstacles);
    ChangeSet changes =
        heals
            ? apply.apply(Obstacles.withoutPrune(target))
            : owner.writing(
                named,
                () ->
                    deployer
                        .pruner()
                        .applyAndPrune(target, desired, passage.sparesBefore(), apply));
    if (!heals) {
      passage.applied();
    }
    return new RollUp.Written(desired, changes, secrets.missing());
  }

  private GatedOwner gatedOwnerOf(ReconcileContext run) {
    return new GatedOwner(Deployer.ownerOf(kind, run.key()), selectedWith, run.status());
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

  @Override
  public void suspended(Instance instance, ReconcileContext run) {
    deployer.clusters().stopFollowing(run);
  }

  @Override
  public void cleanUp(Instance instance, ReconcileContext run) {
    List<InventoryEntry> inventory = InventoryEntry.listOf(instance.status().inventory());
    try {
      Passage passage = deployer.gates().open(run, gatedOwnerOf(run));
      if (!inventory.isEmpty()) {
        if (isStackSuspended() && policyOf(instance) != Cause.OwnerDeletion.ORPHAN_ALL) {
          throw Failure.waiting(
              "StackSuspended",
              "Stack/%s is %s; resume it to delete the children, or set spec.stack.reclaimPolicy to Retain to leave them"
                  .formatted(Key.of(stack.metadata()), isStackPaused ? "paused" : "suspended"));
        }
        if (policyOf(instance) != Cause.OwnerDeletion.ORPHAN_ALL) {
          passage.requireDeletable();
        }
        Finalization.withWayOut(run, () -> tearDown(instance, run, inventory));
      }
      Holds.clear(run);
      passage.forget();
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
