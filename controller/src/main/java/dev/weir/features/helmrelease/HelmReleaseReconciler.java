package dev.weir.features.helmrelease;

import dev.weir.api.helm.HelmRelease;
import dev.weir.api.helm.HelmReleaseSpec;
import dev.weir.api.meta.ApiKind;
import dev.weir.clients.kube.KubeClient;
import dev.weir.engines.health.HealthRules;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.release.ReleaseId;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Applier;
import dev.weir.services.deploy.Finalization;
import dev.weir.services.deploy.Holds;
import dev.weir.services.deploy.Pruner;
import dev.weir.services.deploy.RefusedObjects;
import dev.weir.services.desired.LoadedCharts;
import dev.weir.services.gate.Gates;
import dev.weir.services.release.Action;
import dev.weir.services.release.Draft;
import dev.weir.services.release.Drafts;
import dev.weir.services.release.ReleasePruner;
import dev.weir.services.release.RevisionLists;
import dev.weir.services.release.Storage;
import dev.weir.services.runtime.Dependencies;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.PlannedChange;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Reconciler;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;

/** From a chart and values to a Helm release, and back to nothing. */
public final class HelmReleaseReconciler implements Reconciler<HelmRelease> {
  private final Charts charts;
  private final Clusters clusters;
  private final Drafts drafts;
  private final Applier applier;
  private final Pruner pruner;
  private final Gates gates;
  private final Limits limits;
  private final Dependencies dependencies;
  private final RevisionLists revisionLists = new RevisionLists();

  public HelmReleaseReconciler(
      KubeClient local,
      LoadedCharts loaded,
      Clusters clusters,
      Dependencies dependencies,
      Drafts drafts,
      Applier applier,
      Pruner pruner,
      Gates gates,
      Limits limits) {
    this.gates = gates;
    this.pruner = pruner;
    this.charts = new Charts(new CreatedSources(local, clusters), loaded);
    this.clusters = clusters;
    this.drafts = drafts;
    this.applier = applier;
    this.limits = limits;
    this.dependencies = dependencies;
  }

  @Override
  public ApiKind<HelmRelease> kind() {
    return HelmRelease.KIND;
  }

  @Override
  public String controllerName() {
    return OwnerKind.HELM_RELEASE.fieldManager();
  }

  @Override
  public boolean runsOnLabels() {
    return true;
  }

  @Override
  public Outcome reconcile(HelmRelease object, ReconcileContext run) {
    ReleaseAccess access = accessOf(object, run);
    ReleaseVersions versions = new ReleaseVersions(access, gates);
    ReleaseGate gate =
        new ReleaseGate(
            versions, drafts, new KeptRelease(versions, this::healthRules, applier, pruner));
    try {
      return converge(object, run, access, gate);
    } catch (Failure failure) {
      gate.afterFailure();
      throw failure;
    }
  }

  private Outcome converge(
      HelmRelease object, ReconcileContext run, ReleaseAccess access, ReleaseGate gate) {
    Policies policies = new Policies(object.spec(), run.settings(), healthRules(object.spec()));
    reportIgnoredFields(policies, run);
    if (!charts.prepareSource(object, run)) {
      return new Outcome.Superseded();
    }
    List<ObjectId> held =
        dependencies.requireReady(run, HelmRelease.KIND, object.spec().dependsOn(), _ -> false);
    DesiredRelease goal = DesiredRelease.of(object, charts.wantedBy(object, run), run, limits);
    Target target = Failure.during("RESTClientError", () -> access.targetOf(object));
    History history = access.history();
    Attempts attempts = new Attempts(goal, run);
    StateMachine state =
        new StateMachine(goal, policies, access.storageOf(goal.id()), history, attempts);
    gate.approach(state, target, held);
    if (namesAnotherRelease(goal, policies, history)) {
      Optional<Outcome> kept = gate.before(new Step.Deploy(Action.INSTALL, true));
      if (kept.isPresent()) {
        return kept.get();
      }
      if (PausedRelease.holdsUp("The reinstall", target)) {
        attempts.putOff();
        return new Outcome.Superseded();
      }
      uninstallFormer(goal, policies, target, access);
      attempts.reset();
      state = new StateMachine(goal, policies, access.storageAnew(goal.id()), history, attempts);
      gate.approach(state, target, held);
    }
    if (Failure.during("StateError", () -> RefusedObjects.wasAnyDeleted(target))) {
      attempts.reset();
    }
    return new Convergence(state, gate, target, drafts, applier, pruner).run();
  }

