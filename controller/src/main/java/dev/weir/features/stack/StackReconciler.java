package dev.weir.features.stack;

import dev.weir.api.meta.ApiKind;
import dev.weir.api.source.Artifact;
import dev.weir.api.stack.Instance;
import dev.weir.api.stack.Stack;
import dev.weir.api.stack.StackSpec;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.gate.Version;
import dev.weir.engines.health.HealthRules;
import dev.weir.engines.plan.Cause;
import dev.weir.engines.stack.InstanceCrd;
import dev.weir.engines.stack.StackPackage;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.ChangeSet;
import dev.weir.services.deploy.Obstacles;
import dev.weir.services.deploy.Prune;
import dev.weir.services.deploy.Removal;
import dev.weir.services.deploy.Termination;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.gate.Admission;
import dev.weir.services.gate.Candidate;
import dev.weir.services.gate.Deployable;
import dev.weir.services.gate.Passage;
import dev.weir.services.gate.VersionSnapshot;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Reconciler;
import dev.weir.services.runtime.SpecDuration;
import dev.weir.services.source.SourceArtifacts;
import dev.weir.services.source.SourceId;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** From a package in a source to a kind that the cluster serves, with its own controller. */
public final class StackReconciler implements Reconciler<Stack> {
  private static final int INSTANCES_NAMED = 10;

  private final Controllers controllers;
  private final KubeClient kube;
  private final SourceArtifacts sources;
  private final StackPackage.Loader packages;
  private final Deployer deployer;

  public StackReconciler(
      Controllers controllers,
      SourceArtifacts sources,
      StackPackage.Loader packages,
      Deployer deployer) {
    this.controllers = controllers;
    this.kube = controllers.kube();
    this.sources = sources;
    this.packages = packages;
    this.deployer = deployer;
  }

  @Override
  public ApiKind<Stack> kind() {
    return Stack.KIND;
  }

  @Override
  public String controllerName() {
    return Deployer.CONTROLLER;
  }

  @Override
  public boolean runsOnLabels() {
    return true;
  }

  @Override
  public Outcome reconcile(Stack stack, ReconcileContext run) {
    controllerOf(run).awaitRemovals(false);
    try {
      GatedOwner owner = gatedOwnerOf(run);
      Passage passage = deployer.gates().open(run, owner);
      Release release = releaseOf(stack, run);
      List<ObjectId> held =
          deployer.dependencies().requireReady(run, Stack.KIND, List.of(), _ -> false);
      InstanceCrd crd =
          Failure.during(
              Deployer.BUILD_FAILED,
              () -> InstanceCrd.of(release.stackPackage(), stack.spec(), new ClusterSchemas(kube)));
      run.flag("PackageWarning", "PackageWarning", String.join("\n", crd.warnings()));
      ApiKind<Instance> kind = InstanceCrd.kindOf(crd.manifest().body());
      Optional<InstalledCrd> installed = InstalledCrd.of(stack, kube);
      installed
          .filter(old -> old.canBecome(kind))
          .ifPresent(old -> crd.keepStoredVersionsOf(old.live()));
      List<DesiredObject> objects = List.of(DesiredObject.of(crd.manifest()));
      Version version = VersionSnapshot.versionOf(objects, KubeJson.object(), release.revision());
      VersionSnapshot coming =
          new VersionSnapshot(version, KubeJson.object(), KubeJson.object(), objects, Map.of());
      Admission admission =
          passage.admit(
              new Candidate(() -> version, () -> coming, release.revision(), false), held);
      if (!(admission instanceof Admission.Apply)) {
        // The instances keep their package, since the new one may need the new CRD.
        admission
            .healed()
            .ifPresent(applied -> apply(stack, run, applied.objects(), release.interval()));
        serveAsBefore(stack, run);
        return passage.rest(release.interval());
      }
      installed
          .filter(old -> !old.canBecome(kind))
          .ifPresent(
              old -> uninstall(stack, run, old, "the kind, its plural or its scope has changed"));
      deployer
          .pruner()
          .forget(
              run, owner.writing(version, () -> apply(stack, run, objects, release.interval())));
      passage.applied();
      controllerOf(run)
          .serve(
              kind,
              stack,
              passage.selected(),
              Optional.of(release.behind(held)),
              run.isRequested());

      run.status().set("instanceKind", kind.uniqueName());
      run.status()
          .ready(
              Deployer.SUCCEEDED, "Serving " + kind.kind() + " at revision " + release.revision());
      return new Outcome.Done(release.interval());
    } catch (Failure failure) {
      serveAsBefore(stack, run);
      throw failure.after(Deployer.RETRY);
    }
  }

  private Release releaseOf(Stack stack, ReconcileContext run) {
    StackSpec spec = stack.spec();

    Artifact artifact = sources.observe(run, SourceId.of(stack, spec.sourceRef()));
    run.annotateEvents("revision", artifact.revision());
    Tree tree = sources.open(artifact);
    return Failure.during(
        Deployer.BUILD_FAILED,
        () ->
            new Release(
                run.memoryBudget()
                    .admit(
                        "the package of Stack/" + run.key(),
                        () -> packages.load(tree, TreePath.confine(spec.path())),
                        _ -> 0),
                artifact.revision(),
                spec,
                HealthRules.of(spec.healthCheckExprs(), packages.files().limits()),
                SpecDuration.of("interval", spec.interval()),
                List.of()));
  }

