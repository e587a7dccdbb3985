package dev.weir.services.query;

import dev.weir.services.deploy.LeftAlone;
import dev.weir.services.query.FluxObject.Condition;
import dev.weir.services.runtime.Status;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Judges Flux objects: what is wrong with each, and which other object it only waits for. An
 * instance remembers its verdicts, so it serves one moment and one thread.
 */
final class Triage {
  /** How long a controller may take to act, before it counts as behind. */
  static final Duration GRACE = Duration.ofMinutes(2);

  /** Longer than the timeouts that people set, and than all but the first pull of a large image. */
  private static final Duration LONGEST_RUN = Duration.ofHours(1);

  private static final int LONGEST_CHAIN = 200;

  /** The reasons that Flux and Weir give when a source has nothing to offer. */
  private static final Set<String> NO_SOURCE =
      Set.of(
          "ArtifactFailed",
          "NoSourceArtifact",
          "SourceFetchFailed",
          "SourceNotReady",
          "SourceUnavailable",
          "StackNotReady");

  private static final String NO_DEPENDENCY = "DependencyNotReady";

  /** The reasons of an owner that has applied its objects, and waits for their health. */
  private static final Set<String> NO_HEALTH =
      Set.of("HealthCheckFailed", "Progressing", "ChildrenNotReady");

  /** How Helm 3, and so Flux before 2.8, ends a wait or a hook without naming the object. */
  private static final Pattern HELM_GAVE_UP =
      Pattern.compile(
          "with chart \\S+: (?:client rate limiter [^:]*: )?context deadline exceeded"
              + "|timed out waiting for the condition|\\bjob (?:\\S+ )?failed");

  enum Relation {
    SOURCE,
    DEPENDENCY,
    CHILD
  }

  /** The object that another waits for. */
  record Blocker(Relation relation, ObjectId object) {}

  /**
   * How one object stands.
   *
   * @param problems its own, the most urgent first
   * @param root the problem at the end of the chain of blockers, if it has a blocker
   */
  record Verdict(List<Problem> problems, Optional<Blocker> blocker, Optional<Problem> root) {
    State state() {
      if (problems.isEmpty()) {
        return blocker.isPresent() ? State.WAITING : State.READY;
      }
      return problems.getFirst().state();
    }
  }

  private record Candidate(Blocker blocker, Problem root) {}

  private final Facts facts;
  private final Instant now;
  private final Map<ObjectId, Verdict> verdicts = new HashMap<>();
  private final SequencedSet<ObjectId> visiting = new LinkedHashSet<>();

  Triage(Facts facts, Instant now) {
    this.facts = facts;
    this.now = now;
  }

  Verdict of(FluxObject object) {
    Verdict verdict = verdicts.get(object.id());
    if (verdict == null) {
      visiting.add(object.id());
      verdict = judge(object);
      visiting.remove(object.id());
      verdicts.put(object.id(), verdict);
    }
    return verdict;
  }

  private Verdict judge(FluxObject object) {
    List<Problem> problems = new ArrayList<>();
    Optional<Candidate> waited = Optional.empty();
    if (object.isSuspended()) {
      problems.add(suspension(object));
    } else {
      List<Blocker> blockers = blockersOf(object).toList();
      facts.readAhead(blockers.stream().map(Blocker::object).toList());
      waited =
          blockers.stream()
              .flatMap(blocker -> follow(object, blocker).stream())
              .min(Comparator.comparing(candidate -> candidate.root().state()));
      if (waited.isPresent() && waited.get().root().object().equals(object.id())) {
        problems.add(waited.get().root());
        waited = Optional.empty();
      } else if (waited.isEmpty() || hasOwnFailure(object, waited.get())) {
        progressOf(object).ifPresent(problems::add);
      }
      flagged(object, Status.PRUNE_HELD, State.HELD).ifPresent(problems::add);
      flagged(object, LeftAlone.OVERRIDDEN, State.OVERRIDDEN).ifPresent(problems::add);
      flagged(object, "Drifted", State.OVERRIDDEN).ifPresent(problems::add);
      flagged(object, Problem.CONFLICT, State.OVERRIDDEN).ifPresent(problems::add);
    }
    if (problems.stream().noneMatch(problem -> problem.state() == State.FAILING)) {
      facts
          .worstOf(object)
          .map(worst -> worst.asProblemOf(object.id()))
          .filter(problem -> problem.state().needsPerson() || problems.isEmpty())
          .ifPresent(problems::add);
    }
    if (waited.isPresent() || problems.stream().anyMatch(each -> each.state().needsPerson())) {
      problems.removeIf(problem -> !problem.state().needsPerson());
    }
    problems.sort(Comparator.comparing(Problem::state));
    return new Verdict(problems, waited.map(Candidate::blocker), waited.map(Candidate::root));
  }

