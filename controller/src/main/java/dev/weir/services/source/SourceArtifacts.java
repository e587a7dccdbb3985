package dev.weir.services.source;

import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.Condition;
import dev.weir.api.meta.Resource;
import dev.weir.api.source.Artifact;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.api.source.Bucket;
import dev.weir.api.source.ExternalArtifact;
import dev.weir.api.source.GitRepository;
import dev.weir.api.source.HelmChart;
import dev.weir.api.source.OCIRepository;
import dev.weir.services.artifact.ArtifactUnavailableException;
import dev.weir.services.artifact.Artifacts;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import dev.weir.services.runtime.Store;
import dev.weir.values.tree.Tree;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The artifacts of the kinds that can be the source of a Kustomization or a generator. */
public final class SourceArtifacts {
  private record Kind<R extends Resource>(
      ApiKind<R> api,
      Function<R, Optional<Artifact>> artifact,
      Function<R, List<Condition>> conditions) {
    /** While there is no artifact, the reason why matters too. */
    Object aspect(R source) {
      return artifact.apply(source).<Object>map(found -> found).orElseGet(() -> failureOf(source));
    }

    String failureOf(R source) {
      return conditions.apply(source).stream()
          .filter(condition ->
              condition.type().equals(Status.READY) && condition.status().equals("False"))
          .map(condition -> ": " + condition.message())
          .findFirst()
          .orElse("");
    }
  }

  private static final String REASON = "ArtifactFailed";
  private static final List<Kind<?>> KINDS =
      List.of(
          new Kind<>(
              GitRepository.KIND,
              source -> Optional.ofNullable(source.status().artifact()),
              source -> source.status().conditions()),
          new Kind<>(
              OCIRepository.KIND,
              source -> Optional.ofNullable(source.status().artifact()),
              source -> source.status().conditions()),
          new Kind<>(
              Bucket.KIND,
              source -> Optional.ofNullable(source.status().artifact()),
              source -> source.status().conditions()),
          new Kind<>(
              HelmChart.KIND,
              source -> Optional.ofNullable(source.status().artifact()),
              source -> source.status().conditions()),
          new Kind<>(
              ExternalArtifact.KIND,
              source -> Optional.ofNullable(source.status().artifact()),
              source -> source.status().conditions()));

  private final Artifacts artifacts;

  public SourceArtifacts(Artifacts artifacts) {

    this.artifacts = artifacts;
  }

  /** The source's artifact. A run follows each change of it; without one, this run ends. */
  public Artifact observe(ReconcileContext run, SourceId source) {
    if (!run.settings().mayRefer(run.key().namespace(), source.key().namespace())) {
      throw Failure.denied(
          "can't access '" + source + "', cross-namespace references have been blocked");
    }
    GeneratedSources.requireAllowed(run, source);
    return observe(run, kindOf(source), source);
  }

  private static <R extends Resource> Artifact observe(
      ReconcileContext run, Kind<R> kind, SourceId id) {
    R source =
        run.observe(kind.api(), id.key(), kind::aspect)
            .orElseThrow(() -> {
              Store<R> store = run.store(kind.api());
              return Failure.retry(
                      REASON,
                      "source '%s' not found%s: create it, or correct spec.%s"
                          .formatted(
                              id,
                              store.hintFor(id.key()),
                              run.kind().equals(ArtifactGenerator.KIND) ? "sources" : "sourceRef"))
                  .quietly();
            });
    return kind.artifact()
        .apply(source)
        .orElseThrow(() ->
            Failure.waiting(
                    REASON,
                    "Source artifact not found: '" + id + "' has none yet" + kind.failureOf(source))
                .quietly());
  }

  /** The files of an artifact. The run ends if they cannot be had. */
  public Tree open(Artifact artifact) {
    return Failure.during(
        REASON,
        () -> {
          try {
            return artifacts.open(artifact);
          } catch (ArtifactUnavailableException e) {
            throw Failure.waiting(REASON, "Source is not ready, " + e.getMessage()).quietly();
          }
        });
  }

  private static Kind<?> kindOf(SourceId source) {
    return KINDS.stream()
        .filter(kind -> kind.api().kind().equals(source.kind()))
        .findFirst()
        .orElseThrow(() ->
            Failure.stall(REASON, "the source kind \"" + source.kind() + "\" is not supported"));
  }
}
