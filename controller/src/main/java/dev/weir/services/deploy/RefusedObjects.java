package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.services.cluster.LiveState;
import dev.weir.services.cluster.Target;
import dev.weir.services.cluster.WatchedObject;
import dev.weir.services.runtime.Waker;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Calls an owner back when a person deletes or edits an object whose update was refused. Otherwise
 * a Deployment that was deleted to get past an immutable field would stay away until the next
 * retry.
 */
public final class RefusedObjects {
  /** An object that another controller keeps changing must not make its owner fail in a loop. */
  private static final Duration AFTER_EDIT = Duration.ofSeconds(5);

  private static final class Remembered {
    private final Map<ObjectRef, String> uids = new ConcurrentHashMap<>();
  }

  private RefusedObjects() {}

  /** Watches the object until the owner's next run that succeeds. */
  public static void watch(Target target, ObjectRef ref, ObjectNode live, WeirException failure) {
    // A fault that passes is soon tried again anyway.
    if (target.run().isDryRun()
        || KubeException.behind(failure)
            .filter(refusal -> !refusal.isTransient() || Refusals.isImmutableField(refusal))
            .isEmpty()) {
      return;
    }
    if (target.owner().isRelease()) {
      uidsOf(target).put(ref, KubeJson.uidOf(live));
    }
    // Not by the owner's label: the object may lack it, and health checks use that watch's
    // callback.
    WatchedObject object = target.followUnlabelled(ref);
    object.saw(live);
    String refused = object.state().fingerprint();
    Waker waker = target.run().waker();
    Runnable onChange =
        () -> {
          LiveState now = object.state();
          if (now.isGone()) {
            waker.wake();
          } else if (ref.id().isCrd() || !now.fingerprint().equals(refused)) {
            // What blocks a CRD is in its status, which a fingerprint leaves out.
            waker.wakeWithin(AFTER_EDIT);
          }
        };
    object.onAnyChange(onChange);
    if (object.state().isGone()) {
      waker.wake();
    }
  }

  /**
   * For a release: whether an object that it could not update has since been deleted. True once.
   */
  public static boolean wasAnyDeleted(Target target) {
    return uidsOf(target)
        .entrySet()
        .removeIf(refused ->
            target
                .kube()
                .get(refused.getKey())
                .filter(live -> KubeJson.uidOf(live).equals(refused.getValue()))
                .isEmpty());
  }

  /** Call when a release is in sync. */
  public static void forget(Target target) {
    uidsOf(target).clear();
  }

  private static Map<ObjectRef, String> uidsOf(Target target) {
    return target.run().memory(Remembered.class, Remembered::new).uids;
  }
}
