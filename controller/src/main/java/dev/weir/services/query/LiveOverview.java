package dev.weir.services.query;

import dev.weir.clients.kube.KubeClient;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The overview of one viewer, which all their browsers share. It has no thread: the request that
 * finds it out of date computes it, so it costs nothing while nobody looks.
 */
final class LiveOverview {
  /** A cluster that never stops changing is judged with pauses between these two. */
  private static final Duration SHORTEST_REST = Duration.ofMillis(100);

  private static final Duration LONGEST_REST = Duration.ofMillis(300);

  private final ClusterWatch cluster;
  private final Signal news;
  private final Optional<ListRights> rights;
  private final Inspections inspections;
  private final MaskedCauses causes;
  private final OverviewNodes nodes = new OverviewNodes();
  private final OverviewVersions versions =
      new OverviewVersions(HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));

  /** The cluster's changes that have been judged; negative if there is more to judge. */
  private volatile long judged = -1;

  private volatile long restsUntil = System.nanoTime();
  private long expires = System.nanoTime();

  /**
   * Prepares it.
   *
   * @param kube the viewer's client
   * @param ownsWatches whether the watches have the viewer's rights, so that nothing is to be
   *     hidden
   * @param news raised when the cluster changes, and by this when it may have
   */
  LiveOverview(ClusterWatch cluster, KubeClient kube, boolean ownsWatches, Signal news) {
    this.cluster = cluster;
    this.news = news;
    this.inspections = new Inspections(kube, this::invalidate);
    this.causes = new MaskedCauses(kube, inspections, this::invalidate);
    this.rights =
        ownsWatches
            ? Optional.empty()
            : Optional.of(
                new ListRights(
                    (type, namespace) -> kube.may("list", type, namespace, ""),
                    InstantSource.system(),
                    Thread::startVirtualThread,
                    this::invalidate));
  }

  private void invalidate() {
    judged = -1;
    news.raise();
  }

  /** Waits for a change after a version, and at the end of the time gives none. */
  Overview await(String version, Duration atMost) throws InterruptedException {
    long end = System.nanoTime() + atMost.toNanos();
    while (true) {
      long seen = news.count();
      Overview answer = after(version);
      long left = end - System.nanoTime();
      if (!answer.version().equals(version) || left <= 0) {
        return answer;
      }
      if (judged == cluster.changes()) {
        news.await(seen, Duration.ofNanos(Math.min(left, ClusterWatch.TICK.toNanos())));
      }
      Thread.sleep(Duration.ofNanos(restsUntil - System.nanoTime()));
    }
  }

  private synchronized Overview after(String version) throws InterruptedException {
    long start = System.nanoTime();
    if (start - restsUntil >= 0 && (judged != cluster.changes() || start - expires >= 0)) {
      // If this fails, the next request must try again, and not get what the viewer once saw.
      expires = start;
      judge();
      long end = System.nanoTime();
      expires = end + ClusterWatch.TICK.toNanos();
      restsUntil = end + Math.clamp(end - start, SHORTEST_REST.toNanos(), LONGEST_REST.toNanos());
    }
    return versions.after(version);
  }

  /** What the viewer may see now. It sends no list, and judges nothing. */
  synchronized VisiblePart visible() throws InterruptedException {
    return partOf(cluster.now());
  }

  private VisiblePart partOf(ClusterWatch.Moment now) {
    return rights
        .map(theirs -> VisiblePart.of(now.snapshot(), now.failure().isPresent(), theirs))
        .orElseGet(() -> new VisiblePart(now.snapshot(), now.notes()));
  }

  private void judge() throws InterruptedException {
    judged = cluster.changes();
    ClusterWatch.Moment now = cluster.now();
    VisiblePart part = partOf(now);
    ClusterStatus status;
    do {
      // Whether an object counts as missing may turn on a right that has not been asked about.
      status =
          StatusQuery.of(
              part.snapshot(), now.kinds(), inspections, part.notes(), Filter.NONE, Set.of());
    } while (rights.isPresent() && rights.get().learn());
    List<Overview.Node> all = nodes.of(status.objects(), part.snapshot(), now.kinds().known());
    List<ClusterStatus.Row> rows = causes.of(status.rows(), part.snapshot(), now.kinds());
    if (versions.update(rows, all, status.notes(), now.failure().isPresent())) {
      news.raise();
    }
  }
}
