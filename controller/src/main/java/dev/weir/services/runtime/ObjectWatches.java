package dev.weir.services.runtime;

import dev.weir.clients.kube.Informer;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.clients.kube.ResourceVersion;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Watches, by metadata only, the objects that owners wait for. All who wait for the same object
 * share one watch, and it ends soon after the last of them has stopped waiting.
 */
final class ObjectWatches {
  /** An owner stops waiting whenever it runs, and that must not cost a new list and watch. */
  private static final Duration LINGER = Duration.ofSeconds(10);

  private static final Duration LONGEST_START = Duration.ofSeconds(3);

  /** The server lists a kind a moment after its CRD's last change. */
  private static final Duration DISCOVERY_LAG = Duration.ofSeconds(1);

  private record Subject(KubeClient.Identity cluster, Query query) {}

  private final ScheduledExecutorService clock;
  private final Map<Subject, Watch> watches = new HashMap<>();

  ObjectWatches(ScheduledExecutorService clock) {
    this.clock = clock;
  }

  /** Asks for a run at the next change of what a query selects. Read the objects after this. */
  void observe(ReconcileContext run, KubeClient kube, Query query) {
    Subject subject = new Subject(kube.identity(), query.onlyMetadata());
    Watch watch = acquire(subject, kube);
    Waker waker = run.waker();
    run.beforeNextRun(() -> {
      watch.wakers.remove(waker);
      later(LINGER, () -> release(subject, watch));
    });
    // The first list is no change. If it comes later than this, it causes one needless run.
    var _ = watch.started.join();
    watch.wakers.add(waker);
  }

  private synchronized Watch acquire(Subject subject, KubeClient kube) {
    Watch watch = watches.computeIfAbsent(subject, _ -> new Watch(kube, subject.query()));
    watch.uses++;
    return watch;
  }

  private synchronized void release(Subject subject, Watch watch) {
    if (--watch.uses == 0) {
      watches.remove(subject);
      watch.informer.close();
    }
  }

  synchronized void close() {
    watches.values().forEach(watch -> watch.informer.close());
  }

  private void later(Duration delay, Runnable action) {
    var _ = clock.schedule(action, delay.toMillis(), TimeUnit.MILLISECONDS);
  }

  private final class Watch implements Informer.Listener<ResourceVersion> {
    final Set<Waker> wakers = ConcurrentHashMap.newKeySet();
    final CompletableFuture<Boolean> started =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(false, LONGEST_START.toMillis(), TimeUnit.MILLISECONDS);
    final Informer<ResourceVersion> informer;
    int uses;
    private final boolean isOfKinds;

    Watch(KubeClient kube, Query query) {
      this.isOfKinds = query.type().equals(ResourceType.CRD) && query.name().isEmpty();
      this.informer = new Informer<>(kube, query, ResourceVersion::of, this);
    }

    @Override
    public void updated(ResourceVersion version) {
      wake();
      if (isOfKinds && started.isDone()) {
        later(DISCOVERY_LAG, this::wake);
      }
    }

    @Override
    public void removed(ResourceVersion version) {
      wake();
    }

    @Override
    public void listed(List<ResourceVersion> objects, ResourceVersion version) {
      if (started.complete(true) && isOfKinds) {
        later(DISCOVERY_LAG, this::wake);
      }
    }

    /** The informer tries again, and meanwhile the timer of a waiting run stands in. */
    @Override
    public void failed(WeirException failure) {
      started.complete(false);
    }

    private void wake() {
      wakers.forEach(Waker::wake);
    }
  }
}
