package dev.weir.features.preview.diff;

import dev.weir.api.helm.HelmRelease;
import dev.weir.api.meta.ApiJson;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.plan.ControlRule;
import dev.weir.engines.plan.PauseMarks;
import dev.weir.engines.plan.SyncPause;
import dev.weir.engines.release.ReleaseId;
import dev.weir.features.preview.Finding;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.Release;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a reviewer must know of an owner that its objects do not show. */
final class Notes {
  private Notes() {}

  static List<String> on(Baseline baseline, OwnerNode after, boolean changes) {
    List<String> notes = new ArrayList<>();
    if (changes && isSuspended(baseline, after)) {
      notes.add("is suspended, so none of this happens until it is resumed");
    }
    pausesOf(baseline, after).ifPresent(marks -> notes.addAll(on(marks, after)));
    if (changes && after.isBlocked()) {
      notes.add("has a fault, so none of this happens until that is mended");
    }
    OwnerNode old = baseline.unit(after.address()).orElse(null);
    if (old != null) {
      if (changes && !old.output().rendered()) {
        notes.add(
            "could not be rendered before, so what it creates may exist, and what it prunes is not known");
      } else if (changes && old.output().isSalvaged() && !after.output().isSalvaged()) {
        notes.add("could not be built before, and is compared with what could");
      } else if (changes && unknowns(old) != unknowns(after)) {
        notes.add("has other unresolved inputs than before, which may be what differs");
      }
      if (!old.target().equals(after.target())) {
        notes.add("deploys to another cluster than before; what it had in that one stays");
      }
    }
    if (isReinstalled(baseline, after)) {
      notes.add(
          "is uninstalled and installed anew, since its release, namespace or chart has another name");
    } else if (changes && old != null && isNotUpgraded(old, after)) {
      notes.add(
          "is not upgraded, since its values and its chart's version are the same: none of this happens until one of them changes");
    }
    return notes;
  }

  /** What the live owner knows of pauses: its own, and those of its objects. */
  static Optional<PauseMarks> pausesOf(Baseline baseline, OwnerNode owner) {
    return baseline.hierarchy().isPresent() || owner.isFolder()
        ? Optional.empty()
        : baseline.objects(owner.address().cluster()).get(owner.address().id()).map(PauseMarks::of);
  }

  private static List<String> on(PauseMarks marks, OwnerNode owner) {
    Instant now = Instant.now();
    return Stream.concat(
            marks.own(now).stream()
                .map(pause -> "changes nothing for now, since it " + pause.describe()),
            marks.copies(now).stream().map(pause -> on(pause, owner)))
        .toList();
  }

  /** What the pause of one of its objects means for an owner. */
  static String on(SyncPause pause, OwnerNode owner) {
    return owner.isRelease()
        ? "is not upgraded for now, since " + pause
        : "leaves %s as it is for now, since it %s".formatted(pause.object(), pause.describe());
  }

  /** Whether the owner's changes wait for something that the change does not bring. */
  static boolean waits(Baseline baseline, OwnerNode after) {
    return isSuspended(baseline, after)
        || after.isBlocked()
        || (!isReinstalled(baseline, after)
            && baseline.unit(after.address()).filter(old -> isNotUpgraded(old, after)).isPresent());
  }

  /** A suspension that somebody has set in the cluster outlasts the parent's applies. */
  private static boolean isSuspended(Baseline baseline, OwnerNode owner) {
    return owner.spec().path("suspend").asBoolean()
        || baseline
            .objects(owner.address().cluster())
            .get(owner.address().id())
            .filter(ControlRule::isSuspendedByHand)
            .isPresent();
  }

  private static long unknowns(OwnerNode unit) {
    return unit.output().missing().size()
        + unit.output().findings().stream()
            .filter(finding -> finding.severity() == Finding.Severity.UNRESOLVED)
            .count();
  }

  /** Whether it is a release that Helm cannot upgrade, since one of its names has changed. */
  static boolean isReinstalled(Baseline baseline, OwnerNode after) {
    Release now = after.output().release().orElse(null);
    if (now == null) {
      return false;
    }
    Optional<OwnerNode> old = baseline.unit(after.address());
    if (old.isPresent()) {
      return old.get()
          .output()
          .release()
          .filter(was ->
              !was.id().equals(now.id())
                  || hasOtherChart(was.chart().map(Chart::name).orElse(""), now, after))
          .isPresent();
    }
    return baseline
        .objects(after.address().cluster())
        .get(after.address().id())
        .filter(live -> live.at("/status/history").has(0))
        .filter(live ->
            !ReleaseId.of(ApiJson.decode(live, HelmRelease.class)).equals(now.id())
                || hasOtherChart(live.at("/status/history/0/chartName").asText(), now, after))
        .isPresent();
  }

  private static boolean hasOtherChart(String name, Release now, OwnerNode after) {
    return !name.isEmpty()
        && now.chart().filter(chart -> !chart.name().equals(name)).isPresent()
        && !after.spec().at("/upgrade/chartNameChangeStrategy").asText().equals("InPlaceUpdate");
  }

  private static boolean isNotUpgraded(OwnerNode old, OwnerNode after) {
    return old.output()
        .release()
        .flatMap(was -> after.output().release().filter(now -> !upgrades(was, now, old, after)))
        .isPresent();
  }

  private static boolean upgrades(Release was, Release now, OwnerNode old, OwnerNode after) {
    return now.followsSource()
        || !was.values().merged().equals(now.values().merged())
        || !was.chart()
            .map(chart -> chart.metadata().version())
            .equals(now.chart().map(chart -> chart.metadata().version()))
        || Stream.of("chart", "postRenderers", "commonMetadata")
            .anyMatch(field -> !old.spec().path(field).equals(after.spec().path(field)));
  }
}
