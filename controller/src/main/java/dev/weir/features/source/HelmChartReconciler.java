package dev.weir.features.source;

import dev.weir.api.meta.ApiKind;
import dev.weir.api.source.Artifact;
import dev.weir.api.source.ChartSourceReference;
import dev.weir.api.source.ChartVerification;
import dev.weir.api.source.GitRepository;
import dev.weir.api.source.HelmChart;
import dev.weir.api.source.HelmChartSpec;
import dev.weir.api.source.HelmChartStatus;
import dev.weir.api.source.HelmRepository;
import dev.weir.api.source.OCIVerification;
import dev.weir.engines.plan.PauseMarks;
import dev.weir.services.artifact.ArtifactStore;
import dev.weir.services.memory.OutOfRoomException;
import dev.weir.services.pull.ChartBuilder;
import dev.weir.services.pull.ChartException;
import dev.weir.services.pull.ChartPlan;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import dev.weir.services.source.SourceId;
import dev.weir.services.verify.Cosign;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Pulls or packages the chart that a HelmChart names. */
final class HelmChartReconciler extends SourceReconciler<HelmChart> {
  /**
   * In the artifact's metadata, the commit that the chart was packaged from. The status names the
   * latest commit instead, which changes nothing unless it has a new version of the chart.
   */
  private static final String PACKAGED_FROM = "weir.dev/source-revision";

  private final ChartSources sources;
  private final PastRevisions past;
  private final Cosign cosign;
  private final Limits limits;

  HelmChartReconciler(
      ArtifactStore store, ChartSources sources, PastRevisions past, Cosign cosign, Limits limits) {
    super(store);
    this.sources = sources;
    this.past = past;
    this.cosign = cosign;
    this.limits = limits;
  }

  @Override
  public ApiKind<HelmChart> kind() {
    return HelmChart.KIND;
  }

  @Override
  void refuseUnsupported(HelmChart chart, SourceRun run) {
    run.refuseVerification(verificationOf(chart.spec()));
  }

  @Override
  Outcome produce(HelmChart chart, SourceRun run) {
    HelmChartSpec spec = chart.spec();
    Verification verification = run.verification();
    Optional<Cosign.Policy> policy = policyOf(spec, run);
    ChartSources.Source source = sources.open(spec.sourceRef(), policy.orElse(null), run);
    run.run()
        .status()
        .set(
            "observedSourceArtifactRevision",
            source.revision().isEmpty() ? null : source.revision());
    ChartBuilder builder = new ChartBuilder(spec, chart.metadata().generation(), limits);
    ChartPlan plan = building(run, "reading", () -> source.planner().apply(builder));
    SourceRun.Success success =
        reused(chart, plan, run)
            .filter(_ ->
                policy.isEmpty() || verification.stands(policy.get(), run.current().orElseThrow()))
            .orElseGet(() -> build(spec, plan, source.revision(), run));
    policy.ifPresent(trusted -> verification.remember(trusted, run.current().orElseThrow()));
    run.link("latest.tar.gz");
    return run.done(success, spec.interval());
  }

  @Override
  void rebuild(HelmChart chart, Artifact recorded, SourceRun run) {
    byte[] archive = archiveOf(chart, recorded, run);
    run.store((store, directory) ->
        store.put(
            directory,
            TreePath.name(recorded.path()),
            recorded.revision(),
            recorded.metadata(),
            out -> out.write(archive)));
  }

  private byte[] archiveOf(HelmChart chart, Artifact recorded, SourceRun run) {
    HelmChartSpec spec = chart.spec();
    ChartSourceReference ref = spec.sourceRef();
    ChartSources direct = sources.withOwnIndexes();
    Cosign.Policy policy = policyOf(spec, run).orElse(null);
    if (policy != null || !ref.kind().equals(GitRepository.KIND.kind())) {
      return repeat(spec, recorded, direct.open(ref, policy, run), run);
    }
    String observed = Objects.toString(chart.status().observedSourceArtifactRevision(), "");
    String revision = recorded.metadata().getOrDefault(PACKAGED_FROM, observed);
    SourceId source = new SourceId(ref.kind(), run.run().key().resolve(null, ref.name()));
    try {
      Tree files = past.filesOf(source, revision, run.run());
      return repeat(spec, recorded, direct.files(files, revision, run), run);
    } catch (WeirException failure) {
      try {
        // A rewritten history has lost the commit, but may well have the same chart.
        return repeat(spec, recorded, direct.open(ref, null, run), run);
      } catch (WeirException _) {
        throw failure;
      }
    }
  }

