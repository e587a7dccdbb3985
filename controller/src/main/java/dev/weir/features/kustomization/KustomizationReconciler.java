package dev.weir.features.kustomization;

import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.kustomize.KustomizationSpec;
import dev.weir.api.kustomize.KustomizationStatus;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.Condition;
import dev.weir.api.meta.GoDuration;
import dev.weir.api.source.Artifact;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.health.HealthRules;
import dev.weir.engines.plan.Cause;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Applier;
import dev.weir.services.deploy.ApplyOptions;
import dev.weir.services.deploy.ChangeSet;
import dev.weir.services.deploy.DriftMode;
import dev.weir.services.deploy.Finalization;
import dev.weir.services.deploy.Holds;
import dev.weir.services.deploy.Obstacles;
import dev.weir.services.deploy.Pruner;
import dev.weir.services.deploy.Removal;
import dev.weir.services.deploy.SyncDigest;
import dev.weir.services.deploy.Termination;
import dev.weir.services.desired.Build;
import dev.weir.services.desired.Builds;
import dev.weir.services.runtime.Dependencies;
import dev.weir.services.runtime.Event;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Reconciler;
import dev.weir.services.runtime.Status;
import dev.weir.services.source.SourceArtifacts;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.tree.Tree;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** From a source's artifact to objects in a cluster: build, apply, prune, check health. */
public final class KustomizationReconciler implements Reconciler<Kustomization> {

  private final SourceArtifacts sources;
  private final Builds builds;
  private final Clusters clusters;
  private final Applier applier;
  private final Pruner pruner;
  private final Limits limits;
  private final Dependencies dependencies;

  public KustomizationReconciler(
      SourceArtifacts sources,
      Builds builds,
      Clusters clusters,
      Applier applier,
      Pruner pruner,
      Limits limits) {

    this.sources = sources;
    this.builds = builds;
    this.clusters = clusters;
    this.applier = applier;
    this.pruner = pruner;
    this.limits = limits;
    this.dependencies = new Dependencies(limits);
  }

  @Override
  public ApiKind<Kustomization> kind() {
    return Kustomization.KIND;
  }

  @Override
  public String controllerName() {
    return "kustomize-controller";
  }

  @Override
  public String statusManager() {
    return "gotk-kustomize-controller";
  }

  @Override
  public Outcome reconcile(Kustomization kustomization, ReconcileContext run) {
    try {
      Specs.refuseUnsupported(kustomization.spec());
      HealthRules healthRules = healthRules(kustomization.spec());
      Artifact artifact = sources.observe(run, Specs.sourceOf(kustomization));
      Revision revision = Revision.of(artifact);
      revision.asMetadata().forEach(run::annotateEvents);
      dependencies.requireReady(
          run,
          Kustomization.KIND,
          kustomization.spec().dependsOn(),
          dependency -> Specs.isBehind(dependency, kustomization, revision.name()));
      Tree tree = sources.open(artifact);
      run.status().set("lastAttemptedRevision", revision.name());
      Build build = builds.forRun(kustomization, run, artifact, tree);
      return deploy(kustomization, run, build, revision, healthRules);
    } catch (Failure failure) {
      throw failure.isStalled() || failure.isWaiting()
          ? failure
          : failure.after(Specs.retryInterval(kustomization.spec()));
    }
  }

  @Override
  public void dryRun(Kustomization kustomization, ReconcileContext run) {
    Specs.refuseUnsupported(kustomization.spec());
    healthRules(kustomization.spec());
    Artifact artifact = sources.observe(run, Specs.sourceOf(kustomization));
    Build build = builds.forRun(kustomization, run, artifact, sources.open(artifact));
    converge(
        kustomization,
        targetOf(kustomization, run),
        build,
        optionsOf(kustomization, run, isAsBefore(kustomization, build)));
  }

  private static boolean isAsBefore(Kustomization kustomization, Build build) {
    return kustomization.status().observedGeneration() == kustomization.metadata().generation()
        && History.lastSucceededWith(kustomization.status(), build);
  }

  private Outcome deploy(
      Kustomization kustomization,
      ReconcileContext run,
      Build build,
      Revision revision,
      HealthRules healthRules) {
    KustomizationStatus before = kustomization.status();
    boolean sameAsBefore = isAsBefore(kustomization, build);
    HealthStep.reportCanceled(run, build, revision.name());
    boolean routine = sameAsBefore && run.status().isTrue(Status.READY) && !run.isRequested();
    if (!routine) {
      run.status().progressing("Applying revision " + revision.name());
    } else if (!revision.name().equals(before.lastAppliedRevision())) {
      // The commit touched other Kustomizations, so let those go first.
      run.stepAside();
    }
    try {
      Target target = targetOf(kustomization, run);
      ApplyOptions options = optionsOf(kustomization, run, sameAsBefore);
      SyncDigest sync = applier.syncDigest(target, build.objects(), options);
      Optional<Checkpoint> resumed = Checkpoint.resume(target, sync, before.history());
      ChangeSet changes = converge(kustomization, target, build, options);
      HealthStep health = new HealthStep(kustomization, target);
      if (!routine || health.isDue(changes, revision.name())) {
        if (!Failure.during(
            "HealthCheckFailed",
            () -> health.await(healthRules, build, changes, revision.name(), resumed))) {
          return new Outcome.Superseded();
        }
        target.dropUnfollowed();
      }
      // A checkpoint rides on a status that is written anyway. Only an audit is worth a write.
      if (succeed(kustomization, run, build, revision, routine) || target.isAudit()) {
        Checkpoint.store(target, sync, health.digest());
      }
      return new Outcome.Done(Specs.interval(kustomization.spec()));
    } catch (Failure failure) {
      run.status()
          .set("history", History.after(before, build, failure.reason(), revision, run.elapsed()));
      throw failure;
    }
  }

