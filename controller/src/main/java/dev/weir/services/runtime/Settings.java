package dev.weir.services.runtime;

import dev.weir.values.manifest.LabelSelector;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The flags that all controllers share.
 *
 * @param watchNamespace the only namespace to serve; empty for all
 * @param shard picks, by their labels, the objects that this process reconciles
 * @param watchedConfigs picks the ConfigMaps and Secrets whose change starts a run
 * @param concurrent runs at once for each kind, not counting those that wait
 * @param settleTime how long new pods must stay up before they count as healthy
 * @param auditInterval the longest that an object is trusted to be right on the word of its watch
 */
public record Settings(
    String watchNamespace,
    LabelSelector shard,
    Predicate<Map<String, String>> watchedConfigs,
    int concurrent,
    int jitterPercent,
    Duration minRetryDelay,
    Duration maxRetryDelay,
    Duration requeueDependency,
    Duration settleTime,
    Duration auditInterval,
    boolean noCrossNamespaceRefs,
    Set<Gate> gates) {

  public boolean isOn(Gate gate) {
    return gates.contains(gate);
  }

  /** The one place that decides whether an object may refer to one in another namespace. */
  public boolean mayRefer(String fromNamespace, String toNamespace) {
    return !noCrossNamespaceRefs || fromNamespace.equals(toNamespace);
  }
}
