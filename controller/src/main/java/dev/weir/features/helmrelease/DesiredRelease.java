package dev.weir.features.helmrelease;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.UnreadValues;
import dev.weir.engines.release.Digest;
import dev.weir.engines.release.ReleaseId;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.engines.release.UnreadValueWarnings;
import dev.weir.services.cluster.SecretUse;
import dev.weir.services.cluster.Target;
import dev.weir.services.desired.ConfigReader;
import dev.weir.services.release.Action;
import dev.weir.services.release.ActionOptions;
import dev.weir.services.release.Drafts;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.source.SourceId;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** What a run is to bring about: a HelmRelease with its chart and its values. */
record DesiredRelease(
    HelmRelease object,
    Charts.Wanted chart,
    ReleaseValues given,
    Digest valuesDigest,
    Limits limits) {
  static final String FORCE_AT = "reconcile.fluxcd.io/forceAt";

  static DesiredRelease of(
      HelmRelease object, Charts.Wanted chart, ReconcileContext run, Limits limits) {
    ReleaseValues given = Failure.during("ValuesError", () -> valuesOf(object, run, limits));
    run.flag("ValuesIgnored", "MultipleDocuments", String.join("\n", given.warnings()));
    DesiredRelease goal =
        new DesiredRelease(object, chart, given, Digest.ofValues(given.merged()), limits);
    run.scrubber()
        .allow(goal.id() + " with chart " + chart.name() + "@" + chart.version().version());
    return goal;
  }

  ObjectNode values() {
    return given.merged();
  }

  /** One event for all the keys that the chart does not read. */
  void warnOfUnreadValues(Target target) {
    Chart loaded = chart.loaded().get();
    List<String> warnings =
        new UnreadValueWarnings(
                () -> SecretUse.isGivenByParent(target.run()) ? _ -> true : _ -> false,
                (layer, _) -> layer.toString())
            .of(UnreadValues.of(loaded, values()), loaded, given);
    if (!warnings.isEmpty()) {
      target.run().hint("UnreadValues", String.join("\n", warnings));
    }
  }

  ReleaseId id() {
    return ReleaseId.of(object);
  }

  /** How the message of a failed install or upgrade begins. */
  String failureOf(Action action) {
    return "Helm %s failed for release %s with chart %s@%s: "
        .formatted(action, id(), chart.name(), chart.version().version());
  }

  Drafts.Order orderFor(Action action, Policies policies) {
    return orderFor(action, policies.optionsFor(action));
  }

  Drafts.Order orderFor(Action action, ActionOptions options) {
    return new Drafts.Order(object, chart.loaded().get(), values(), action, options);
  }

  Optional<Digest> postRenderersDigest() {
    return Digest.ofPostRenderers(object.spec().postRenderers());
  }

  Optional<Digest> commonMetadataDigest() {
    return Digest.ofCommonMetadata(object.spec().commonMetadata());
  }

  /** Whether the HelmRelease is being deleted, with its release. */
  boolean isAbandoned(ReconcileContext run) {
    return run.isSuperseded()
        && latest(run)
            .map(now -> now.metadata().deletionTimestamp() != null && !now.spec().suspend())
            .orElse(true);
  }

  /** Whether a change since the run began asks for something else. Suspending does not. */
  boolean isOutdated(ReconcileContext run) {
    if (!run.isSuperseded()) {
      return false;
    }
    HelmRelease now = latest(run).orElse(null);
    if (now == null || now.spec().suspend()) {
      return now == null;
    }
    return now.metadata().deletionTimestamp() != null
        || !now.spec().equals(object.spec())
        || !Objects.equals(
            now.metadata().annotations().get(FORCE_AT),
            object.metadata().annotations().get(FORCE_AT))
        || ChartSource.peek(run, SourceId.chartOf(object))
            .flatMap(ChartSource::artifact)
            .filter(artifact -> !artifact.revision().equals(chart.revision()))
            .isPresent()
        || hasNewValues(run);
  }

  private boolean hasNewValues(ReconcileContext run) {
    try {
      return !valuesOf(object, run, limits).merged().equals(values());
    } catch (WeirException _) {
      // Broken values give the next run nothing to release.
      return false;
    }
  }

  private Optional<HelmRelease> latest(ReconcileContext run) {
    return run.store(HelmRelease.KIND)
        .get(run.key())
        .filter(now -> now.metadata().uid().equals(object.metadata().uid()));
  }

  private static ReleaseValues valuesOf(HelmRelease object, ReconcileContext run, Limits limits) {
    ReleaseValues.Configs configs = ConfigReader.of(run).valuesIn(run.key().namespace());
    return ReleaseValues.of(object, configs, limits, run.scrubber());
  }
}
