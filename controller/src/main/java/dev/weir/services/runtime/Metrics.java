package dev.weir.services.runtime;

import dev.weir.api.meta.ApiKind;
import dev.weir.values.manifest.Key;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.Counter;
import io.prometheus.client.Gauge;
import io.prometheus.client.Histogram;
import io.prometheus.client.exporter.common.TextFormat;
import io.prometheus.client.hotspot.GarbageCollectorExports;
import io.prometheus.client.hotspot.MemoryPoolsExports;
import io.prometheus.client.hotspot.StandardExports;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;

/**
 * The process's metrics. Those of the run loop are here; a feature registers its own. Names that do
 * not start with {@code weir_} are those that Flux's dashboards query.
 */
public final class Metrics {
  private static final List<String> RESULTS =
      List.of("success", "error", "requeue", "requeue_after");
  private static final String[] OBJECT = ObjectMetrics.LABELS.toArray(String[]::new);

  private final CollectorRegistry registry = new CollectorRegistry();
  private final Map<ApiKind<?>, Map<Key, Long>> runningSince = new ConcurrentHashMap<>();

  private final Histogram duration =
      histogram("gotk_reconcile_duration_seconds", "an object", "kind", "name", "namespace");
  private final Histogram controllerDuration =
      histogram("controller_runtime_reconcile_time_seconds", "a controller", "controller");
  private final Histogram queueDuration =
      histogram("workqueue_work_duration_seconds", "a queue", "name");
  private final Counter runs =
      counter("controller_runtime_reconcile_total", "Runs, by result.", "controller", "result");
  private final Counter requests =
      counter("rest_client_requests_total", "Requests to API servers.", "code", "method");
  private final Counter fetchFailures =
      counter("weir_fetch_failures_total", "Failed attempts to fetch a source.", OBJECT);
  private final Counter corrections =
      counter("weir_drift_corrections_total", "Objects restored after drift.", OBJECT);
  private final Counter fights =
      counter("weir_drift_fights_total", "Corrections of what something keeps changing.", OBJECT);
  private final Gauge fetched =
      gauge(
          "weir_source_last_success_timestamp_seconds", "When a source was last current.", OBJECT);
  private final Gauge depth = gauge("workqueue_depth", "Objects that wait for a worker.", "name");
  private final Gauge longest =
      gauge("workqueue_longest_running_processor_seconds", "The age of the oldest run.", "name");
  private final Gauge leader = gauge("weir_leader", "Whether this process reconciles.", "lease");

  public Metrics() {
    new StandardExports().register(registry);
    new MemoryPoolsExports().register(registry);
    new GarbageCollectorExports().register(registry);
  }

  public CollectorRegistry registry() {
    return registry;
  }

  /** Writes the series of these names, or all if there are none. */
  public void write(Writer out, Set<String> names) throws IOException {
    // The library would add a series with the time of creation to each counter and histogram.
    TextFormat.write004(
        out,
        registry.filteredMetricFamilySamples(
            name -> names.isEmpty() ? !name.endsWith("_created") : names.contains(name)));
  }

  public void countRequest(String method, int code) {
    requests.labels(code == 0 ? "<error>" : Integer.toString(code), method).inc();
  }

  public void showLeadership(String lease, BooleanSupplier leads) {
    show(leader, lease, () -> leads.getAsBoolean() ? 1 : 0);
  }

  /** Starts a controller's series at zero, so that a rate shows its first error. */
  void showController(ApiKind<?> kind, DoubleSupplier queueDepth) {
    String name = nameOf(kind);
    RESULTS.forEach(result -> runs.labels(name, result).inc(0));
    show(depth, name, queueDepth);
    show(
        longest,
        name,
        () -> {
          long now = System.nanoTime();
          return running(kind).values().stream().mapToLong(since -> now - since).max().orElse(0)
              / 1e9;
        });
  }

  void forgetController(ApiKind<?> kind) {
    String name = nameOf(kind);
    RESULTS.forEach(result -> runs.remove(name, result));
    depth.remove(name);
    longest.remove(name);
    controllerDuration.remove(name);
    queueDuration.remove(name);
    runningSince.remove(kind);
  }

  void began(ApiKind<?> kind, Key key) {
    running(kind).put(key, System.nanoTime());
  }

  void ran(ApiKind<?> kind, Key key, String result, Duration took) {
    running(kind).remove(key);
    double seconds = took.toNanos() / 1e9;
    duration.labels(kind.uniqueName(), key.name(), key.namespace()).observe(seconds);
    controllerDuration.labels(nameOf(kind)).observe(seconds);
    queueDuration.labels(nameOf(kind)).observe(seconds);
    runs.labels(nameOf(kind), result).inc();
  }

  /** Starts an object's counters at zero, since a rate misses a series' first value. */
  void succeeded(ApiKind<?> kind, Key key) {
    if (ObjectMetrics.isSource(kind)) {
      fetched.labels(labelsOf(kind, key)).setToCurrentTime();
      fetchFailures.labels(labelsOf(kind, key)).inc(0);
    } else if (ObjectMetrics.isOwner(kind)) {
      corrections.labels(labelsOf(kind, key)).inc(0);
      fights.labels(labelsOf(kind, key)).inc(0);
    }
  }

  void corrected(ApiKind<?> kind, Key key, boolean inFight) {
    corrections.labels(labelsOf(kind, key)).inc();
    fights.labels(labelsOf(kind, key)).inc(inFight ? 1 : 0);
  }

  void failed(ApiKind<?> kind, Key key, Status status) {
    if (status.isTrue("FetchFailed")) {
      fetchFailures.labels(labelsOf(kind, key)).inc();
    }
  }

  void forget(ApiKind<?> kind, Key key) {
    duration.remove(kind.uniqueName(), key.name(), key.namespace());
    fetched.remove(labelsOf(kind, key));
    List.of(fetchFailures, corrections, fights).forEach(each -> each.remove(labelsOf(kind, key)));
  }

  private Map<Key, Long> running(ApiKind<?> kind) {
    return runningSince.computeIfAbsent(kind, _ -> new ConcurrentHashMap<>());
  }

  private static String nameOf(ApiKind<?> kind) {
    return kind.uniqueName().toLowerCase(Locale.ROOT);
  }

  private static String[] labelsOf(ApiKind<?> kind, Key key) {
    return new String[] {kind.uniqueName(), key.namespace(), key.name()};
  }

  private static void show(Gauge gauge, String label, DoubleSupplier value) {
    gauge.setChild(
        new Gauge.Child() {
          @Override
          public double get() {
            return value.getAsDouble();
          }
        },
        label);
  }

  private Histogram histogram(String name, String whose, String... labels) {
    return Histogram.build(name, "The duration of the runs of " + whose + ".")
        .labelNames(labels)
        .exponentialBuckets(0.01, Math.pow(1800 / 0.01, 1.0 / 9), 10)
        .register(registry);
  }

  private Counter counter(String name, String help, String... labels) {
    return Counter.build(name, help).labelNames(labels).register(registry);
  }

  private Gauge gauge(String name, String help, String... labels) {
    return Gauge.build(name, help).labelNames(labels).register(registry);
  }
}
