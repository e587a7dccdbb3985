package dev.weir.services.runtime;

import dev.weir.api.meta.ApiKind;
import dev.weir.values.manifest.Key;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.Histogram;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Measures the time from a source's new revision until an object that was ready at an earlier one
 * is ready at it. It follows the caches, so it also sees a source of another shard.
 */
final class RevisionLag {
  private record Seen(String revision, long nanos) {}

  private final Map<String, Seen> revisions = new ConcurrentHashMap<>();
  private final Predicate<Stored> answersFor;
  private final Histogram lag;

  RevisionLag(CollectorRegistry registry, Predicate<Stored> answersFor) {
    this.answersFor = answersFor;
    lag =
        Histogram.build(
                "weir_revision_apply_seconds",
                "The time from a source's new revision until an object is ready at it.")
            .labelNames("kind")
            .buckets(0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180, 600, 1800)
            .register(registry);
    // A rate misses a series' first value.
    List.of("Kustomization", "HelmRelease").forEach(lag::labels);
  }

  void changed(ApiKind<?> kind, Key key, @Nullable Stored after) {
    String id = String.join("/", kind.kind(), key.namespace(), key.name());
    if (after == null) {
      revisions.remove(id);
      return;
    }
    Summary summary = after.summary();
    boolean isSource = ObjectMetrics.isSource(kind);
    Seen before = revisions.get(id);
    if (summary.revision().isEmpty()
        || (!isSource && !summary.ready().equals("True"))
        || (before != null && before.revision().equals(summary.revision()))) {
      return;
    }
    long now = System.nanoTime();
    revisions.put(id, new Seen(summary.revision(), now));
    Seen source = revisions.get(summary.source());
    if (!isSource
        && before != null
        && source != null
        && source.nanos() > before.nanos()
        && answersFor.test(after)) {
      lag.labels(kind.kind()).observe((now - source.nanos()) / 1e9);
    }
  }
}
