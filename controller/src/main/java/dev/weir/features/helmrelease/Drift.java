package dev.weir.features.helmrelease;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.helm.DriftDetection;
import dev.weir.api.helm.HelmReleaseSpec;
import dev.weir.api.helm.ReleaseSnapshot;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.ControlRule;
import dev.weir.services.cluster.ClusterReader;
import dev.weir.services.cluster.Target;
import dev.weir.services.cluster.WatchedObject;
import dev.weir.services.deploy.Applier;
import dev.weir.services.deploy.ApplyOptions;
import dev.weir.services.deploy.Change;
import dev.weir.services.deploy.ChangeSet;
import dev.weir.services.deploy.DriftMode;
import dev.weir.services.deploy.IgnoredFields;
import dev.weir.services.deploy.LeftAlone;
import dev.weir.services.deploy.LiveEdits;
import dev.weir.services.deploy.RefusedObjects;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.memory.Kept;
import dev.weir.services.release.Actions;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.SpecDuration;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.Headline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code spec.driftDetection}: holds the cluster against the stored manifest, by the watches. */
record Drift(Target target, Applier applier) {
  private static final String CONDITION = "Drifted";
  private static final String DETECTED = "DriftDetected";

  /** The objects of a revision, kept as bytes so that a routine run reads no storage. */
  private static final class Expected {
    private String digest = "";
    private final Kept<List<DesiredObject>> objects = new Kept<>();
  }

  static boolean isOn(HelmReleaseSpec spec) {
    DriftDetection detection = spec.driftDetection();
    return detection != null && detection.mode() != null && !detection.mode().equals("disabled");
  }

  /** The objects that the check keeps between runs name API versions, which may come and go. */
  void checkWhatIsServed(
      HelmReleaseSpec spec, ReleaseSnapshot entry, Supplier<List<DesiredObject>> objects) {
    if (target.run().pauses().own().isPresent()) {
      return;
    }
    Status status = target.run().status();
    if (!isOn(spec)) {
      status.remove(Actions.NOT_SERVED);
    } else if (status.condition(Actions.NOT_SERVED).isPresent()) {
      forgetObjects();
    }
    try {
      check(spec, entry, objects);
    } catch (Failure failure) {
      forgetObjects();
      if (KubeException.behind(failure).filter(KubeException::isNotFound).isEmpty()) {
        throw failure;
      }
      check(spec, entry, objects);
    }
  }

  /** Has the next check read the revision anew. */
  private void forgetObjects() {
    target.run().memory(Expected.class, Expected::new).digest = "";
  }

  void check(HelmReleaseSpec spec, ReleaseSnapshot entry, Supplier<List<DesiredObject>> objects) {
    ReconcileContext run = target.run();
    RefusedObjects.forget(target);
    Expected expected = run.memory(Expected.class, Expected::new);
    DriftDetection detection = spec.driftDetection();
    if (detection == null || !isOn(spec)) {
      expected.digest = "";
      expected.objects.clear();
      run.status().remove(CONDITION);
      if (run.status().condition(LeftAlone.OVERRIDDEN).isPresent()) {
        Failure.during("StateError", () -> followOverrides(objects.get()));
      }
      return;
    }
    boolean corrects = "enabled".equals(detection.mode());
    ChangeSet changes =
        Failure.during(
            corrects ? "DriftCorrectionFailed" : "StateError",
            () -> {
              IgnoredFields ignored =
                  new IgnoredFields(detection.ignore(), "spec.driftDetection.ignore", true);
              String digest = entry.digest() + run.metadata().generation();
              List<DesiredObject> wanted =
                  expected.objects.get().filter(_ -> expected.digest.equals(digest)).orElse(null);
              if (wanted == null) {
                wanted =
                    objects.get().stream()
                        .filter(
                            object -> !ignored.apply(object.body()).contains(JsonPointer.empty()))
                        .toList();
                expected.objects.set(wanted, DesiredObject.heapSizeOf(wanted));
                expected.digest = digest;
              }
              DriftMode mode = corrects ? DriftMode.of(run) : DriftMode.REPORT;
              return applier.restore(
                  target,
                  wanted,
                  new ApplyOptions(
                      false, ignored, mode, SpecDuration.of("interval", spec.interval()), true));
            });
    report(entry, changes);
  }

  /**
   * The condition that an upgrade has set must go when its cause does, with no drift detection too.
   */
  private void followOverrides(List<DesiredObject> objects) {
    Map<ObjectRef, List<String>> overrides = new HashMap<>();
    ClusterReader cluster = target.newReader();
    for (DesiredObject object : objects) {
      ObjectNode manifest = object.body();
      ObjectRef ref =
          LiveEdits.mayMatter(target.owner(), manifest, List.of())
              ? cluster.refOf(object.id()).orElse(null)
              : null;
      if (ref != null) {
        WatchedObject followed = target.follow(ref);
        Optional<ObjectNode> live = target.kube().get(ref);
        followed.settle(live, target.run().waker()::wake);
        live.ifPresent(found ->
            overrides.put(
                ref, ControlRule.check(target.owner(), manifest, found, false).overrides()));
      }
    }
    LeftAlone.reportOverrides(target.run(), overrides);
  }

  private void report(ReleaseSnapshot entry, ChangeSet changes) {
    ReconcileContext run = target.run();
    String heading =
        "Cluster state of release %s/%s.v%d has drifted from the desired state:\n"
            .formatted(entry.namespace(), entry.name(), entry.version());
    String restored =
        changes.changes().stream()
            .filter(Change::wasWritten)
            .map(change -> change.ref().toString())
            .collect(Collectors.joining("\n"));
    if (!restored.isEmpty()) {
      run.error(DETECTED, heading + restored);
    }
    String left =
        Stream.of(Change.Action.DRIFTED, Change.Action.CONTESTED)
            .map(changes::notesOf)
            .collect(Collectors.joining("\n"))
            .strip();
    if (left.isEmpty()) {
      run.status()
          .markFalse(CONDITION, "NoDriftDetected", "No drift detected against the cluster state");
    } else {
      run.flagError(CONDITION, DETECTED, Headline.withCause(heading + left));
    }
  }
}
