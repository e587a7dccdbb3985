package dev.weir.services.query;

import dev.weir.engines.plan.PauseMarks;
import dev.weir.engines.plan.SyncPause;
import dev.weir.services.deploy.LeftAlone;
import dev.weir.services.query.FluxObject.Condition;
import dev.weir.services.runtime.Status;
import dev.weir.values.manifest.ObjectId;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Judges Flux objects: what is wrong with each, and which other object it only waits for. An
 * instance remembers its verdicts, so it serves one moment and one thread.
 */
final class Triage {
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
  private final Progress progress;
  private final Instant now;
  private final Map<ObjectId, Verdict> verdicts = new HashMap<>();
  private final SequencedSet<ObjectId> visiting = new LinkedHashSet<>();

  Triage(Facts facts, Instant now) {
    this.facts = facts;
    this.now = now;
    this.progress = new Progress(facts, now);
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
    problems.addAll(pausesOf(object));
    if (object.isSuspended()) {
      problems.add(suspension(object));
    } else if (isPaused(object)) {
      // A pause hides no failure, but the object is not behind, and waits for nothing.
      object
          .outcome()
          .filter(_ -> object.isFailed())
          .map(ready -> Progress.problem(object, State.FAILING, ready))
          .ifPresent(problems::add);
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
        progress.of(object).ifPresent(problems::add);
      }
      problems.addAll(object.gating().problems(waited.isPresent()));
      flagged(object, Status.SUSPECT, State.FAILING)
          .filter(_ -> object.is("DeployPolicy"))
          .ifPresent(problems::add);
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
      // A change that waits is worth its row beside a fault, but must not hide a blocker.
      boolean keepsChange = waited.isEmpty();
      problems.removeIf(
          problem -> !problem.state().needsPerson() && !(keepsChange && problem.isHeldChange()));
    }
    problems.sort(Comparator.comparing(Problem::state));
    return new Verdict(problems, waited.map(Candidate::blocker), waited.map(Candidate::root));
  }

  private boolean isPaused(FluxObject object) {
    return !object.pauses().isEmpty() && object.pauses().own(now).isPresent();
  }

  /** Its own, and those of its objects. A Flux object among these tells of its pause itself. */
  private List<Problem> pausesOf(FluxObject object) {
    PauseMarks marks = object.pauses();
    if (marks.isEmpty() && object.condition(Status.PAUSED).isEmpty()) {
      return List.of();
    }
    List<SyncPause> known =
        Stream.concat(marks.own(now).stream(), marks.copies(now).stream()).toList();
    List<Problem> problems = new ArrayList<>();
    known.stream()
        .filter(pause ->
            pause.object().equals(object.id())
                || pause.object().isBuiltIn()
                || facts.find(pause.object()).filter(this::isPaused).isEmpty())
        .forEach(pause -> problems.add(Problem.of(pause)));
    // Only the controller knows of a pause that the owner has no copy of, and of what waits.
    object
        .condition(Status.PAUSED)
        .ifPresent(flag ->
            flag.message()
                .lines()
                .filter(line ->
                    Stream.concat(Stream.of(object.id()), known.stream().map(SyncPause::object))
                        .noneMatch(id -> line.startsWith(id + " ")))
                .forEach(line ->
                    problems.add(
                        new Problem(
                            object.id(), State.PAUSED, flag.reason(), line, Optional.empty()))));
    return List.copyOf(problems);
  }

  /** Whether mending what it waits for would not mend it. */
  private boolean hasOwnFailure(FluxObject object, Candidate waited) {
    if (object.gating().isBehindAnother()) {
      return object.isFailed();
    }
    return waited.blocker().relation() == Relation.CHILD
        && (progress.culpritOf(object).isPresent()
            || (!waited.root().state().needsPerson() && object.isFailed()));
  }

  /** What its Ready condition says that it may be waiting for. */
  private Stream<Blocker> blockersOf(FluxObject object) {
    if (object.deletedAt().isPresent() || rejectsArtifact(object)) {
      return Stream.empty();
    }
    if (object.gating().isBehindAnother()) {
      String held = object.condition(Status.CHANGE_HELD).map(Condition::message).orElse("");
      return Stream.of(
              object.dependencies(facts).stream()
                  .map(other -> new Blocker(Relation.DEPENDENCY, other)),
              object.awaited().stream()
                  .filter(child -> Blame.mentions(held, child))
                  .map(child -> new Blocker(Relation.CHILD, child)),
              object.sources().stream().map(source -> new Blocker(Relation.SOURCE, source)))
          .flatMap(blockers -> blockers);
    }
    String reason = object.ready().map(Condition::reason).orElse("");
    if (object.isReady() || NO_SOURCE.contains(reason)) {
      return object.sources().stream().map(source -> new Blocker(Relation.SOURCE, source));
    }
    if (reason.equals(Progress.NO_DEPENDENCY)) {
      return object.dependencies(facts).stream()
          .map(other -> new Blocker(Relation.DEPENDENCY, other));
    }
    if (object.isRemote()) {
      return Stream.empty();
    }
    // A release has one reason for all failures, so only its message tells what it waited for.
    String message = object.outcome().map(Condition::message).orElse("");
    return object.awaited().stream()
        .filter(child -> !child.isBuiltIn() && !child.equals(object.id()))
        .filter(child -> Blame.isHealthReason(reason) || Blame.mentions(message, child))
        .map(child -> new Blocker(Relation.CHILD, child));
  }

  /** A path that the artifact lacks has the same reason as a source that has no artifact. */
  private boolean rejectsArtifact(FluxObject object) {
    return object
            .ready()
            .filter(ready ->
                ready.reason().equals("ArtifactFailed") && !ready.message().startsWith("Source"))
            .isPresent()
        && object.sources().stream()
            .flatMap(source -> facts.find(source).stream())
            .anyMatch(source -> source.artifact().isObject());
  }

  /** The problem that a blocker leads to, if it does block. */
  private Optional<Candidate> follow(FluxObject waiter, Blocker blocker) {
    Optional<Problem> root;
    if (facts.find(blocker.object()).filter(other -> isMet(waiter, blocker, other)).isPresent()) {
      root = Optional.empty();
    } else if (visiting.contains(blocker.object())) {
      root = Optional.of(cycleThrough(blocker.object()));
    } else if (facts.lacks(blocker.object())) {
      // An owner's own message says more of a child that is missing, and its sources come first.
      root =
          Optional.of(Problem.missing(blocker.object()))
              .filter(_ -> blocker.relation() != Relation.CHILD && !progress.isNew(waiter));
    } else if (blocker.relation() == Relation.DEPENDENCY
        && facts.find(blocker.object()).isEmpty()) {
      root = facts.troubleOf(blocker.object()).map(Unhealthy::asOwnProblem);
    } else {
      root =
          facts
              .find(blocker.object())
              .filter(_ -> visiting.size() < LONGEST_CHAIN)
              .flatMap(other -> rootOf(waiter, other));
    }
    return root.map(problem -> new Candidate(blocker, problem));
  }

  /** A source that is Ready may still be suspended, or made from one that fails. */
  private boolean isMet(FluxObject waiter, Blocker blocker, FluxObject other) {
    return switch (blocker.relation()) {
      case CHILD ->
          other.isReady() && !(waiter.gating().isBehindAnother() && other.gating().waits());
      case DEPENDENCY ->
          !other.gating().waits()
              && other.isReady()
              && other.isObserved()
              && !isPaused(other)
              && progress.aheadOf(other).isEmpty();
      case SOURCE -> false;
    };
  }

  private Optional<Problem> rootOf(FluxObject waiter, FluxObject other) {
    Verdict verdict = of(other);
    return verdict.problems().stream()
        .filter(problem -> !other.isReady() || problem.isHeldChange() || stopsWork(other, problem))
        .findFirst()
        .or(verdict::root)
        // What is Ready does not wait for a source that is only fetching.
        .filter(root ->
            root.state().needsPerson()
                || !waiter.isReady()
                || (root.isHeldChange() && waiter.gating().isBehindAnother()));
  }

  private static boolean stopsWork(FluxObject object, Problem problem) {
    State state = problem.state();
    return problem.pause().stream().allMatch(pause -> pause.object().equals(object.id()))
        && state != State.HELD
        && state != State.DEGRADED
        && state != State.OVERRIDDEN;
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
        progress
                .aheadOf(object)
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
        .map(flag -> Progress.problem(object, state, flag));
  }
}