  private ChangeSet apply(
      Stack stack, ReconcileContext run, List<DesiredObject> objects, Duration interval) {
    Target target = targetOf(stack, run);
    ChangeSet changes =
        deployer.apply(target, objects, interval, false, Obstacles.withoutPrune(target));
    target.dropUnfollowed();
    return changes;
  }

  private static GatedOwner gatedOwnerOf(ReconcileContext run) {
    return new GatedOwner(Deployer.ownerOf(Stack.KIND, run.key()), List.of(), run.status());
  }

  private List<Deployable.Selected> selectedOf(ReconcileContext run) {
    return deployer.gates().open(run, gatedOwnerOf(run)).selected();
  }

  /** Deleting a CRD deletes its objects, so this waits until there are none. */
  private void uninstall(Stack stack, ReconcileContext run, InstalledCrd crd, String why) {
    controllerOf(run).awaitRemovals(true);
    requireNoInstances(crd, why);
    // From here on, an instance that slips in gets no children that it could leave behind.
    controllerOf(run).release();
    requireNoInstances(crd, why);
    Target target = targetOf(stack, run);
    Failure.during(
        Prune.FAILED,
        () -> {
          Map<ObjectRef, String> deleted =
              deployer
                  .pruner()
                  .plan(
                      target,
                      Removal.of(Cause.OwnerDeletion.LEAVE_DATA, List.of(crd.ref().entry())))
                  .execute();
          if (!Termination.await(target, deleted, Deployer.RETRY).isEmpty()) {
            throw new WeirException(crd.ref() + " is still terminating");
          }
        });
  }

  private void requireNoInstances(InstalledCrd crd, String why) {
    List<Key> instances = Failure.during(Prune.FAILED, () -> crd.instances(kube));
    if (!instances.isEmpty()) {
      throw Failure.waiting(
          "InstancesRemain",
          "%s, which waits until the %d left of %s %s deleted: %s%s"
              .formatted(
                  why,
                  instances.size(),
                  crd.kind().uniqueName(),
                  instances.size() == 1 ? "is" : "are",
                  instances.stream()
                      .limit(INSTANCES_NAMED)
                      .map(Key::toString)
                      .collect(Collectors.joining(", ")),
                  instances.size() > INSTANCES_NAMED ? ", ..." : ""));
    }
  }

  /** A broken package must not stop the healing of instances, nor their deletion. */
  private void serveAsBefore(Stack stack, ReconcileContext run) {
    InstalledCrd.of(stack, kube)
        .filter(InstalledCrd::isEstablished)
        .ifPresentOrElse(
            crd ->
                controllerOf(run)
                    .serve(crd.kind(), stack, selectedOf(run), Optional.empty(), false),
            controllerOf(run)::release);
  }

  @Override
  public void suspended(Stack stack, ReconcileContext run) {
    deployer.clusters().stopFollowing(run);
    // The instances rest too, but one that is deleted must be able to say what it waits for.
    serveAsBefore(stack, run);
  }

  @Override
  public void cleanUp(Stack stack, ReconcileContext run) {
    deployer.clusters().stopFollowing(run);
    InstalledCrd.of(stack, kube).ifPresent(crd -> retire(stack, run, crd));
    deployer.gates().open(run, gatedOwnerOf(run)).forget();
  }

  private void retire(Stack stack, ReconcileContext run, InstalledCrd crd) {
    try {
      uninstall(stack, run, crd, "the Stack is being deleted");
    } catch (Failure failure) {
      if (failure.isWaiting()) {
        controllerOf(run)
            .serve(crd.kind(), stack, selectedOf(run), releaseFor(crd.kind(), stack, run), false);
      } else if (deployer.clusters().lacksServiceAccount(run, stack.spec().serviceAccountName())) {
        run.warning(Prune.FAILED, "the service account is gone, so " + crd.ref() + " stays");
        return;
      }
      throw failure.after(Deployer.RETRY);
    }
  }

  /** A deletion may wait for long, and through restarts, while the source may be gone already. */
  private Optional<Release> releaseFor(ApiKind<?> kind, Stack stack, ReconcileContext run) {
    try {
      return Optional.of(releaseOf(stack, run))
          .filter(release ->
              release.stackPackage().apiVersion().equals(kind.apiVersion())
                  && release.stackPackage().kind().equals(kind.kind()));
    } catch (Failure failure) {
      run.log().info("the instances keep the package they have: " + failure.getMessage());
      return Optional.empty();
    }
  }

  private InstanceController controllerOf(ReconcileContext run) {
    return run.memory(
        InstanceController.class, () -> new InstanceController(controllers, deployer, run.waker()));
  }

  private Target targetOf(Stack stack, ReconcileContext run) {
    return deployer
        .clusters()
        .targetOf(
            run, Deployer.ownerOf(Stack.KIND, run.key()), stack.spec().serviceAccountName(), null);
  }
}
