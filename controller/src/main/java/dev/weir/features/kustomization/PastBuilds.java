package dev.weir.features.kustomization;

import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.kustomize.KustomizationStatus;
import dev.weir.engines.gate.Version;
import dev.weir.engines.plan.Owner;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.desired.Build;
import dev.weir.services.desired.Builds;
import dev.weir.services.gate.Deployable;
import dev.weir.services.gate.VersionSnapshot;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import dev.weir.services.source.PastFiles;
import dev.weir.services.source.SourceId;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.FirstRun;
import dev.weir.values.tree.Tree;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tells the gates what a Kustomization's status says of its past, and builds that again. */
record PastBuilds(
    Kustomization kustomization,
    ReconcileContext run,
    PastFiles files,
    Builds builds,
    Clusters clusters)
    implements Deployable {
  /** The results of a run that has written all its objects. */
  private static final Set<String> WRITTEN = Set.of(History.SUCCEEDED, HealthStep.FAILED);

  @Override
  public Owner owner() {
    return Specs.ownerOf(kustomization);
  }

  @Override
  public boolean prunes() {
    return kustomization.spec().prune();
  }

  @Override
  public boolean forces() {
    return kustomization.spec().force();
  }

  /** A run that was cut short is in no history, but shows in Ready and the attempted revision. */
  @Override
  public Optional<Version> applied() {
    KustomizationStatus status = kustomization.status();
    boolean isAtRest =
        status.conditions().stream()
            .anyMatch(condition ->
                condition.type().equals(Status.READY) && !condition.status().equals("Unknown"));
    return status.history().stream()
        .findFirst()
        .filter(last ->
            isAtRest
                && WRITTEN.contains(last.lastReconciledStatus())
                && last.metadata().containsKey(History.VERSION))
        .map(History::versionOf)
        .filter(version -> version.revision().equals(status.lastAttemptedRevision()));
  }

  @Override
  public boolean wasRunByAnotherSince(Instant time) {
    return kustomization.status().history().stream()
        .limit(1)
        .anyMatch(last ->
            !last.metadata().containsKey(History.VERSION)
                && Instant.parse(last.lastReconciled()).isAfter(time));
  }

  @Override
  public List<Version> healthy() {
    return kustomization.status().history().stream()
        .filter(entry -> entry.lastReconciledStatus().equals(History.SUCCEEDED))
        .flatMap(entry -> {
          Version last = History.versionOf(entry);
          return Stream.of(last, new Version(last.digest(), FirstRun.of(entry).revision()));
        })
        .filter(version -> !version.revision().isEmpty())
        .distinct()
        .toList();
  }

  @Override
  public VersionSnapshot rebuild(Version version) {
    SourceId source = Specs.sourceOf(kustomization);
    boolean isOnRecord = !version.digest().isEmpty();
    // Another namespace's credentials may reach more than that source has ever offered.
    if (!run.settings().mayRefer(run.key().namespace(), source.key().namespace())
        || (!isOnRecord && !source.key().namespace().equals(run.key().namespace()))) {
      throw new WeirException(
          "'%s' is in another namespace, so only a revision in the history can be fetched"
              .formatted(source));
    }
    Revision revision =
        kustomization.status().history().stream()
            .filter(entry -> isOnRecord && History.versionOf(entry).isSameAs(version))
            .map(entry -> Revision.of(entry.metadata()))
            .findFirst()
            .orElseGet(() -> Revision.of(Map.of("revision", version.revision())));
    Tree tree = files.filesOf(source, revision.name(), run);
    Build build = builds.once(kustomization, run, tree);
    Rendition rendition = new Rendition(kustomization, build, revision);
    if (isOnRecord
        && !rendition.version().isSameAs(version)
        && !build.digest().equals(version.digest())) {
      throw new WeirException(
          "%s gives other objects than it did, since the spec, a variable or a remote base has changed; change that back"
              .formatted(revision.name()));
    }
    return snapshotOf(rendition, tree);
  }

  /** Takes the files that a rendition was built from. */
  VersionSnapshot snapshotOf(Rendition rendition, Tree tree) {
    clusters.learnSecretUse(run, owner());
    return rendition.snapshot(builds.secretFields(kustomization, run, tree, rendition.build()));
  }
}
