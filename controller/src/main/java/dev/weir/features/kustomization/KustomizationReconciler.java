package dev.weir.features.kustomization;

import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.kustomize.KustomizationSpec;
import dev.weir.api.kustomize.KustomizationStatus;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.GoDuration;
import dev.weir.api.meta.KubeConfigReference;
import dev.weir.api.source.Artifact;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.health.HealthRules;
import dev.weir.services.apply.Applier;
import dev.weir.services.apply.ApplyOptions;
import dev.weir.services.apply.ChangeSet;
import dev.weir.services.apply.Claims;
import dev.weir.services.apply.DriftMode;
import dev.weir.services.apply.InventoryEntry;
import dev.weir.services.apply.OwnerInventory;
import dev.weir.services.apply.Termination;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.cluster.Owner;
import dev.weir.services.cluster.Target;
import dev.weir.services.prune.Cascade;
import dev.weir.services.prune.Pruner;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.Dependencies;
import dev.weir.services.runtime.Event;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.Reconciler;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import dev.weir.services.source.SourceArtifacts;
import dev.weir.services.source.SourceId;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Tree;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** From a source's artifact to objects in a cluster: build, apply, prune, check health. */
public final class KustomizationReconciler implements Reconciler<Kustomization> {
  private static final String APPLY_FAILED = "ReconciliationFailed";
  private static final String PRUNE_FAILED = "PruneFailed";

  private final KubeClient local;
  private final SourceArtifacts sources;
  private final Builds builds;
  private final Clusters clusters;
  private final Applier applier;
  private final Pruner pruner;
  private final Limits limits;
  private final Dependencies dependencies;
  private final Wishes wishes;

  public KustomizationReconciler(
      Controllers controllers,
      SourceArtifacts sources,
      Builds builds,
      Clusters clusters,
      Applier applier,
      Pruner pruner,
      Limits limits) {
    this.local = controllers.kube();
    this.sources = sources;
    this.builds = builds;
    this.clusters = clusters;
    this.applier = applier;
    this.pruner = pruner;
    this.limits = limits;
    this.dependencies = new Dependencies(limits);
    this.wishes = new Wishes(controllers, sources, builds);
    clusters.consult(this::heirsOf);
  }

  private Function<ObjectId, Optional<Owner>> heirsOf(
      ReconcileContext run, Owner owner, @Nullable KubeConfigReference kubeConfig) {
    String cluster = Specs.clusterOf(run.key().namespace(), kubeConfig);
    Rivals rivals = rivalsOf(new Rivals.Self(owner, cluster, Optional.empty()), run);
    return id -> rivals.on(id).stream().findFirst().map(Claims.Claim::owner);
  }

