package dev.weir.services.cluster;

import dev.weir.clients.kube.ObjectRef;
import dev.weir.services.runtime.ReconcileContext;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The objects that one owner follows, kept between its runs. */
final class WatchSet implements ReconcileContext.Releasable {
  private record Subject(ObjectRef ref, String selector) {}

  private final Map<Subject, WatchedObject> followed = new ConcurrentHashMap<>();
  private final Set<Subject> used = ConcurrentHashMap.newKeySet();
  private @Nullable LiveObjects objects;
  private String identity = "";

  /** Starts a run. What was learnt in another cluster, or as another user, does not carry over. */
  void begin(LiveObjects cluster, String user) {
    if (!cluster.equals(objects) || !user.equals(identity)) {
      release();
    }
    objects = cluster;
    identity = user;
    used.clear();
  }

  WatchedObject follow(ObjectRef ref, String selector) {
    Subject subject = new Subject(ref, selector);
    used.add(subject);
    return followed.computeIfAbsent(
        subject, _ -> new WatchedObject(Objects.requireNonNull(objects), ref, selector));
  }

  void dropUnused() {
    followed
        .entrySet()
        .removeIf(entry -> {
          boolean unused = !used.contains(entry.getKey());
          if (unused) {
            entry.getValue().stop();
          }
          return unused;
        });
  }

  @Override
  public void release() {
    used.clear();
    dropUnused();
  }
}
