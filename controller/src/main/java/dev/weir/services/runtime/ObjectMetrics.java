package dev.weir.services.runtime;

import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.GoDuration;
import dev.weir.engines.plan.PauseMarks;
import io.prometheus.client.Collector;
import io.prometheus.client.GaugeMetricFamily;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The state of each object, read from the caches at each scrape, so that a deleted object leaves no
 * series. It stands in for kube-state-metrics.
 */
final class ObjectMetrics extends Collector {
  /** Scraping would rename {@code namespace} to this, and without scraping rules it would not. */
  static final List<String> LABELS = List.of("kind", "exported_namespace", "name");

  private final Consumer<BiConsumer<ApiKind<?>, Stored>> objects;

  /** Takes what visits the objects that this process answers for. */
  ObjectMetrics(Consumer<BiConsumer<ApiKind<?>, Stored>> objects) {
    this.objects = objects;
  }

  static boolean isSource(ApiKind<?> kind) {
    return !kind.userDefined() && kind.group().startsWith("source.");
  }

  /** Whether its objects apply others. */
  static boolean isOwner(ApiKind<?> kind) {
    return kind.userDefined() || !(isSource(kind) || kind.group().startsWith("notification."));
  }

  @Override
  public List<MetricFamilySamples> collect() {
    List<MetricFamilySamples.Sample> info = new ArrayList<>();
    GaugeMetricFamily stalled =
        new GaugeMetricFamily("weir_stalled", "Whether the object is not being retried.", LABELS);
    GaugeMetricFamily held =
        new GaugeMetricFamily("weir_prune_held", "Whether a prune waits for approval.", LABELS);
    GaugeMetricFamily changeHeld =
        new GaugeMetricFamily(
            "weir_change_held", "Whether a change waits, and why.", with(LABELS, "reason"));
    GaugeMetricFamily unready =
        new GaugeMetricFamily(
            "weir_unready_while_held", "Whether a held change is why it is not Ready.", LABELS);
    GaugeMetricFamily notHealed =
        new GaugeMetricFamily(
            "weir_not_healed", "Whether the applied revision cannot be rebuilt.", LABELS);
    GaugeMetricFamily interval =
        new GaugeMetricFamily(
            "weir_source_interval_seconds",
            "The interval of a source that is not suspended.",
            LABELS);
    objects.accept((kind, object) -> {
      info.add(infoOf(kind, object));
      Summary summary = object.summary();
      List<String> labels =
          List.of(kind.uniqueName(), object.key().namespace(), object.key().name());
      if (isResting(object) || summary.ready().isEmpty()) {
        return;
      }
      stalled.addMetric(labels, summary.stalled() ? 1 : 0);
      if (isOwner(kind)) {
        held.addMetric(labels, summary.pruneHeld() ? 1 : 0);
        Summary.Gating gating = summary.gating();
        changeHeld.addMetric(with(labels, gating.heldFor()), gating.heldFor().isEmpty() ? 0 : 1);
        // Rare, so they cost the other owners no series.
        if (gating.isUnready()) {
          unready.addMetric(labels, 1);
        }
        if (gating.isNotHealed()) {
          notHealed.addMetric(labels, 1);
        }
      } else if (isSource(kind) && seconds(summary.interval()) > 0) {
        interval.addMetric(labels, seconds(summary.interval()));
      }
    });
    return List.of(
        new MetricFamilySamples("gotk_resource_info", Type.GAUGE, "The state of an object.", info),
        stalled,
        held,
        changeHeld,
        unready,
        notHealed,
        interval);
  }

  /** To an alert a pause is a suspension: nobody is paged meanwhile, and a long one is told of. */
  private static boolean isResting(Stored object) {
    return object.suspended() || PauseMarks.isPaused(object.metadata(), Instant.now());
  }

  private static List<String> with(List<String> labels, String another) {
    return Stream.concat(labels.stream(), Stream.of(another)).toList();
  }

  private static MetricFamilySamples.Sample infoOf(ApiKind<?> kind, Stored object) {
    Map<String, String> labels = new TreeMap<>(object.summary().details());
    labels.put("customresource_group", kind.group());
    labels.put("customresource_version", kind.version());
    labels.put("customresource_kind", kind.kind());
    labels.put("exported_namespace", object.key().namespace());
    labels.put("name", object.key().name());
    labels.put("ready", object.summary().ready());
    labels.put("suspended", isResting(object) ? "true" : "");
    labels.values().removeIf(String::isEmpty);
    return new MetricFamilySamples.Sample(
        "gotk_resource_info", List.copyOf(labels.keySet()), List.copyOf(labels.values()), 1);
  }

  private static double seconds(String interval) {
    try {
      return GoDuration.parse(interval).toMillis() / 1e3;
    } catch (IllegalArgumentException _) {
      return 0;
    }
  }
}
