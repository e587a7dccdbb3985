package dev.weir.services.memory;

import io.prometheus.client.Collector;
import io.prometheus.client.GaugeMetricFamily;
import java.util.List;

/** Shows how full the budget is, and whether that makes runs wait. */
public final class MemoryMetrics extends Collector {
  private final MemoryBudget budget;

  public MemoryMetrics(MemoryBudget budget) {
    this.budget = budget;
  }

  @Override
  public List<MetricFamilySamples> collect() {
    return List.of(
        new GaugeMetricFamily(
            "weir_memory_admitted_bytes",
            "Memory that builds, renders and runs hold, by estimate.",
            (double) budget.bytesInUse()),
        new GaugeMetricFamily(
            "weir_memory_waiting_runs", "Runs that wait for memory.", budget.waiting()));
  }
}
