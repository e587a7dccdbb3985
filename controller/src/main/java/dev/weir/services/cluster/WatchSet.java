package dev.weir.services.cluster;

import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.Owner;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Waker;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The objects that one owner follows, kept between its runs.
 *
 * <p>A watch cannot show every reason why an object that was right no longer is: a webhook may have
 * changed its mind. So once in each audit interval the owner looks at all its objects anew.
 */
final class WatchSet implements ReconcileContext.Releasable {
  private record Subject(ObjectRef ref, String selector) {}

  private final Map<Subject, WatchedObject> followed = new ConcurrentHashMap<>();
  private final Set<Subject> used = ConcurrentHashMap.newKeySet();
  private @Nullable LiveObjects objects;
  private String identity = "";
  private final Waker waker;
  private final Duration auditInterval;
  private Instant auditDue = Instant.MIN;
  private boolean audits;

  WatchSet(Waker waker, Duration auditInterval) {
    this.waker = waker;
    this.auditInterval = auditInterval;
  }

  /** Starts a run. What was learnt in another cluster, or as another user, does not carry over. */
  void begin(LiveObjects cluster, String user) {
    if (!cluster.equals(objects) || !user.equals(identity)) {
      release();
    }
    objects = cluster;
    identity = user;
    used.clear();
    dropIf((_, object) -> object.isLost());
    Instant now = Instant.now();
    audits = !now.isBefore(auditDue);
    if (audits) {
      // Owners that started together drift apart.
      double part = ThreadLocalRandom.current().nextDouble(0.75, 1);
      auditDue = now.plusMillis((long) (auditInterval.toMillis() * part));
    }
    followed.values().stream()
        .filter(object -> object.takeDoubt() || audits)
        .forEach(WatchedObject::unsettle);
    waker.wakeWithin(Duration.between(now, auditDue).plusMillis(2));
  }

  /** Whether this run is to look at every object. The first of a process is. */
  boolean isAudit() {
    return audits;
  }

  Instant auditDue() {
    return auditDue;
  }

  /** Puts this run's audit off until the time that an earlier process had set. */
  void postponeAudit(Instant due) {
    audits = false;
    auditDue = due;
    waker.wakeWithin(Duration.between(Instant.now(), due).plusMillis(2));
  }

  String identity() {
    return identity;
  }

  Cluster cluster() {
    return Objects.requireNonNull(objects).cluster();
  }

  WatchedObject follow(ObjectRef ref, String selector, Owner owner) {
    Subject subject = new Subject(ref, selector);
    used.add(subject);
    return followed.computeIfAbsent(
        subject,
        _ -> new WatchedObject(Objects.requireNonNull(objects), ref, selector, owner, waker));
  }

  void dropUnused() {
    dropIf((subject, _) -> !used.contains(subject));
  }

  private void dropIf(BiPredicate<Subject, WatchedObject> test) {
    followed.forEach((subject, object) -> {
      if (test.test(subject, object)) {
        followed.remove(subject);
        object.stop();
      }
    });
  }

  @Override
  public void release() {
    used.clear();
    dropUnused();
  }
}
