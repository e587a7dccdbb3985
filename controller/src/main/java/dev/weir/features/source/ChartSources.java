package dev.weir.features.source;

import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.Resource;
import dev.weir.api.source.Artifact;
import dev.weir.api.source.Bucket;
import dev.weir.api.source.ChartSourceReference;
import dev.weir.api.source.GitRepository;
import dev.weir.api.source.HelmRepository;
import dev.weir.api.source.HelmRepositorySpec;
import dev.weir.clients.helmrepo.HelmIndex;
import dev.weir.clients.helmrepo.HelmRemote;
import dev.weir.clients.http.Deadline;
import dev.weir.services.artifact.Artifacts;
import dev.weir.services.pull.ChartBuilder;
import dev.weir.services.pull.ChartException;
import dev.weir.services.pull.ChartPlan;
import dev.weir.services.pull.ChartRepositories;
import dev.weir.services.pull.ChartRepository;
import dev.weir.services.pull.HelmAccess;
import dev.weir.services.pull.HelmIndexes;
import dev.weir.services.pull.Secrets;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.verify.Cosign;
import dev.weir.values.tree.Tree;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Opens what a HelmChart's {@code sourceRef} names, and asks for a run when that changes.
 *
 * @param ownIndexes whether to download each index, instead of waiting for a HelmRepository's
 */
record ChartSources(
    Artifacts artifacts, HelmIndexes indexes, ChartRepositories repositories, boolean ownIndexes) {
  private static final String ONLY_REGISTRIES = "spec.verify needs a HelmRepository of type oci";
  private static final String NO_ARTIFACT = "NoSourceArtifact";

  /** The revision is empty for a registry, which has no artifact. */
  record Source(String revision, Function<ChartBuilder, ChartPlan> planner) {}

  Source open(ChartSourceReference ref, Cosign.@Nullable Policy verify, SourceRun run) {
    if (verify != null && !ref.kind().equals(HelmRepository.KIND.kind())) {
      throw run.verification().refuse(ONLY_REGISTRIES);
    }
    return switch (ref.kind()) {
      case "GitRepository" ->
          files(ref, GitRepository.KIND, git -> Optional.ofNullable(git.status().artifact()), run);
      case "Bucket" ->
          files(ref, Bucket.KIND, bucket -> Optional.ofNullable(bucket.status().artifact()), run);
      default -> repository(ref, verify, run);
    };
  }

  /** For a {@link Rebuild}, to which any index will do, since the version is known. */
  ChartSources withOwnIndexes() {
    return new ChartSources(artifacts, indexes, repositories, true);
  }

  private <R extends Resource> Source files(
      ChartSourceReference ref,
      ApiKind<R> kind,
      Function<R, Optional<Artifact>> artifactOf,
      SourceRun run) {
    Artifact artifact =
        require(artifactOf.apply(observe(ref, kind, artifactOf, run)).orElse(null), ref, run);
    Tree tree = run.during(Stage.FETCH, NO_ARTIFACT, () -> artifacts.open(artifact));
    return files(tree, artifact.revision(), run);
  }

  Source files(Tree tree, String revision, SourceRun run) {
    return new Source(
        revision, builder -> builder.from(tree, revision, url -> ofDependency(url, run.run())));
  }

  private Source repository(
      ChartSourceReference ref, Cosign.@Nullable Policy verify, SourceRun run) {
    HelmRepository found =
        observe(
            ref,
            HelmRepository.KIND,
            one -> List.of(one.spec(), Optional.ofNullable(one.status().artifact())),
            run);
    HelmRepositorySpec spec = found.spec();
    HelmAccess access = new HelmAccess(spec, new Secrets(run.run()));
    if (HelmAccess.isOci(spec)) {
      HelmRepositoryReconciler.refuseProvider(spec, run);
      ChartRepository registry =
          run.during(
              Stage.FETCH,
              Secrets.FAILED,
              () -> verify == null ? registryOf(access) : verified(access, verify, run));
      return new Source("", builder -> builder.from(registry));
    }
    if (verify != null) {
      throw run.verification().refuse(ONLY_REGISTRIES);
    }
    if (ownIndexes) {
      ChartRepository repository = borrow(found, run.run());
      return new Source("", builder -> builder.from(repository));
    }
    Artifact artifact = require(found.status().artifact(), ref, run);
    HelmRemote remote = run.during(Stage.FETCH, Secrets.FAILED, access::remote);
    HelmIndex index = run.during(Stage.FETCH, NO_ARTIFACT, () -> indexOf(artifact));
    return new Source(
        artifact.revision(),
        builder -> builder.from(repositories.indexed(remote, index, access.timeout())));
  }

  /** A dependency borrows the credentials and index of a HelmRepository with its URL. */
  private ChartRepository ofDependency(String url, ReconcileContext run) {
    return run.store(HelmRepository.KIND).all().stream()
        .filter(other -> other.metadata().namespace().equals(run.key().namespace()))
        .filter(
            other -> other.spec().url().replaceFirst("/+$", "").equals(url.replaceFirst("/+$", "")))
        .min(Comparator.comparing(other -> other.metadata().name()))
        .map(other -> borrow(other, run))
        .orElseGet(() -> repositories.anonymous(url, Duration.ofMinutes(1)));
  }

  private ChartRepository borrow(HelmRepository repository, ReconcileContext run) {
    HelmAccess access = new HelmAccess(repository.spec(), new Secrets(run));
    if (HelmAccess.isOci(repository.spec())) {
      return registryOf(access);
    }
    HelmRemote remote = access.remote();
    Artifact artifact = repository.status().artifact();
    HelmIndex index =
        artifact == null || ownIndexes
            ? indexes.download(remote, Deadline.after(access.timeout()))
            : indexOf(artifact);
    return repositories.indexed(remote, index, access.timeout());
  }

  private ChartRepository registryOf(HelmAccess access) {
    return repositories.registry(access.spec().url(), access.registry(), access.timeout());
  }

  private ChartRepository verified(HelmAccess access, Cosign.Policy policy, SourceRun run) {
    return repositories.registry(
        access.spec().url(),
        access.registry(),
        access.timeout(),
        (registry, digest) ->
            run.verification()
                .require(
                    ChartException.Reason.VERIFICATION.toString(),
                    () -> {
                      policy.verify().accept(registry, digest);
                      return "verified signature of " + digest;
                    }));
  }

  private HelmIndex indexOf(Artifact artifact) {
    return indexes.withDigest(
        artifact.digest(),
        Objects.requireNonNullElse(artifact.size(), 0L),
        () -> artifacts.read(artifact, indexes::read));
  }

  private static <R extends Resource> R observe(
      ChartSourceReference ref, ApiKind<R> kind, Function<R, ?> aspect, SourceRun run) {
    return run.run()
        .observe(kind, run.run().key().resolve(null, ref.name()), aspect)
        .orElseThrow(() ->
            waiting(run, "SourceUnavailable", "failed to get source: %s '%s' not found", ref));
  }

  private static Artifact require(
      @Nullable Artifact artifact, ChartSourceReference ref, SourceRun run) {
    if (artifact == null) {
      throw waiting(run, NO_ARTIFACT, "no artifact available for %s source '%s'", ref);
    }
    return artifact;
  }

  private static Failure waiting(
      SourceRun run, String reason, String template, ChartSourceReference ref) {
    return run.failed(
        Stage.FETCH, Failure.waiting(reason, template.formatted(ref.kind(), ref.name())));
  }
}