  @Override
  public void dryRun(HelmRelease object, ReconcileContext run) {
    Policies policies = new Policies(object.spec(), run.settings(), healthRules(object.spec()));
    reportIgnoredFields(policies, run);
    charts.dryRunSource(object, run);
    DesiredRelease goal = DesiredRelease.of(object, charts.wantedBy(object, run), run, limits);
    ReleaseAccess access = accessOf(object, run);
    Target target = access.targetOf(object);
    History history = access.history();
    if (namesAnotherRelease(goal, policies, history)) {
      run.reportPlanned(
          PlannedChange.Type.RELEASE,
          "would uninstall %s and install %s"
              .formatted(Uninstaller.recordedId(object, history).orElseThrow(), goal.id()));
      Storage former = access.storageOf(Uninstaller.recordedId(object, history).orElseThrow());
      new ReleasePruner(target, pruner, former, limits)
          .uninstallFor(
              successorOf(goal, policies, target, former), policies.uninstall().propagation());
      return;
    }
    Storage storage = access.storageOf(goal.id());
    StateMachine state =
        new StateMachine(goal, policies, storage, history, new Attempts(goal, run));
    new ReleaseDryRun(state, target, drafts, applier, pruner).tell();
  }

  @Override
  public void suspended(HelmRelease object, ReconcileContext run) {
    clusters.stopFollowing(run);
    run.status().set("observedGeneration", run.metadata().generation());
  }

  @Override
  public void cleanUp(HelmRelease object, ReconcileContext run) {
    clusters.stopFollowing(run);
    ReleaseAccess access = accessOf(object, run);
    ReleaseVersions versions = new ReleaseVersions(access, gates);
    if (object.spec().suspend()) {
      Holds.clear(run);
      versions.passage().forget();
      return;
    }
    History history = access.history();
    Optional<ReleaseId> recorded = Uninstaller.recordedId(object, history);
    if (recorded.isPresent() || !InventoryEntry.listOf(object.status().inventory()).isEmpty()) {
      versions.passage().requireDeletable();
      ReleaseId id = recorded.orElseGet(() -> ReleaseId.of(object));
      HelmRelease applied = Failure.during(Gates.FAILED, versions::objectToDelete);
      Finalization.withWayOut(run, () -> uninstall(applied, run, id, access));
    }
    Holds.clear(run);
    versions.passage().forget();
    charts.deleteSource(object, run);
  }

  private void uninstall(
      HelmRelease object, ReconcileContext run, ReleaseId id, ReleaseAccess access) {
    HelmReleaseSpec spec = object.spec();
    if (spec.kubeConfig() == null
        && clusters.lacksServiceAccount(run, spec.serviceAccountName())
        && !Finalization.isNamespaceGoing(run)) {
      run.note(
          "UninstallSkipped", "release " + id + " stays installed: the service account is gone");
      return;
    }
    try {
      Policies policies = new Policies(spec, run.settings(), HealthRules.BUILT_IN);
      Target target = access.targetOf(object);
      Storage storage = access.storageOf(id);
      new ReleaseDeletion(id, uninstallerOf(storage, target, access.history(), policies)).run();
    } catch (Clusters.MissingKubeconfig e) {
      run.note("UninstallSkipped", "release " + id + " stays installed: " + e.getMessage());
    }
  }

  /** Flux accepts them too, so the release goes on. */
  private static void reportIgnoredFields(Policies policies, ReconcileContext run) {
    run.flag("FieldIgnored", "FieldIgnored", policies.ignoredFields());
  }

  private static boolean namesAnotherRelease(
      DesiredRelease goal, Policies policies, History history) {
    return Uninstaller.recordedId(goal.object(), history)
        .filter(id ->
            !id.equals(goal.id())
                || (policies.reinstallsOnNewChartName()
                    && !history.newest().orElseThrow().chartName().equals(goal.chart().name())))
        .isPresent();
  }

  /** What the new release renders too, and what holds data, stays in the inventory for it. */
  private void uninstallFormer(
      DesiredRelease goal, Policies policies, Target target, ReleaseAccess access) {
    History history = access.history();
    ReleaseId former = Uninstaller.recordedId(goal.object(), history).orElseThrow();
    Storage storage = access.storageOf(former);
    Draft successor;
    try {
      successor = successorOf(goal, policies, target, storage);
    } catch (WeirException e) {
      // What runs now is not given up for a chart that does not even render.
      throw Failure.retry(
          "InstallFailed",
          "Helm install failed for release %s, so %s stays: %s"
              .formatted(goal.id(), former, e.getMessage()));
    }
    uninstallerOf(storage, target, history, policies)
        .uninstall((objects, propagation) -> objects.uninstallFor(successor, propagation));
    Failure.during(
        "UninstallFailed",
        () -> new ReleasePruner(target, pruner, storage, limits).bequeath(successor));
    history.clear();
  }

  private Draft successorOf(
      DesiredRelease goal, Policies policies, Target target, Storage storage) {
    return drafts.dryRun(target, storage, goal.orderFor(Action.INSTALL, policies));
  }

  private ReleaseAccess accessOf(HelmRelease object, ReconcileContext run) {
    return new ReleaseAccess(object, run, clusters, revisionLists, limits);
  }

  private Uninstaller uninstallerOf(
      Storage storage, Target target, History history, Policies policies) {
    return new Uninstaller(
        target, storage, pruner, history, new Conditions(target.run(), policies), limits);
  }

  private HealthRules healthRules(HelmReleaseSpec spec) {
    try {
      return HealthRules.of(spec.healthCheckExprs(), limits);
    } catch (WeirException e) {
      throw Failure.invalidCel(e);
    }
  }
}
