package dev.weir.features.kustomization;

import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.kustomize.KustomizationSpec;
import dev.weir.api.kustomize.KustomizationStatus;
import dev.weir.api.meta.GoDuration;
import dev.weir.engines.health.HealthRules;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Applier;
import dev.weir.services.deploy.ApplyOptions;
import dev.weir.services.deploy.ChangeSet;
import dev.weir.services.deploy.DriftMode;
import dev.weir.services.deploy.Obstacles;
import dev.weir.services.deploy.Pruner;
import dev.weir.services.deploy.SyncDigest;
import dev.weir.services.desired.Build;
import dev.weir.services.gate.Passage;
import dev.weir.services.runtime.Event;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Brings the cluster to one {@link Rendition}: applies, prunes, checks health, and tells of it. */
final class Sync {
  /** What becomes of the objects that the inventory has and the rendition lacks. */
  enum Scope {
    /** They are pruned or forgotten, as the spec says. */
    WHOLE,
    /** They stay listed, since a change that waits may be what drops them. */
    HEAL
  }

  private final Kustomization kustomization;
  private final Rendition rendition;
  private final Build build;
  private final Revision revision;
  private final ReconcileContext run;
  private final Clusters clusters;
  private final Applier applier;
  private final Pruner pruner;

  Sync(
      Rendition rendition,
      ReconcileContext run,
      Clusters clusters,
      Applier applier,
      Pruner pruner) {
    this.kustomization = rendition.kustomization();
    this.rendition = rendition;
    this.build = rendition.build();
    this.revision = rendition.revision();
    this.run = run;
    this.clusters = clusters;
    this.applier = applier;
    this.pruner = pruner;
  }

  /** Only writes, for a run that has nothing to say of health or success. */
  void write(Scope scope, Instant sparesBefore) {
    converge(
        targetOf(), optionsOf(scope == Scope.HEAL || rendition.isAsBefore()), scope, sparesBefore);
  }

  Outcome run(Scope scope, Passage passage, HealthRules healthRules) {
    KustomizationStatus before = kustomization.status();
    boolean sameAsBefore = rendition.isAsBefore();
    HealthStep.reportCanceled(run, build, revision.name());
    boolean routine = sameAsBefore && passage.isSettled() && !run.isRequested();
    if (!routine) {
      run.status().progressing("Applying revision " + revision.name());
    } else if (!revision.name().equals(before.lastAppliedRevision())) {
      // The commit touched other Kustomizations, so let those go first.
      run.stepAside();
    }
    try {
      Target target = targetOf();
      ApplyOptions options = optionsOf(sameAsBefore || scope == Scope.HEAL);
      SyncDigest sync = applier.syncDigest(target, build.objects(), options);
      Optional<Checkpoint> resumed = Checkpoint.resume(target, sync, before.history());
      ChangeSet changes = converge(target, options, scope, passage.sparesBefore());
      passage.applied();
      HealthStep health = new HealthStep(kustomization, target, passage.rollsBack());
      if (!routine || health.isDue(changes, revision.name())) {
        if (!Failure.during(
            HealthStep.FAILED,
            () -> health.await(healthRules, build, changes, revision.name(), resumed))) {
          return new Outcome.Superseded();
        }
        target.dropUnfollowed();
      }
      // A checkpoint rides on a status that is written anyway. Only an audit is worth a write.
      if (succeed(routine) || target.isAudit()) {
        run.status()
            .set("history", History.naming(run.status().get("history"), rendition.version()));
        Checkpoint.store(target, sync, health.digest());
      }
      passage.healthy();
      passage.waitsWith(health.heldChildren(build, changes));
      return new Outcome.Done(Specs.interval(kustomization.spec()));
    } catch (Failure failure) {
      record(failure.reason());
      run.status().set("history", History.naming(run.status().get("history"), rendition.version()));
      if (failure.reason().equals(HealthStep.FAILED)
          && run.status()
              .condition(HealthStep.HEALTHY)
              .filter(found -> found.status().equals("False"))
              .isPresent()) {
        passage.unhealthy(WeirException.messageOf(failure));
      }
      throw failure;
    }
  }

  private ApplyOptions optionsOf(boolean sameAsBefore) {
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
      Target target, ApplyOptions options, Scope scope, Instant sparesBefore) {
    Function<Obstacles, ChangeSet> apply =
        obstacles -> applier.apply(target, build.objects(), options, obstacles);
    if (scope == Scope.WHOLE && kustomization.spec().prune()) {
      return pruner.applyAndPrune(target, build.objects(), sparesBefore, apply);
    }
    ChangeSet changes =
        Failure.during(Applier.FAILED, () -> apply.apply(Obstacles.withoutPrune(target)));
    if (scope == Scope.WHOLE) {
      pruner.forget(run, changes);
    }
    return changes;
  }

  /** Returns false for a routine run at the same revision, which leaves the status as it is. */
  private boolean succeed(boolean routine) {
    Duration interval = Specs.interval(kustomization.spec());
    run.status().ready(History.SUCCEEDED, "Applied revision: " + revision.name());
    boolean isNews =
        !routine || !revision.name().equals(kustomization.status().lastAppliedRevision());
    if (isNews) {
      run.status().set("lastAppliedRevision", revision.name());
      run.status().set("lastAppliedOriginRevision", revision.origin());
      record(History.SUCCEEDED);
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

  private void record(String result) {
    run.status()
        .set(
            "history",
            History.after(kustomization.status(), build, result, revision, run.elapsed()));
  }

  private Target targetOf() {
    KustomizationSpec spec = kustomization.spec();
    return Failure.during(
        Applier.FAILED,
        () ->
            clusters.targetOf(
                run, Specs.ownerOf(kustomization), spec.serviceAccountName(), spec.kubeConfig()));
  }
}
