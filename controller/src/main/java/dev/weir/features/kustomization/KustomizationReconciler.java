package dev.weir.features.kustomization;

import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.kustomize.KustomizationSpec;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.Condition;
import dev.weir.api.source.Artifact;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.gate.DeployRecord;
import dev.weir.engines.health.HealthRules;
import dev.weir.engines.plan.Cause;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Applier;
import dev.weir.services.deploy.Finalization;
import dev.weir.services.deploy.Holds;
import dev.weir.services.deploy.Pruner;
import dev.weir.services.deploy.Removal;
import dev.weir.services.deploy.Termination;
import dev.weir.services.desired.Build;
import dev.weir.services.desired.Builds;
import dev.weir.services.gate.Admission;
import dev.weir.services.gate.Candidate;
import dev.weir.services.gate.Gates;
import dev.weir.services.gate.Passage;
import dev.weir.services.gate.VersionSnapshot;
import dev.weir.services.runtime.Dependencies;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Reconciler;
import dev.weir.services.runtime.Status;
import dev.weir.services.source.PastFiles;
import dev.weir.services.source.SourceArtifacts;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Tree;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/** From a source's artifact to objects in a cluster: build, apply, prune, check health. */
public final class KustomizationReconciler implements Reconciler<Kustomization> {

  private final SourceArtifacts sources;
  private final Builds builds;
  private final Clusters clusters;
  private final Applier applier;
  private final Pruner pruner;
  private final Gates gates;
  private final PastFiles past;
  private final Limits limits;
  private final Dependencies dependencies;

