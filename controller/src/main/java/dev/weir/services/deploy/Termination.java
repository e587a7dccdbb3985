package dev.weir.services.deploy;

import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.ObjectReader;
import dev.weir.services.cluster.Parallel;
import dev.weir.services.cluster.Target;
import dev.weir.services.cluster.WatchedObject;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Waits for deleted objects to be gone. */
public final class Termination {
  private static final Duration POLL = Duration.ofSeconds(2);

  private Termination() {}

  /** Whether a namespace is being deleted or is gone. False if it may not be read. */
  public static boolean isGoing(ObjectReader cluster, String namespace) {
    try {
      return !namespace.isEmpty()
          && cluster.get(new ObjectId("", "Namespace", "", namespace)).stream()
              .allMatch(live -> live.path("metadata").has("deletionTimestamp"));
    } catch (ObjectReader.UnreadableException _) {
      return false;
    }
  }

  /** Whether an object cannot go before the owner has: the owner, its namespace or its CRD. */
  public static boolean waitsForOwner(Target target, ObjectRef ref) {
    ReconcileContext run = target.run();
    ObjectId id = ref.id();
    return target.isLocal()
        && run.metadata().deletionTimestamp() != null
        && (id.equals(target.owner().id())
            || (id.is("", "Namespace") && id.name().equals(run.key().namespace()))
            || (id.isCrd() && id.name().equals(run.kind().plural() + "." + run.kind().group())));
  }

  /** Takes the UID of each object, and returns those that were still there when time ran out. */
  public static List<ObjectRef> await(
      Target target, Map<ObjectRef, String> deleted, Duration timeout) {
    Instant deadline = Instant.now().plus(timeout);
    List<WatchedObject> followed = deleted.keySet().stream().map(target::follow).toList();
    followed.forEach(object -> object.onAnyChange(target.run().waker()::nudge));
    List<ObjectRef> remaining =
        deleted.keySet().stream().filter(ref -> !waitsForOwner(target, ref)).toList();
    try {
      while (true) {
        remaining =
            Parallel.map(
                    remaining,
                    ref ->
                        target
                            .kube()
                            .get(ref)
                            .filter(live -> KubeJson.uidOf(live).equals(deleted.get(ref)))
                            .map(_ -> ref))
                .orThrow()
                .stream()
                .flatMap(Optional::stream)
                .toList();
        if (remaining.isEmpty() || Instant.now().isAfter(deadline)) {
          return remaining;
        }
        // An object without the owner labels sends no event.
        target.run().pause(POLL);
      }
    } finally {
      followed.forEach(object -> object.onAnyChange(() -> {}));
    }
  }
}