  private Rivals rivalsOf(Rivals.Self self, ReconcileContext run) {
    return new Rivals(self, run, wishes, clusters, local);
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
          dependency -> isBehind(dependency, kustomization, revision));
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
    converge(kustomization, targetOf(kustomization, run), build, isAsBefore(kustomization, build));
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
    boolean routine = sameAsBefore && run.status().isTrue(Status.READY) && !run.isRequested();
    if (!routine) {
      run.status().progressing("Applying revision " + revision.name());
    } else if (!revision.name().equals(before.lastAppliedRevision())) {
      // The commit touched other Kustomizations, so let those go first.
      run.stepAside();
    }
    try {
      Target target = targetOf(kustomization, run);
      ChangeSet changes = converge(kustomization, target, build, sameAsBefore);
      if (!Failure.during(
          "HealthCheckFailed",
          () ->
              new HealthStep(kustomization, target)
                  .await(healthRules, build, changes, revision.name()))) {
        return new Outcome.Superseded();
      }
      target.dropUnfollowed();
    } catch (Failure failure) {
      run.status()
          .set(
              "history",
              History.after(before, build, failure.reason(), revision.asMetadata(), run.elapsed()));
      throw failure;
    }
    return succeed(kustomization, run, build, revision, routine);
  }

  private ChangeSet converge(
      Kustomization kustomization, Target target, Build build, boolean sameAsBefore) {
    KustomizationSpec spec = kustomization.spec();
    ReconcileContext run = target.run();
    Claims rivals = rivalsOf(Rivals.Self.of(kustomization), run);
    OwnerInventory inventory =
        Failure.during(APPLY_FAILED, () -> new OwnerInventory(run, kustomization.status().inventory()));
    ChangeSet changes =
        Failure.during(
            APPLY_FAILED,
            () -> {
              DriftMode drift =
                  DriftMode.HEAL.unless(run.metadata().annotations().get(DriftMode.ANNOTATION));
              if (spec.prune()) {
                pruner.foresee(run, inventory, build.objects());
              }
              return applier.apply(
                  target,
                  build.objects(),
                  new ApplyOptions(
                      spec.force(), Specs.ignoredFields(spec), drift, sameAsBefore, rivals),
                  inventory);
            });
    if (spec.prune()) {
      Failure.during(PRUNE_FAILED, () -> pruner.prune(target, inventory, changes, rivals));
    } else {
      pruner.forget(run, inventory, changes);
    }
    return changes;
  }

  /** A routine run at the same revision leaves the status as it is, and so sends nothing. */
  private static Outcome succeed(
      Kustomization kustomization, ReconcileContext run, Build build, Revision revision, boolean routine) {
    Duration interval = Specs.interval(kustomization.spec());
    run.status().ready(History.SUCCEEDED, "Applied revision: " + revision.name());
    if (!routine || !revision.name().equals(kustomization.status().lastAppliedRevision())) {
      run.status().set("lastAppliedRevision", revision.name());
      run.status().set("lastAppliedOriginRevision", revision.origin());
      run.status()
          .set(
              "history",
              History.after(
                  kustomization.status(),
                  build,
                  History.SUCCEEDED,
                  revision.asMetadata(),
                  run.elapsed()));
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
    return new Outcome.Done(interval);
  }

  @Override
  public void suspended(Kustomization kustomization, ReconcileContext run) {
    clusters.stopFollowing(run);
  }

  @Override
  public void cleanUp(Kustomization kustomization, ReconcileContext run) {
    KustomizationSpec spec = kustomization.spec();
    clusters.stopFollowing(run);
    if (!Cascade.deletesItsObjects(spec)) {
      return;
    }
    List<InventoryEntry> inventory = InventoryEntry.listOf(kustomization.status().inventory());
    if (inventory.isEmpty()) {
      return;
    }
    if (clusters.lacksServiceAccount(run, spec.serviceAccountName())) {
      run.warning(
          PRUNE_FAILED,
          "unable to prune objects: the service account is gone, so these stay:\n"
              + inventory.stream()
                  .map(entry -> entry.id().toString())
                  .collect(Collectors.joining("\n")));
      return;
    }
    Rivals rivals = rivalsOf(Rivals.Self.of(kustomization), run);
    requireDecided(kustomization, rivals);
    if (rivals.keepsAll()) {
      run.warning(
          PRUNE_FAILED,
          "no object is deleted, since a parent re-creates this Kustomization while its build fails or its prune is held; any that it then does not want stays untracked");
      return;
    }
    Target target = targetOf(kustomization, run);
    Map<ObjectRef, String> deleted =
        Failure.during(PRUNE_FAILED, () -> pruner.deleteAll(target, inventory, rivals));
    if ("WaitForTermination".equals(spec.deletionPolicy())) {
      List<ObjectRef> remaining = Termination.await(target, deleted, Specs.timeout(spec));
      if (!remaining.isEmpty()) {
        run.warning(PRUNE_FAILED, "timeout waiting for termination of " + remaining);
      }
    }
  }

  private void requireDecided(Kustomization kustomization, Rivals rivals) {
    SourceId source = Specs.sourceOf(kustomization);
    rivals
        .undecided()
        .filter(_ -> sources.exists(source))
        .ifPresent(other -> {
          throw Failure.retry(
              PRUNE_FAILED,
              "%s may want some of these objects, which cannot be known until '%s' has an artifact; to delete them regardless, delete that source, or to leave them, set spec.deletionPolicy to Orphan"
                  .formatted(other, source));
        });
  }

  private Target targetOf(Kustomization kustomization, ReconcileContext run) {
    KustomizationSpec spec = kustomization.spec();
    return Failure.during(
        APPLY_FAILED,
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

  private static boolean isBehind(
      Kustomization dependency, Kustomization dependant, Revision revision) {
    return Specs.sourceOf(dependency).equals(Specs.sourceOf(dependant))
        && !revision.name().equals(dependency.status().lastAppliedRevision());
  }
}
