package dev.weir.services.deploy;

import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.services.cluster.Parallel;
import dev.weir.services.cluster.Target;
import dev.weir.services.cluster.WatchedObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Waits for deleted objects to be gone. */
public final class Termination {
  private static final Duration POLL = Duration.ofSeconds(2);

  private Termination() {}

  /** Takes the UID of each object, and returns those that were still there when time ran out. */
  public static List<ObjectRef> await(
      Target target, Map<ObjectRef, String> deleted, Duration timeout) {
    Instant deadline = Instant.now().plus(timeout);
    List<WatchedObject> followed = deleted.keySet().stream().map(target::follow).toList();
    followed.forEach(object -> object.onAnyChange(target.run().waker()::nudge));
    List<ObjectRef> remaining = List.copyOf(deleted.keySet());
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