  /** Whether mending what it waits for would not mend it. */
  private boolean hasOwnFailure(FluxObject object, Candidate waited) {
    return waited.blocker().relation() == Relation.CHILD
        && (culpritOf(object).isPresent()
            || (!waited.root().state().needsPerson() && object.isFailed()));
  }

  /** The broken object that keeps an owner from being Ready. */
  private Optional<Unhealthy> culpritOf(FluxObject owner) {
    return facts.worstOf(owner)
        .filter(worst -> hasGivenUp(owner) ? worst.explainsTimeout() : worst.isBroken())
        .filter(worst -> Stream.concat(owner.ready().stream(), owner.outcome().stream())
            .anyMatch(each -> blames(owner, each.reason(), each.message(), worst.id())));
  }

  /** What its Ready condition says that it may be waiting for. */
  private Stream<Blocker> blockersOf(FluxObject object) {
    if (object.deletedAt().isPresent() || rejectsArtifact(object)) {
      return Stream.empty();
    }
    String reason = object.ready().map(Condition::reason).orElse("");
    if (object.isReady() || NO_SOURCE.contains(reason)) {
      return object.sources().stream().map(source -> new Blocker(Relation.SOURCE, source));
    }
    if (reason.equals(NO_DEPENDENCY)) {
      return object.dependencies().stream().map(other -> new Blocker(Relation.DEPENDENCY, other));
    }
    if (object.isRemote()) {
      return Stream.empty();
    }
    // A release has one reason for all failures, so only its message tells what it waited for.
    String message = object.outcome().map(Condition::message).orElse("");
    return object.awaited().stream()
        .filter(child -> !child.isBuiltIn() && !child.equals(object.id()))
        .filter(child -> NO_HEALTH.contains(reason) || mentions(message, child))
        .map(child -> new Blocker(Relation.CHILD, child));
  }

  /** A path that the artifact lacks has the same reason as a source that has no artifact. */
  private boolean rejectsArtifact(FluxObject object) {
    return object.ready()
            .filter(ready -> ready.reason().equals("ArtifactFailed") && !ready.message().startsWith("Source"))
            .isPresent()
        && object.sources().stream()
            .flatMap(source -> facts.find(source).stream())
            .anyMatch(source -> source.artifact().isObject());
  }

  /** Whether a message names an object, and not only one whose name starts like it. */
  static boolean mentions(String message, ObjectId object) {
    String name = object.toString();
    return message.contains(name)
        && Pattern.compile("(?<!\\w)" + Pattern.quote(name) + "(?![\\w/-]|\\.\\w)")
            .matcher(message)
            .find();
  }

  /** Whether an owner's wait, or its failure, may be for the health of one of its objects. */
  static boolean blames(FluxObject owner, String reason, String message, ObjectId object) {
    if (mentions(message, object)) {
      return true;
    }
    return NO_HEALTH.contains(reason)
        ? !owner.is("Kustomization") || owner.awaited().contains(object)
        : owner.is("HelmRelease") && HELM_GAVE_UP.matcher(message).find();
  }

  /** Whether all that is wrong with an owner is the health of what it has applied. */
  static boolean isAboutHealth(Problem problem) {
    return NO_HEALTH.contains(problem.reason()) || problem.reason().equals(Problem.UNHEALTHY);
  }

  /** The problem that a blocker leads to, if it does block. */
  private Optional<Candidate> follow(FluxObject waiter, Blocker blocker) {
    Optional<Problem> root;
    if (facts.find(blocker.object()).filter(other -> isMet(blocker, other)).isPresent()) {
      root = Optional.empty();
    } else if (visiting.contains(blocker.object())) {
      root = Optional.of(cycleThrough(blocker.object()));
    } else if (facts.lacks(blocker.object())) {
      // An owner's own message says more of a child that is missing, and its sources come first.
      root =
          Optional.of(Problem.missing(blocker.object()))
              .filter(_ -> blocker.relation() != Relation.CHILD && !isNew(waiter));
    } else {
      root =
          facts
              .find(blocker.object())
              .filter(_ -> visiting.size() < LONGEST_CHAIN)
              .flatMap(other -> rootOf(waiter, other));
    }
    return root.map(problem -> new Candidate(blocker, problem));
  }

