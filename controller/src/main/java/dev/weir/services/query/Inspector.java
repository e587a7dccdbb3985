package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.engines.diagnosis.Diagnosis;
import dev.weir.engines.diagnosis.Patience;
import dev.weir.engines.health.HealthRules;
import dev.weir.services.diagnosis.Diagnoser;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.Optional;

/** Takes a close look at an applied object: its health now, and the cause below it. */
record Inspector(KubeClient kube, ObjectCache cache, Instant now) {

  Optional<Unhealthy> inspect(ObjectId id, HealthRules rules) {
    if (cache.lacks(id)) {
      return Optional.of(Unhealthy.missing(id));
    }
    return cache
        .get(id)
        .flatMap(live -> Unhealthy.of(live, rules, now).map(found -> explain(found, live)));
  }

  /**
   * Most pods fail a probe while they start. That says what a rollout waits for, and is no alarm.
   */
  Unhealthy explain(Unhealthy found, JsonNode live) {
    Optional<Diagnosis> fault =
        found.isBroken() ? Optional.empty() : lookUp(live, Patience.WHILE_STARTING);
    return fault.isPresent()
        ? found.with(fault).asBroken()
        : found.with(lookUp(live, Patience.NONE));
  }

  Optional<Diagnosis> lookUp(JsonNode live, Patience patience) {
    Diagnoser.Lookup lookup = new Diagnoser(kube).lookUp(live, patience);
    lookup.missingRight().ifPresent(cache::noteForbidden);
    if (lookup.wasCut()) {
      cache.note("The API server failed to answer about some pods, so a cause may be hidden.");
    }
    return lookup.diagnosis();
  }
}
