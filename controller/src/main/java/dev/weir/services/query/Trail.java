package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.diagnosis.Diagnosis;
import dev.weir.engines.diagnosis.Patience;
import dev.weir.engines.health.HealthRules;
import dev.weir.engines.plan.PauseMarks;
import dev.weir.services.query.Explanation.Link;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The way from any object to its root cause: up to the owner that applies it, along sources,
 * dependencies and children, and down from a workload to its pod.
 */
final class Trail {
  private static final String APPLIES = "applies";
  private static final String OWNS = "owns";
  private static final int DEEPEST = 10;

  private final LiveFacts facts;
  private final Inspector inspector;
  private final Triage triage;
  private final Traffic traffic;
  private final List<Link> chain = new ArrayList<>();
  private final List<Problem> others = new ArrayList<>();
  private Optional<Problem> cause = Optional.empty();
  private Optional<Diagnosis> diagnosis = Optional.empty();
  private Optional<FluxObject> lastOwner = Optional.empty();

  Trail(LiveFacts facts, Inspector inspector, Kinds kinds) {
    this.facts = facts;
    this.inspector = inspector;
    this.triage = new Triage(facts, inspector.now());
    this.traffic = new Traffic(facts, inspector, kinds);
  }

  List<Link> chain() {
    return chain;
  }

  Optional<Problem> cause() {
    return cause;
  }

  Optional<Diagnosis> diagnosis() {
    return diagnosis;
  }

  /** The Flux object nearest to the cause. */
  Optional<FluxObject> lastOwner() {
    return lastOwner;
  }

  List<Problem> others() {
    List<ObjectId> explained = diagnosis.map(Diagnosis::path).orElse(List.of());
    return others.stream()
        .filter(other -> !cause.equals(Optional.of(other)) && !explained.contains(other.object()))
        .distinct()
        .toList();
  }

  void startAt(JsonNode subject) {
    List<JsonNode> line = ancestry(subject);
    ObjectId applied = ObjectId.of(line.getFirst());
    Optional<FluxObject> owner =
        facts.ownerOf(line.getFirst()).filter(found -> !found.id().equals(applied));
    owner.ifPresent(found -> add("", found));
    lastOwner = owner;
    String relation = APPLIES;
    for (JsonNode ancestor : line.subList(0, line.size() - 1)) {
      add(relation, ObjectId.of(ancestor), Optional.empty());
      relation = OWNS;
    }
    if (FluxObject.isOne(subject)) {
      follow(relation, FluxObject.of(subject));
    } else {
      inspect(relation, subject, owner.map(facts::rulesOf).orElse(HealthRules.BUILT_IN));
    }
    owner
        .filter(found -> holdsUp(found, applied))
        .ifPresent(found -> addOwnersTrouble(found, line.size()));
    if (!FluxObject.isOne(subject)) {
      PauseMarks.of(line.getFirst())
          .own(inspector.now())
          .or(() -> owner.flatMap(found -> found.pauses().copyFor(applied, inspector.now())))
          .ifPresent(pause -> addPause(Problem.of(pause)));
    }
  }

  /** The pause of the object that was asked for comes after a fault, and before all else. */
  private void addPause(Problem pause) {
    if (cause.filter(found -> found.state().compareTo(pause.state()) < 0).isPresent()) {
      others.add(pause);
      return;
    }
    cause.filter(found -> found.state().needsPerson()).ifPresent(others::add);
    cause = Optional.of(pause);
    diagnosis = Optional.empty();
    chain.replaceAll(link ->
        link.object().equals(pause.object())
            ? new Link(link.relation(), link.object(), Optional.of(pause.state()))
            : link);
  }

  /** Starts at the owner that should have applied an object, which does not exist. */
  void startAtOwnerOf(ObjectId absent, FluxObject owner) {
    add("", absent, Optional.of(State.WAITING));
    follow("is to be applied by", owner);
  }

  /** An object whose owner is stuck may be healthy, and is not what Git says. */
  private void addOwnersTrouble(FluxObject owner, int subjectAt) {
    if (cause.filter(found -> found.state().needsPerson()).isPresent()) {
      Triage.Verdict verdict = triage.of(owner);
      others.addAll(verdict.problems());
      verdict.root().ifPresent(others::add);
      return;
    }
    chain.subList(subjectAt + 1, chain.size()).clear();
    chain.removeFirst();
    chain.set(0, new Link("", chain.getFirst().object(), chain.getFirst().state()));
    diagnosis = Optional.empty();
    cause = Optional.empty();
    follow("is applied by", owner);
  }

  /** Whether an owner's trouble concerns one of its objects, and not only the health of another. */
  private boolean holdsUp(FluxObject owner, ObjectId applied) {
    Triage.Verdict verdict = triage.of(owner);
    return verdict.blocker().filter(each -> each.relation() != Triage.Relation.CHILD).isPresent()
        || verdict.problems().stream().anyMatch(Problem::isHeldChange)
        || verdict.problems().stream()
            .filter(problem -> problem.pause().isEmpty() || problem.object().equals(owner.id()))
            .anyMatch(problem ->
                switch (problem.state()) {
                  case SUSPENDED, PAUSED, BEHIND -> true;
                  case FAILING ->
                      !Blame.isAboutHealth(problem)
                          && facts.worstOf(owner).filter(Unhealthy::isBroken).isEmpty();
                  case HELD, OVERRIDDEN -> Blame.mentions(problem.message(), applied);
                  default -> false;
                });
  }

