package dev.weir.services.query;

import dev.weir.clients.kube.KubeClient;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/**
 * A cluster as its viewers may see it. One set of watches serves them all. A viewer whose rights
 * are not those of the watches gets only what the API server says that they may list.
 */
public final class Overviews implements AutoCloseable {
  /** Proxies close a request that is silent for 30 or 60 seconds. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(25);

  private static final Duration LONGEST_IDLE = Duration.ofMinutes(5);

  /** Beyond these, whoever has not asked for longest is forgotten, and later starts anew. */
  private static final int MOST_VIEWERS = 200;

  private record Kept(LiveOverview overview, Instant used) {}

  private final KubeClient.Identity watcher;
  private final Signal news = new Signal();
  private final ClusterWatch cluster;
  private final SequencedMap<KubeClient.Identity, Kept> viewers = new LinkedHashMap<>();
  private final Thread upkeep;

  /**
   * Starts the watches, and does not wait for them.
   *
   * @param ownNamespace where to watch what {@code kube} may not list in the whole cluster; empty
   *     for an account that only serves others
   */
  public Overviews(KubeClient kube, String ownNamespace) {
    watcher = kube.identity();
    cluster = new ClusterWatch(kube, ownNamespace, news::raise);
    upkeep =
        Thread.ofVirtual().name("keep overviews").start(() -> keep(kube, !ownNamespace.isEmpty()));
  }

  /**
   * What has changed after a version, as soon as anything has or 25 seconds have passed.
   *
   * @param after empty or unknown for everything, at once
   */
  public Overview read(Viewer viewer, String after) throws InterruptedException {
    return overviewOf(viewer.kube()).await(after, LONGEST_WAIT);
  }

  VisiblePart visibleTo(Viewer viewer) throws InterruptedException {
    return overviewOf(viewer.kube()).visible();
  }

  private synchronized LiveOverview overviewOf(KubeClient kube) {
    KubeClient.Identity who = kube.identity();
    Kept known = viewers.get(who);
    LiveOverview overview =
        known == null
            ? new LiveOverview(cluster, kube, who.equals(watcher), news)
            : known.overview();
    viewers.putLast(who, new Kept(overview, Instant.now()));
    if (viewers.size() > MOST_VIEWERS) {
      viewers.pollFirstEntry();
    }
    return overview;
  }

  private void keep(KubeClient kube, boolean isViewer) {
    try {
      if (isViewer) {
        prepareFor(kube);
      }
      while (true) {
        Thread.sleep(Duration.ofMinutes(1));
        forgetIdle();
      }
    } catch (InterruptedException _) {
      // It has been closed.
    }
  }

  /** The first overview is the slowest, and a person takes a moment to open the link. */
  private void prepareFor(KubeClient kube) throws InterruptedException {
    try {
      overviewOf(kube).await("", Duration.ZERO);
    } catch (WeirException _) {
      // Their first request will get the same failure.
    }
  }

  private synchronized void forgetIdle() {
    Instant oldest = Instant.now().minus(LONGEST_IDLE);
    viewers.values().removeIf(kept -> kept.used().isBefore(oldest));
  }

  @Override
  public void close() {
    upkeep.interrupt();
    cluster.close();
  }
}