  private static ApplyOptions optionsOf(
      Kustomization kustomization, ReconcileContext run, boolean sameAsBefore) {
    KustomizationSpec spec = kustomization.spec();
    return Failure.during(
        Applier.FAILED,
        () ->
            new ApplyOptions(
                spec.force(),
                Specs.ignoredFields(spec),
                DriftMode.of(run),
                Specs.interval(spec),
                sameAsBefore));
  }

  private ChangeSet converge(
      Kustomization kustomization, Target target, Build build, ApplyOptions options) {
    Function<Obstacles, ChangeSet> apply =
        obstacles -> applier.apply(target, build.objects(), options, obstacles);
    if (kustomization.spec().prune()) {
      return pruner.applyAndPrune(target, build.objects(), apply);
    }
    ChangeSet changes =
        Failure.during(Applier.FAILED, () -> apply.apply(Obstacles.withoutPrune(target)));
    pruner.forget(target.run(), changes);
    return changes;
  }

  /** Returns false for a routine run at the same revision, which leaves the status as it is. */
  private static boolean succeed(
      Kustomization kustomization,
      ReconcileContext run,
      Build build,
      Revision revision,
      boolean routine) {
    Duration interval = Specs.interval(kustomization.spec());
    run.status().ready(History.SUCCEEDED, "Applied revision: " + revision.name());
    boolean isNews =
        !routine || !revision.name().equals(kustomization.status().lastAppliedRevision());
    if (isNews) {
      run.status().set("lastAppliedRevision", revision.name());
      run.status().set("lastAppliedOriginRevision", revision.origin());
      run.status()
          .set(
              "history",
              History.after(
                  kustomization.status(), build, History.SUCCEEDED, revision, run.elapsed()));
      String message =
          "Reconciliation finished in %s, next run in %s"
              .formatted(
                  GoDuration.format(run.elapsed().truncatedTo(ChronoUnit.MICROS)),
                  GoDuration.format(interval));
      run.event(
          routine ? Event.Severity.UNSTORED : Event.Severity.INFO,
          History.SUCCEEDED,
          message,
          Map.of("commit_status", "update"));
    }
    return isNews;
  }

  @Override
  public void suspended(Kustomization kustomization, ReconcileContext run) {
    clusters.stopFollowing(run);
  }

  @Override
  public void cleanUp(Kustomization kustomization, ReconcileContext run) {
    clusters.stopFollowing(run);
    Cause.OwnerDeletion policy = Cause.OwnerDeletion.of(ApiJson.encode(kustomization));
    if (policy != Cause.OwnerDeletion.ORPHAN_ALL) {
      Finalization.withWayOut(run, () -> deleteObjects(kustomization, run, policy));
    }
    Holds.clear(run);
  }

  private void deleteObjects(Kustomization kustomization, ReconcileContext run, Cause policy) {
    KustomizationSpec spec = kustomization.spec();
    List<InventoryEntry> inventory = InventoryEntry.listOf(kustomization.status().inventory());
    if (inventory.isEmpty()) {
      return;
    }
    // Flux gives each event the reason of Ready, and routes in Alertmanager match on it.
    String reason = run.status().condition(Status.READY).map(Condition::reason).orElse("error");
    Consumer<String> leaveAll =
        why ->
            run.error(
                reason,
                "unable to prune objects: "
                    + why
                    + ", so these stay:\n"
                    + Finalization.linesOf(inventory));
    if (clusters.lacksServiceAccount(run, spec.serviceAccountName())
        && !Finalization.isNamespaceGoing(run)) {
      leaveAll.accept("the service account is gone");
      return;
    }
    Target target;
    try {
      target =
          clusters.targetOf(
              run, Specs.ownerOf(kustomization), spec.serviceAccountName(), spec.kubeConfig());
    } catch (Clusters.MissingKubeconfig e) {
      if (!Finalization.isNamespaceGoing(run)) {
        Finalization.allowTimeToMend(run, WeirException.messageOf(e));
      }
      leaveAll.accept(WeirException.messageOf(e));
      return;
    }
    Consumer<List<InventoryEntry>> delete =
        entries -> {
          Map<ObjectRef, String> deleted =
              pruner.plan(target, Removal.of(policy, entries)).execute();
          if ("WaitForTermination".equals(spec.deletionPolicy())) {
            List<ObjectRef> remaining = Termination.await(target, deleted, Specs.timeout(spec));
            if (!remaining.isEmpty()) {
              run.error(reason, "timeout waiting for termination of " + remaining);
            }
          }
        };
    Finalization.deleteAllOrSome(
        target, () -> Finalization.isNamespaceGoing(run), () -> delete.accept(inventory), delete);
  }

  private Target targetOf(Kustomization kustomization, ReconcileContext run) {
    KustomizationSpec spec = kustomization.spec();
    return Failure.during(
        Applier.FAILED,
        () ->
            clusters.targetOf(
                run, Specs.ownerOf(kustomization), spec.serviceAccountName(), spec.kubeConfig()));
  }

  private HealthRules healthRules(KustomizationSpec spec) {
    try {
      return HealthRules.of(spec.healthCheckExprs(), limits);
    } catch (WeirException e) {
      throw Failure.invalidCel(e);
    }
  }
}
