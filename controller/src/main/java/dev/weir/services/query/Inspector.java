package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeClient;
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
        .flatMap(live ->
            Unhealthy.of(live, rules, now).map(found -> found.with(lookUp(live).diagnosis())));
  }

  Diagnoser.Lookup lookUp(JsonNode live) {
    Diagnoser.Lookup lookup = new Diagnoser(kube).lookUp(live);
    lookup.missingRight().ifPresent(cache::noteForbidden);
    return lookup;
  }
}
