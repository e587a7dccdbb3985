package dev.weir.services.deploy;

import dev.weir.engines.health.Health;
import dev.weir.services.deploy.CauseSearch.Finding;
import dev.weir.values.fault.Headline;
import dev.weir.values.manifest.ObjectId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The objects that are not healthy, and why, as far as that has been looked up. */
public final class HealthReport {
  private final Map<ObjectId, Health> unhealthy;
  private final Map<ObjectId, Finding> findings;

  HealthReport(Map<ObjectId, Health> unhealthy, Map<ObjectId, Finding> findings) {
    this.unhealthy = unhealthy;
    this.findings = findings;
  }

  Map<ObjectId, Health> unhealthy() {
    return unhealthy;
  }

  public boolean isHealthy() {
    return unhealthy.isEmpty();
  }

  public boolean hasFailed() {
    return unhealthy.values().stream().anyMatch(Health::isFailed);
  }

  /** Whether all that is missing is that health lasts. */
  public boolean isSettling() {
    return !isHealthy()
        && unhealthy.values().stream()
            .allMatch(health -> health.status() == Health.Status.SETTLING);
  }

  /** Each cause that was found, as {@code Deployment/shop/web: container web cannot ...}. */
  public List<String> causes() {
    return causesOf(_ -> true).toList();
  }

  /** The causes, and then Flux's wording. */
  public String explain(boolean failedEarly) {
    Predicate<Health> counts = health -> !failedEarly || health.isFailed();
    String objects =
        entries(counts)
            .map(entry -> entry.getKey() + " status: '" + stateOf(entry, "'"))
            .collect(
                Collectors.joining(
                    ", ",
                    failedEarly
                        ? "failed early due to stalled resources: ["
                        : "timeout waiting for: [",
                    "]"));
    return Stream.concat(causesOf(counts), Stream.of(objects)).collect(Collectors.joining("; "));
  }

  /** The causes, and then each object's state, for an owner that has no timeout. */
  public String describe() {
    String objects =
        entries(_ -> true)
            .map(entry -> entry.getKey() + " is " + stateOf(entry, ""))
            .collect(Collectors.joining(", "));
    return Stream.concat(causes().stream(), Stream.of(objects)).collect(Collectors.joining("; "));
  }

  private Stream<Map.Entry<ObjectId, Health>> entries(Predicate<Health> counts) {
    return unhealthy.entrySet().stream().filter(entry -> counts.test(entry.getValue()));
  }

  /** A cause that several objects share is told once. */
  private Stream<String> causesOf(Predicate<Health> counts) {
    Map<String, StringJoiner> objectsByCause = new LinkedHashMap<>();
    entries(counts)
        .forEach(entry -> {
          if (findings.get(entry.getKey()) instanceof Finding.Cause(String cause)
              && !cause.equals(entry.getValue().message())) {
            objectsByCause
                .computeIfAbsent(cause, _ -> new StringJoiner(", "))
                .add(entry.getKey().toString());
          }
        });
    return objectsByCause.entrySet().stream().map(each -> each.getValue() + ": " + each.getKey());
  }

  /** Beside a cause, the count of replicas is left out: it changes with each restart of a pod. */
  private String stateOf(Map.Entry<ObjectId, Health> entry, String quote) {
    Health health = entry.getValue();
    String status = health.status() + quote;
    String message = Headline.of(health.message());
    return switch (findings.get(entry.getKey())) {
      case Finding.Cause(String cause)
          when entry.getKey().isBuiltIn() && !health.isFailed() && !cause.equals(message) ->
          status;
      case Finding.MissingRight(String right) ->
          "%s (%s; to see why, let the service account %s)".formatted(status, message, right);
      case null, default -> "%s (%s)".formatted(status, message);
    };
  }
}