  private byte[] repeat(
      HelmChartSpec spec, Artifact recorded, ChartSources.Source source, SourceRun run) {
    ChartBuilder builder = ChartBuilder.repeating(recorded.revision(), spec, limits);
    byte[] archive =
        run.run()
            .memoryBudget()
            .admit(
                "packaging HelmChart/" + run.run().key(),
                () -> source.planner().apply(builder).build().get())
            .archive();
    Rebuild.requireMatch(recorded, out -> out.write(archive));
    return archive;
  }

  /**
   * A suspended HelmRepository cannot get its index back once the repository has changed it. A
   * chart that was chosen from that index needs it no more: it could only be chosen again.
   */
  @Override
  Optional<SuspendedSource> suspendedSourceOf(HelmChart chart, ReconcileContext run) {
    ChartSourceReference ref = chart.spec().sourceRef();
    HelmChartStatus status = chart.status();
    if (!ref.kind().equals(HelmRepository.KIND.kind())
        || chart.spec().verify() != null
        || status.artifact() == null
        || status.observedGeneration() != chart.metadata().generation()
        || !(run.status().isTrue(Status.READY) || Rebuild.hasFailed(run.status()))) {
      return Optional.empty();
    }
    return run.observe(
            HelmRepository.KIND,
            run.key().resolve(null, ref.name()),
            repository -> List.of(repository.spec(), isPaused(repository)))
        .filter(repository -> repository.spec().suspend() || isPaused(repository))
        .map(repository -> repository.status().artifact())
        .filter(index -> index.revision().equals(status.observedSourceArtifactRevision()))
        .map(_ ->
            new SuspendedSource(
                "HelmRepository '%s'".formatted(ref.name()), chart.spec().interval()));
  }

  private static boolean isPaused(HelmRepository repository) {
    return PauseMarks.isPaused(repository.metadata(), Instant.now());
  }

  private Optional<Cosign.Policy> policyOf(HelmChartSpec spec, SourceRun run) {
    String unverified = ChartException.Reason.VERIFICATION.toString();
    return Optional.ofNullable(verificationOf(spec))
        .map(wanted -> run.verification().policyOf(cosign, wanted, unverified));
  }

  private static @Nullable OCIVerification verificationOf(HelmChartSpec spec) {
    ChartVerification verify = spec.verify();
    return verify == null
        ? null
        : new OCIVerification(
            verify.matchOIDCIdentity(), verify.provider(), verify.secretRef(), null);
  }

  /** As in Flux, a chart that changes under the same name and version is not picked up. */
  private static Optional<SourceRun.Success> reused(
      HelmChart chart, ChartPlan plan, SourceRun run) {
    return run.inStorage()
        .filter(stored -> stored.observedGeneration() == chart.metadata().generation())
        .filter(
            _ -> run.has(plan.version()) && plan.name().equals(chart.status().observedChartName()))
        .map(stored -> new SourceRun.Success(stored.reason(), stored.message(), stored.message()));
  }

  private static SourceRun.Success build(
      HelmChartSpec spec, ChartPlan plan, String sourceRevision, SourceRun run) {
    run.outdatedBy("NewChart", plan.version());
    ChartPlan.Result result = building(run, "packaging", plan.build());
    String file = plan.name().replaceAll("[^\\w.+-]", "_") + "-" + plan.version() + ".tgz";
    Map<String, String> metadata =
        spec.sourceRef().kind().equals(GitRepository.KIND.kind())
            ? Map.of(PACKAGED_FROM, sourceRevision)
            : Map.of();
    run.store((store, directory) ->
        store.put(directory, file, plan.version(), metadata, out -> out.write(result.archive())));
    Status status = run.run().status();
    status.set("observedChartName", plan.name());
    status.set(
        "observedValuesFiles", spec.ignoreMissingValuesFiles() ? result.valuesFiles() : null);
    String message =
        "%s '%s' chart with version '%s'"
            .formatted(result.packaged() ? "packaged" : "pulled", plan.name(), plan.version());
    if (!result.valuesFiles().isEmpty()) {
      message += " and merged values files [%s]".formatted(String.join(" ", result.valuesFiles()));
    }
    return new SourceRun.Success(
        result.packaged() ? "ChartPackageSucceeded" : "ChartPullSucceeded", message, message);
  }

  private static <T> T building(SourceRun run, String verb, Supplier<T> step) {
    try {
      return run.run().memoryBudget().admit(verb + " HelmChart/" + run.run().key(), step);
    } catch (OutOfRoomException e) {
      throw run.failed(
          Stage.BUILD,
          Failure.retry(ChartException.Reason.PACKAGE.toString(), WeirException.messageOf(e)));
    } catch (ChartException e) {
      String reason = e.reason().toString();
      String message = WeirException.messageOf(e);
      throw run.failed(
          e.reason() == ChartException.Reason.PULL ? Stage.FETCH : Stage.BUILD,
          e.reason().isLasting() ? Failure.stall(reason, message) : Failure.retry(reason, message));
    }
  }
}
