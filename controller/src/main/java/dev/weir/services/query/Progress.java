package dev.weir.services.query;

import dev.weir.services.query.FluxObject.Condition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Judges how a Flux object's own work goes, apart from the Flux objects that it waits for. */
record Progress(Facts facts, Instant now) {
  /** How long a controller may take to act, before it counts as behind. */
  private static final Duration GRACE = Duration.ofMinutes(2);

  /** Longer than the timeouts that people set, and than all but the first pull of a large image. */
  private static final Duration LONGEST_RUN = Duration.ofHours(1);

  static final String NO_DEPENDENCY = "DependencyNotReady";

  Optional<Problem> of(FluxObject object) {
    if (object.gating().explainsStatus()) {
      return Optional.empty();
    }
    Condition ready = object.outcome().orElse(null);
    Optional<Instant> failedAt =
        object.outcome().filter(_ -> object.isFailed()).flatMap(Condition::since);
    // A failure from before the deletion is not what holds that up.
    if (object
        .deletedAt()
        .filter(time -> failedAt.orElse(Instant.MIN).isBefore(time))
        .isPresent()) {
      return Optional.of(pending(object, "Deleting", "it is being deleted", object.deletedAt()));
    }
    if (!object.isObserved() || (ready == null && !object.isStatic())) {
      return Optional.of(
          pending(
              object, Problem.NOT_OBSERVED, "no controller has read its spec", object.editedAt()));
    }
    if (ready == null || object.isReady()) {
      return aheadOf(object)
          .map(source ->
              pending(
                  object,
                  "NewRevision",
                  "it has not applied " + source.revision() + " of " + source.id(),
                  FluxObject.timeOf(source.artifact().path("lastUpdateTime"))));
    }
    Optional<Unhealthy> broken = culpritOf(object);
    // Flux names the workload at most, and not what is wrong with it.
    if (broken.isPresent()) {
      return Optional.of(
          new Problem(
              object.id(), State.FAILING, ready.reason(), broken.get().line(), ready.since()));
    }
    if (hasGivenUp(object)) {
      return Optional.of(problem(object, State.FAILING, ready));
    }
    return Optional.of(
        problem(
            object, isOver(LONGEST_RUN, ready.since()) ? State.BEHIND : State.PROGRESSING, ready));
  }

  /** The broken object that keeps an owner from being Ready. */
  Optional<Unhealthy> culpritOf(FluxObject owner) {
    return facts
        .worstOf(owner)
        .filter(worst -> hasGivenUp(owner) ? worst.explainsTimeout() : worst.isBroken())
        .filter(worst ->
            Stream.concat(owner.ready().stream(), owner.outcome().stream())
                .anyMatch(
                    each -> Blame.mayFallOn(owner, each.reason(), each.message(), worst.id())));
  }

  /** Its source may be about to be created, as a release's HelmChart is. */
  boolean isNew(FluxObject object) {
    return object.is("HelmRelease") && !object.isFailed() && !isOver(GRACE, object.editedAt());
  }

  /** A source that offers what it has yet to act on. */
  Optional<FluxObject> aheadOf(FluxObject object) {
    return object.sources().stream()
        .flatMap(source -> facts.find(source).stream())
        .filter(object::lags)
        .findFirst();
  }

  /** Ready is False also during an ordinary wait for a dependency or for an instance's children. */
  private boolean hasGivenUp(FluxObject object) {
    return object
        .outcome()
        .filter(_ -> object.isFailed())
        .filter(failure ->
            switch (failure.reason()) {
              case NO_DEPENDENCY -> isOver(GRACE, failure.since()) && !hasJustBeenFreed(object);
              case "ChildrenNotReady" -> isOver(GRACE, failure.since());
              default -> true;
            })
        .isPresent();
  }

  /** Flux looks at dependencies every 30 seconds, and so a dependant outlasts the repair. */
  private boolean hasJustBeenFreed(FluxObject object) {
    List<FluxObject> ready =
        object.dependencies(facts).stream()
            .flatMap(id -> facts.find(id).stream())
            .filter(FluxObject::isReady)
            .toList();
    return ready.size() == object.dependencies(facts).size()
        && object.json().at("/spec/dependsOn").findValue("readyExpr") == null
        && ready.stream().anyMatch(each -> !isOver(GRACE, each.ready().flatMap(Condition::since)));
  }

  private Problem pending(
      FluxObject object, String reason, String message, Optional<Instant> since) {
    State state = isOver(GRACE, since) ? State.BEHIND : State.PROGRESSING;
    return new Problem(object.id(), state, reason, message, since);
  }

  static Problem problem(FluxObject object, State state, Condition condition) {
    return new Problem(
        object.id(), state, condition.reason(), condition.message(), condition.since());
  }

  private boolean isOver(Duration time, Optional<Instant> since) {
    return since.filter(start -> start.plus(time).isBefore(now)).isPresent();
  }
}
