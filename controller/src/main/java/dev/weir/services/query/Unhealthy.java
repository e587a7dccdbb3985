package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.diagnosis.Diagnosis;
import dev.weir.engines.health.Health;
import dev.weir.engines.health.HealthRules;
import dev.weir.engines.health.HelmHealth;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;

/**
 * An applied object that is not healthy.
 *
 * @param since when its conditions last said that it went wrong
 * @param isBroken whether it needs a person, unlike a rollout that takes its time
 */
record Unhealthy(
    ObjectId id,
    Health health,
    Optional<Diagnosis> diagnosis,
    Optional<Instant> since,
    boolean isBroken) {
  /** How long an object may call itself unavailable, for no cause that we can find. */
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private static final Set<String> SUMMARIES = Set.of("Available", "Ready");

  static final Comparator<Unhealthy> WORST_FIRST =
      Comparator.comparing((Unhealthy each) -> !each.isBroken)
          .thenComparing(each -> each.diagnosis.isEmpty())
          .thenComparing(each -> each.id.toString());

  /** By the object alone. */
  static Optional<Unhealthy> of(JsonNode live, HealthRules rules, Instant now) {
    boolean isHookPod =
        ObjectId.of(live).is("", "Pod") && live.at("/metadata/annotations").has("helm.sh/hook");
    Health health = isHookPod ? HelmHealth.ofHook(live) : rules.assess(live, now);
    if (health.isCurrent()) {
      return Optional.empty();
    }
    Optional<Instant> since =
        live.at("/status/conditions")
            .valueStream()
            .filter(each -> SUMMARIES.contains(each.path("type").asText()))
            .filter(each -> each.path("status").asText().equals("False"))
            .findFirst()
            .flatMap(each -> FluxObject.timeOf(each.path("lastTransitionTime")))
            .or(() -> FluxObject.timeOf(live.at("/metadata/deletionTimestamp")))
            .or(() -> unreadSince(live));
    boolean hasLasted = since.filter(start -> start.plus(PATIENCE).isBefore(now)).isPresent();
    return Optional.of(
        new Unhealthy(
            ObjectId.of(live), health, Optional.empty(), since, health.isFailed() || hasLasted));
  }

  /** Its status is still its CRD's default, as when its controller does not run. */
  private static Optional<Instant> unreadSince(JsonNode live) {
    return FluxObject.timeOf(live.at("/metadata/creationTimestamp"))
        .filter(_ -> live.at("/status/observedGeneration").asLong() < 0);
  }

  static Unhealthy missing(ObjectId id) {
    Health health = new Health(Health.Status.NOT_FOUND, "it does not exist", null);
    return new Unhealthy(id, health, Optional.empty(), Optional.empty(), true);
  }

  /** For an object that the rules find healthy, such as a Service with no pod. */
  static Unhealthy because(ObjectId id, Diagnosis diagnosis) {
    Health health = new Health(Health.Status.FAILED, diagnosis.message(), null);
    return new Unhealthy(id, health, Optional.of(diagnosis), Optional.empty(), true);
  }

  Unhealthy with(Optional<Diagnosis> found) {
    return new Unhealthy(id, health, found, since, isBroken);
  }

  Unhealthy asBroken() {
    return new Unhealthy(id, health, diagnosis, since, true);
  }

  /** Whether it explains an owner that has given up waiting, however young its trouble is. */
  boolean explainsTimeout() {
    return isBroken || diagnosis.isPresent();
  }

  String cause() {
    return diagnosis.map(Diagnosis::message).orElse(health.message());
  }

  String line() {
    return id + ": " + cause();
  }

  Problem asOwnProblem() {
    return new Problem(
        id,
        isBroken ? State.FAILING : State.PROGRESSING,
        health.status() == Health.Status.NOT_FOUND ? Problem.GONE : Problem.UNHEALTHY,
        cause(),
        since);
  }

  Problem asProblemOf(ObjectId owner) {
    return new Problem(
        owner, isBroken ? State.DEGRADED : State.PROGRESSING, Problem.UNHEALTHY, line(), since);
  }
}
