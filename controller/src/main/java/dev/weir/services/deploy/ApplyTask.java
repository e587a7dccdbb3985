package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.Step;
import dev.weir.services.cluster.WatchedObject;
import dev.weir.services.desired.DesiredObject;
import java.util.Optional;

/** An object that needs a look, and then its plan. */
record ApplyTask(
    DesiredObject desired,
    WatchedObject followed,
    DriftMode mode,
    DryRunner.Planned plan,
    boolean isDrift) {
  Step step() {
    return plan.step();
  }

  ObjectRef ref() {
    return followed.ref();
  }

  Change changeOf(Change.Action action, String note, Optional<ObjectNode> live) {
    return new Change(ref(), action, live.map(KubeJson::uidOf).orElse(""), note, live);
  }

  /** With the id that it is written with, even if the server drops its namespace. */
  ObjectNode manifest() {
    return ref().id().equals(desired.id()) ? plan.body() : desired.body();
  }

  boolean isWrite() {
    return !(step() instanceof Step.Keep);
  }

  Change kept(Step.Keep keep) {
    Change.Action action =
        switch (keep.why()) {
          case UNCHANGED ->
              plan.isRelabelled() ? Change.Action.RELABELLED : Change.Action.UNCHANGED;
          case SHARED -> Change.Action.SHARED;
          case CONTESTED -> Change.Action.CONTESTED;
          case DRIFTED -> Change.Action.DRIFTED;
          default -> Change.Action.SKIPPED;
        };
    return changeOf(action, keep.reason(), plan.live());
  }
}