  public KustomizationReconciler(
      SourceArtifacts sources,
      Builds builds,
      Clusters clusters,
      Dependencies dependencies,
      Applier applier,
      Pruner pruner,
      Gates gates,
      PastFiles past,
      Limits limits) {
    this.gates = gates;
    this.past = past;
    this.sources = sources;
    this.builds = builds;
    this.clusters = clusters;
    this.applier = applier;
    this.pruner = pruner;
    this.limits = limits;
    this.dependencies = dependencies;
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
  public boolean runsOnLabels() {
    return true;
  }

  @Override
  public Outcome reconcile(Kustomization kustomization, ReconcileContext run) {
    try {
      PastBuilds owner = new PastBuilds(kustomization, run, past, builds, clusters);
      Passage passage = gates.open(run, owner);
      Wanted wanted;
      try {
        wanted = render(kustomization, run);
      } catch (Failure failure) {
        passage
            .admitWithoutCandidate()
            .ifPresent(admission -> writeOnly(admission, kustomization, run, passage));
        throw failure;
      }
      Rendition coming = wanted.rendition();
      Admission admission =
          passage.admit(
              new Candidate(
                  coming::version,
                  () -> owner.snapshotOf(coming, wanted.tree()),
                  coming.revision().promoted(),
                  coming.isApplied()),
              wanted.heldDependencies());
      return switch (admission) {
        case Admission.Apply _ ->
            new Sync(coming, run, clusters, applier, pruner)
                .run(Sync.Scope.WHOLE, passage, wanted.health());
        case Admission.Restore(VersionSnapshot target) ->
            syncEarlier(Rendition.of(target, kustomization), Sync.Scope.WHOLE, run, passage);
        case Admission.Heal(VersionSnapshot applied) ->
            syncEarlier(Rendition.of(applied, kustomization), Sync.Scope.HEAL, run, passage);
        case Admission.Rest _ -> {
          writeOnly(admission, kustomization, run, passage);
          yield passage.rest(Specs.interval(kustomization.spec()));
        }
      };
    } catch (Failure failure) {
      throw failure.isStalled() || failure.isWaiting()
          ? failure
          : failure.after(Specs.retryInterval(kustomization.spec()));
    }
  }

  /** What the spec and the source ask for now. */
  private record Wanted(
      Rendition rendition, HealthRules health, Tree tree, List<ObjectId> heldDependencies) {}

  private Wanted render(Kustomization kustomization, ReconcileContext run) {
    Specs.refuseUnsupported(kustomization.spec());
    HealthRules rules = healthRules(kustomization.spec());
    Artifact artifact = sources.observe(run, Specs.sourceOf(kustomization));
    Revision revision = Revision.of(artifact);
    revision.asMetadata().forEach(run::annotateEvents);
    List<ObjectId> held =
        dependencies.requireReady(
            run,
            Kustomization.KIND,
            kustomization.spec().dependsOn(),
            dependency -> Specs.isBehind(dependency, kustomization, revision.name()));
    Tree tree = sources.open(artifact);
    run.status().set("lastAttemptedRevision", revision.name());
    Build build = builds.forRun(kustomization, run, artifact, tree);
    return new Wanted(new Rendition(kustomization, build, revision), rules, tree, held);
  }

  private Outcome syncEarlier(
      Rendition rendition, Sync.Scope scope, ReconcileContext run, Passage passage) {
    // What follows must not pass for news of a commit that waits.
    rendition.revision().asMetadata().forEach(run::annotateEvents);
    return new Sync(rendition, run, clusters, applier, pruner)
        .run(scope, passage, healthRules(rendition.kustomization().spec()));
  }

  /** Heals or rolls back in a run whose status tells of something else. */
  private void writeOnly(
      Admission admission, Kustomization kustomization, ReconcileContext run, Passage passage) {
    Function<VersionSnapshot, Sync> syncOf =
        snapshot -> new Sync(Rendition.of(snapshot, kustomization), run, clusters, applier, pruner);
    admission.healed().map(syncOf).ifPresent(sync -> sync.write(Sync.Scope.HEAL, Instant.EPOCH));
    if (admission instanceof Admission.Restore(VersionSnapshot target)) {
      syncOf.apply(target).write(Sync.Scope.WHOLE, passage.sparesBefore());
      passage.applied();
      run.status().set("lastAppliedRevision", target.version().revision());
    }
  }

  @Override
  public void dryRun(Kustomization kustomization, ReconcileContext run) {
    Specs.refuseUnsupported(kustomization.spec());
    healthRules(kustomization.spec());
    Artifact artifact = sources.observe(run, Specs.sourceOf(kustomization));
    Build build = builds.forRun(kustomization, run, artifact, sources.open(artifact));
    new Sync(
            new Rendition(kustomization, build, Revision.of(artifact)),
            run,
            clusters,
            applier,
            pruner)
        .write(Sync.Scope.WHOLE, Instant.EPOCH);
  }

  @Override
  public void suspended(Kustomization kustomization, ReconcileContext run) {
    clusters.stopFollowing(run);
  }

  @Override
  public void cleanUp(Kustomization kustomization, ReconcileContext run) {
    clusters.stopFollowing(run);
    Cause.OwnerDeletion policy = Cause.OwnerDeletion.of(ApiJson.encode(kustomization));
    Passage passage = gates.open(run, new PastBuilds(kustomization, run, past, builds, clusters));
    if (policy != Cause.OwnerDeletion.ORPHAN_ALL) {
      passage.requireDeletable();
      Kustomization applied =
          Failure.during(Gates.FAILED, () -> inAppliedCluster(kustomization, passage));
      Finalization.withWayOut(run, () -> deleteObjects(applied, run, policy));
    }
    Holds.clear(run);
    passage.forget();
  }

  /** A cluster that only a change that waits names may have another owner of the same name. */
  private static Kustomization inAppliedCluster(Kustomization kustomization, Passage passage) {
    return passage
        .record()
        .flatMap(DeployRecord::newest)
        .flatMap(passage::stored)
        .map(snapshot -> Rendition.of(snapshot, kustomization).kustomization())
        .filter(applied ->
            !Objects.equals(applied.spec().kubeConfig(), kustomization.spec().kubeConfig()))
        .orElse(kustomization);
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

  private HealthRules healthRules(KustomizationSpec spec) {
    try {
      return HealthRules.of(spec.healthCheckExprs(), limits);
    } catch (WeirException e) {
      throw Failure.invalidCel(e);
    }
  }
}