  /** Its source may be about to be created, as a release's HelmChart is. */
  private boolean isNew(FluxObject object) {
    return object.is("HelmRelease") && !object.isFailed() && !isOver(GRACE, object.editedAt());
  }

  /** A source that is Ready may still be suspended, or made from one that fails. */
  private boolean isMet(Blocker blocker, FluxObject other) {
    return switch (blocker.relation()) {
      case CHILD -> other.isReady();
      case DEPENDENCY -> other.isReady() && other.isObserved() && aheadOf(other).isEmpty();
      case SOURCE -> false;
    };
  }

  private Optional<Problem> rootOf(FluxObject waiter, FluxObject other) {
    Verdict verdict = of(other);
    return verdict.problems().stream()
        .filter(problem -> !other.isReady() || stopsWork(problem.state()))
        .findFirst()
        .or(verdict::root)
        // What is Ready does not wait for a source that is only fetching.
        .filter(root -> root.state().needsPerson() || !waiter.isReady());
  }

  private static boolean stopsWork(State state) {
    return state != State.HELD && state != State.DEGRADED && state != State.OVERRIDDEN;
  }

  private Optional<FluxObject> aheadOf(FluxObject object) {
    return object.sources().stream()
        .flatMap(source -> facts.find(source).stream())
        .filter(object::lags)
        .findFirst();
  }

  private Problem cycleThrough(ObjectId start) {
    String members =
        visiting.stream()
            .dropWhile(member -> !member.equals(start))
            .map(ObjectId::toString)
            .collect(Collectors.joining(" -> "));
    return new Problem(
        start,
        State.FAILING,
        Problem.CYCLE,
        "these wait for each other: " + members + " -> " + start,
        facts.find(start).flatMap(FluxObject::ready).flatMap(Condition::since));
  }

  private Problem suspension(FluxObject object) {
    String message =
        aheadOf(object)
                .map(source -> "it has not applied " + source.revision())
                .orElse("it follows no change")
            + object
                .outcome()
                .filter(_ -> object.isFailed())
                .map(ready -> ", and last failed: " + ready.message())
                .orElse("");
    return new Problem(object.id(), State.SUSPENDED, "Suspended", message, object.editedAt());
  }

  private static Optional<Problem> flagged(FluxObject object, String type, State state) {
    return object
        .condition(type)
        .filter(Condition::isTrue)
        .map(flag -> problem(object, state, flag));
  }

  /** How its own work goes. */
  private Optional<Problem> progressOf(FluxObject object) {
    Condition ready = object.outcome().orElse(null);
    Optional<Instant> failedAt = object.outcome().filter(_ -> object.isFailed()).flatMap(Condition::since);
    // A failure from before the deletion is not what holds that up.
    if (object.deletedAt().filter(time -> failedAt.orElse(Instant.MIN).isBefore(time)).isPresent()) {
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

  /** Ready is False also during an ordinary wait for a dependency or for an instance's children. */
  private boolean hasGivenUp(FluxObject object) {
    return object.outcome()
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
    List<FluxObject> ready = object.dependencies().stream()
        .flatMap(id -> facts.find(id).stream()).filter(FluxObject::isReady).toList();
    return ready.size() == object.dependencies().size()
        && object.json().at("/spec/dependsOn").findValue("readyExpr") == null
        && ready.stream().anyMatch(each -> !isOver(GRACE, each.ready().flatMap(Condition::since)));
  }

  private Problem pending(
      FluxObject object, String reason, String message, Optional<Instant> since) {
    State state = isOver(GRACE, since) ? State.BEHIND : State.PROGRESSING;
    return new Problem(object.id(), state, reason, message, since);
  }

  private static Problem problem(FluxObject object, State state, Condition condition) {
    return new Problem(
        object.id(), state, condition.reason(), condition.message(), condition.since());
  }

  private boolean isOver(Duration time, Optional<Instant> since) {
    return since.filter(start -> start.plus(time).isBefore(now)).isPresent();
  }
}
