package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.engines.health.HealthRules;
import dev.weir.services.cluster.Target;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Waits until the CRDs, namespaces and classes that were just written can be used. */
public final class Definitions {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);
  private static final Duration DISCOVERY_POLL = Duration.ofMillis(50);

  private Definitions() {}

  public static void await(Target target, List<Change> changes) {
    List<Change> written = changes.stream().filter(Change::wasWritten).toList();
    Instant deadline = Instant.now().plus(TIMEOUT);
    List<Readiness.Subject> subjects =
        written.stream()
            .map(change -> Readiness.Subject.of(change, MissingNode::getInstance))
            .toList();
    HealthReport report =
        Readiness.once(target, HealthRules.BUILT_IN::assess, subjects)
            .await(deadline, HealthReport::hasFailed);
    if (!report.isHealthy()) {
      throw new WeirException(report.explain(report.hasFailed()));
    }
    written.stream()
        .filter(change -> change.ref().id().isCrd())
        .flatMap(change -> change.live().stream())
        .forEach(crd -> awaitDiscovery(target, crd.path("spec"), deadline));
  }

  /** Discovery lags a moment behind a CRD's Established, and has no watch. */
  private static void awaitDiscovery(Target target, JsonNode spec, Instant deadline) {
    for (JsonNode version : spec.path("versions")) {
      String apiVersion = spec.path("group").asText() + "/" + version.path("name").asText();
      while (version.path("served").asBoolean()
          && Instant.now().isBefore(deadline)
          && target
              .kube()
              .discovery()
              .find(apiVersion, spec.at("/names/kind").asText())
              .isEmpty()) {
        target.run().pause(DISCOVERY_POLL);
      }
    }
  }
}