  /** An object and its controllers, from the one that Flux has applied. */
  private List<JsonNode> ancestry(JsonNode object) {
    List<JsonNode> line = new ArrayList<>(List.of(object));
    while (line.size() < DEEPEST && !FluxObject.isOne(line.getFirst())) {
      Optional<JsonNode> parent =
          controllerOf(line.getFirst())
              .flatMap(inspector.cache()::get)
              .filter(found -> !FluxObject.isOne(found));
      if (parent.isEmpty()) {
        break;
      }
      line.addFirst(parent.get());
    }
    return line;
  }

  static Optional<ObjectId> controllerOf(JsonNode child) {
    return child
        .at("/metadata/ownerReferences")
        .valueStream()
        .filter(reference -> reference.path("controller").asBoolean())
        .findFirst()
        .map(reference ->
            new ObjectId(
                ObjectId.groupOf(reference.path("apiVersion").asText()),
                reference.path("kind").asText(),
                ObjectId.of(child).namespace(),
                reference.path("name").asText()));
  }

  private void inspect(String relation, JsonNode object, HealthRules rules) {
    ObjectId id = ObjectId.of(object);
    Optional<Unhealthy> unhealthy =
        Unhealthy.of(object, rules, inspector.now())
            .map(each -> inspector.explain(each, object))
            // A pod that has failed, a CronJob and a Service are healthy by the rules.
            .or(() ->
                inspector
                    .lookUp(object, Patience.WHILE_STARTING)
                    .or(() -> traffic.diagnose(object))
                    .map(each -> Unhealthy.because(id, each)));
    unhealthy.ifPresentOrElse(
        each -> descend(relation, each), () -> add(relation, id, Optional.of(State.READY)));
  }

  private void follow(String relation, FluxObject object) {
    if (chain.stream().skip(1).anyMatch(link -> link.object().equals(object.id()))) {
      return;
    }
    add(relation, object);
    lastOwner = Optional.of(object);
    Triage.Verdict verdict = triage.of(object);
    others.addAll(verdict.problems().stream().skip(1).toList());
    Optional<Problem> own = verdict.problems().stream().findFirst();
    if (own.isEmpty() && verdict.blocker().isPresent()) {
      Triage.Blocker blocker = verdict.blocker().get();
      cause = verdict.root();
      facts
          .find(blocker.object())
          .ifPresentOrElse(
              next -> follow(wordsFor(blocker.relation()), next), () -> endAt(blocker));
      return;
    }
    verdict.root().ifPresent(others::add);
    cause = own;
    List<Unhealthy> unhealthy = facts.unhealthyOf(object);
    Optional<Unhealthy> culprit = own.flatMap(problem -> culpritAmong(unhealthy, object, problem));
    unhealthy.stream()
        .filter(each -> each.isBroken() && !culprit.equals(Optional.of(each)))
        .forEach(each -> others.add(each.asOwnProblem()));
    boolean hasGivenUp = own.filter(problem -> problem.state().needsPerson()).isPresent();
    if (culprit.isPresent()) {
      Unhealthy found = culprit.get();
      descend(APPLIES, hasGivenUp && found.explainsTimeout() ? found.asBroken() : found);
      if (hasGivenUp && !found.explainsTimeout()) {
        cause = own;
      }
    } else if (!hasGivenUp) {
      followWorstDescendant(object);
    }
  }

  /** A blocker that is no Flux object is missing, or an unhealthy dependency. */
  private void endAt(Triage.Blocker blocker) {
    String relation = wordsFor(blocker.relation());
    facts
        .troubleOf(blocker.object())
        .ifPresentOrElse(
            trouble -> descend(relation, trouble),
            () -> add(relation, blocker.object(), Optional.of(State.FAILING)));
  }

  /** The one that a problem names, or else the worst that it may be about. */
  private static Optional<Unhealthy> culpritAmong(
      List<Unhealthy> unhealthy, FluxObject owner, Problem problem) {
    return unhealthy.stream()
        .filter(each -> Blame.mayFallOn(owner, problem.reason(), problem.message(), each.id()))
        .min(Comparator.comparing(each -> !Blame.mentions(problem.message(), each.id())));
  }

  /** An owner that does not wait for its children is Ready, however they fare. */
  private void followWorstDescendant(FluxObject owner) {
    List<Descendants.Troubled> troubled =
        new Descendants(facts, triage, inspector.cache()::note).troubledBelow(owner);
    troubled.stream().skip(1).map(Descendants.Troubled::root).forEach(others::add);
    if (!troubled.isEmpty()) {
      troubled.getFirst().through().forEach(parent -> add(APPLIES, parent));
      follow(APPLIES, troubled.getFirst().object());
    }
  }

  private void descend(String relation, Unhealthy object) {
    cause = Optional.of(object.asOwnProblem());
    diagnosis = object.diagnosis();
    add(relation, object.id(), cause.map(Problem::state));
    diagnosis.stream()
        .flatMap(found -> found.path().stream())
        .forEach(step ->
            add(
                step.is("", "Pod") || step.group().matches("apps|batch") ? "has" : "needs",
                step,
                Optional.empty()));
  }

  private static String wordsFor(Triage.Relation relation) {
    return switch (relation) {
      case SOURCE -> "is made from";
      case DEPENDENCY -> "depends on";
      case CHILD -> "waits for";
    };
  }

  private void add(String relation, FluxObject object) {
    add(relation, object.id(), Optional.of(triage.of(object).state()));
  }

  private void add(String relation, ObjectId object, Optional<State> state) {
    chain.add(new Link(chain.isEmpty() ? "" : relation, object, state));
  }
}
