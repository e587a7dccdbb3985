package dev.weir.features.helmrelease;

import dev.weir.api.helm.ChartTemplate;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.source.Artifact;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.ChartMetadata;
import dev.weir.engines.release.ChartTemplates;
import dev.weir.engines.release.ChartVersion;
import dev.weir.services.artifact.ArtifactUnavailableException;
import dev.weir.services.desired.LoadedCharts;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Gate;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.source.GeneratedSources;
import dev.weir.services.source.SourceId;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** From a HelmRelease to its chart. */
final class Charts {
  private static final String ARTIFACT_FAILED = "ArtifactFailed";

  /** A new source is ready in a moment, which is not worth a condition and an event. */
  private static final Duration BUILD_GRACE = Duration.ofSeconds(15);

  /**
   * A chart as a run knows it. It is loaded only if an action needs it.
   *
   * @param digest of its artifact
   */
  record Wanted(
      String name, ChartVersion version, String revision, String digest, Supplier<Chart> loaded) {}

  /** What an artifact's Chart.yaml said. */
  private static final class Known {
    private String digest = "";
    private String name = "";
    private String version = "";
  }

  private final CreatedSources created;
  private final LoadedCharts loaded;

  Charts(CreatedSources created, LoadedCharts loaded) {
    this.created = created;
    this.loaded = loaded;
  }

  /**
   * Brings the source of {@code spec.chart} in line. False if it has just been built, and another
   * run takes over.
   */
  boolean prepareSource(HelmRelease object, ReconcileContext run) {
    SourceId source = usableSourceOf(object, run);
    Failure.during(ARTIFACT_FAILED, () -> created.deleteFormer(object, run));
    ChartTemplate template = object.spec().chart();
    if (template == null) {
      return true;
    }
    long written =
        Failure.during(ARTIFACT_FAILED, () -> created.apply(object, template, source, run));
    Predicate<Optional<ChartSource>> isAnswered =
        found ->
            found
                .filter(chart ->
                    chart.generation() >= written
                        && (chart.artifact().isPresent() || !chart.problem().isEmpty()))
                .isPresent();
    if (written > 0 && !isAnswered.test(ChartSource.observe(run, source))) {
      Instant deadline = Instant.now().plus(BUILD_GRACE);
      while (Instant.now().isBefore(deadline)) {
        run.pause(Duration.between(Instant.now(), deadline).plusMillis(1));
        if (isAnswered.test(ChartSource.peek(run, source)) || !isCurrent(object, run)) {
          run.waker().wake();
          return false;
        }
      }
      run.status().set("helmChart", CreatedSources.statusOf(source));
      throw notReady(source, "");
    }
    run.status().set("helmChart", CreatedSources.statusOf(source));
    return true;
  }

  /** Tells how that source would change. */
  void dryRunSource(HelmRelease object, ReconcileContext run) {
    SourceId source = usableSourceOf(object, run);
    if (object.spec().chart() != null) {
      created.dryRun(object, object.spec().chart(), source, run);
    }
  }

  /** Ends the run unless the source is usable. */
  Wanted wantedBy(HelmRelease object, ReconcileContext run) {
    SourceId id = SourceId.chartOf(object);
    ChartSource source =
        ChartSource.observe(run, id)
            .orElseThrow(() ->
                Failure.retry(
                        ARTIFACT_FAILED,
                        "could not get Source object: '"
                            + id
                            + "' not found; create it, or correct spec.chartRef")
                    .quietly());
    Artifact artifact = source.artifact().orElseThrow(() -> notReady(id, source.problem()));
    Known known = run.memory(Known.class, Known::new);
    if (!known.digest.equals(artifact.digest())) {
      ChartMetadata metadata = load(artifact).metadata();
      known.name = metadata.name();
      known.version = metadata.version();
      known.digest = artifact.digest();
    }
    boolean tracked = !run.settings().isOn(Gate.DISABLE_CHART_DIGEST_TRACKING);
    ChartVersion version =
        Failure.during(
            "ChartMutateError",
            () -> ChartVersion.of(known.version, id.kind(), artifact.revision(), tracked));
    return new Wanted(
        known.name,
        version,
        artifact.revision(),
        artifact.digest(),
        () -> load(artifact).withVersion(version.version()));
  }

  void deleteSource(HelmRelease object, ReconcileContext run) {
    created.deleteFormer(object, run);
    CreatedSources.wantedBy(object).ifPresent(id -> created.delete(id, run));
  }

  private Chart load(Artifact artifact) {
    try {
      return loaded.load(artifact);
    } catch (ArtifactUnavailableException e) {
      throw Failure.waiting(ARTIFACT_FAILED, "Source is not ready, " + e.getMessage()).quietly();
    } catch (WeirException e) {
      throw Failure.retry(ARTIFACT_FAILED, "Could not load chart: " + e.getMessage());
    }
  }

  private static boolean isCurrent(HelmRelease object, ReconcileContext run) {
    return run.store(HelmRelease.KIND)
        .get(run.key())
        .filter(now -> now.metadata().generation() == object.metadata().generation())
        .isPresent();
  }

  private static SourceId usableSourceOf(HelmRelease object, ReconcileContext run) {
    try {
      Optional.ofNullable(object.spec().chart()).ifPresent(ChartTemplates::requireUsable);
    } catch (WeirException e) {
      throw Failure.stall(ARTIFACT_FAILED, WeirException.messageOf(e));
    }
    SourceId source = SourceId.chartOf(object);
    if (!run.settings().mayRefer(run.key().namespace(), source.key().namespace())) {
      throw Failure.denied(
          "cross-namespace references are not allowed: cannot access "
              + source.kind()
              + " "
              + source.key());
    }
    GeneratedSources.requireAllowed(run, source);
    return source;
  }

  private static Failure notReady(SourceId source, String problem) {
    return Failure.waiting(
            "SourceNotReady",
            "%s '%s' is not ready: %s"
                .formatted(
                    source.kind(),
                    source.key(),
                    problem.isEmpty()
                        ? "latest generation of object has not been reconciled"
                        : problem))
        .quietly();
  }
}
