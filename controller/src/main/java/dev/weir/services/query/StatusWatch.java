package dev.weir.services.query;

import dev.weir.clients.kube.KubeClient;
import java.time.Duration;

/**
 * A {@link StatusQuery} that watches keep current, so that following a cluster lists it no more.
 */
public final class StatusWatch implements AutoCloseable {
  /** A commit changes many objects in a burst. */
  private static final Duration BURST = Duration.ofMillis(500);

  private final StatusQuery query;
  private final Signal changes = new Signal();
  private final Inspections inspections;
  private final ClusterWatch cluster;
  private long seen = -1;

  StatusWatch(KubeClient kube, String ownNamespace, StatusQuery query) {
    this.query = query;
    this.inspections = new Inspections(kube);
    this.cluster = new ClusterWatch(kube, ownNamespace, changes::raise);
  }

  /** The status, at first at once, and then as soon as it may have changed. */
  public ClusterStatus next() throws InterruptedException {
    if (seen >= 0 && changes.await(seen, ClusterWatch.TICK)) {
      Thread.sleep(BURST);
    }
    seen = changes.count();
    ClusterWatch.Moment now = cluster.now();
    return query.of(now.snapshot(), now.kinds(), inspections, now.notes());
  }

  @Override
  public void close() {
    cluster.close();
  }
}
