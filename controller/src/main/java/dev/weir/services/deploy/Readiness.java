package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceVersion;
import dev.weir.engines.diagnosis.Causes;
import dev.weir.engines.diagnosis.Patience;
import dev.weir.engines.health.Health;
import dev.weir.engines.health.HealthRules;
import dev.weir.services.cluster.LiveState;
import dev.weir.services.cluster.Parallel;
import dev.weir.services.cluster.Target;
import dev.weir.services.cluster.WatchedObject;
import dev.weir.services.runtime.Waker;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Judges the health of some objects, and waits for it. An object is read only when its watch shows
 * a version that has not been judged; without a watch it is polled.
 */
public final class Readiness {
  private static final Duration POLL = Duration.ofSeconds(5);

  /**
   * An object to judge. Its kind need not be served yet.
   *
   * @param labelled whether it carries the owner labels
   * @param live its state, if this run has just seen it
   * @param manifest for judging its absence; a missing node if there is none
   */
  public record Subject(
      String apiVersion,
      ObjectId id,
      boolean labelled,
      Optional<ObjectNode> live,
      Supplier<JsonNode> manifest) {
    public static Subject of(Change change, Supplier<JsonNode> manifest) {
      return new Subject(
          change.ref().type().apiVersion(),
          change.ref().id(),
          !change.isAnothers(),
          change.live(),
          manifest);
    }

    /** An object that the owner may not have applied itself. */
    public static Subject named(String apiVersion, ObjectId id) {
      return new Subject(apiVersion, id, false, Optional.empty(), MissingNode::getInstance);
    }
  }

  /**
   * A verdict, and what it was reached from: the object's version, none if absent, and the owner's.
   */
  private record Judged(ResourceVersion version, long ownerGeneration, Health health) {}

  private static final class Judgements {
    private final Map<ObjectId, Judged> byId = new ConcurrentHashMap<>();
    private final CauseSearch.State causes = new CauseSearch.State();
  }

  private final Target target;
  private final BiFunction<JsonNode, Instant, Health> rules;
  private final List<Subject> subjects;
  private final Map<ObjectId, Judged> judged;
  private final Map<ObjectId, WatchedObject> followed = new ConcurrentHashMap<>();
  private final AtomicBoolean mustPoll = new AtomicBoolean();
  private final CauseSearch causes;
  private boolean firstCheck = true;

  /** Judges by the rules of the owner's spec, and remembers the verdicts for its next run. */
  public static Readiness remembering(
      Target target, BiFunction<JsonNode, Instant, Health> rules, List<Subject> subjects) {
    Judgements judged = target.run().memory(Judgements.class, Judgements::new);
    judged.byId.keySet().retainAll(idsOf(subjects));
    return new Readiness(target, settling(target, rules, subjects), subjects, judged);
  }

  /** For a single wait for all of an owner's objects. */
  public static Readiness ofRollout(
      Target target, BiFunction<JsonNode, Instant, Health> rules, List<Subject> subjects) {
    return once(target, settling(target, rules, subjects), subjects);
  }

  private static BiFunction<JsonNode, Instant, Health> settling(
      Target target, BiFunction<JsonNode, Instant, Health> rules, List<Subject> subjects) {
    Settling settling = new Settling(target, idsOf(subjects));
    return (live, now) -> settling.check(live, rules.apply(live, now), now);
  }

  private static Set<ObjectId> idsOf(List<Subject> subjects) {
    return subjects.stream().map(Subject::id).collect(Collectors.toSet());
  }

  /** For a single wait, by any rules, whose verdicts count at once. */
  public static Readiness once(
      Target target, BiFunction<JsonNode, Instant, Health> rules, List<Subject> subjects) {
    return new Readiness(target, rules, subjects, new Judgements());
  }

  private Readiness(
      Target target,
      BiFunction<JsonNode, Instant, Health> rules,
      List<Subject> subjects,
      Judgements judged) {
    this.target = target;
    this.rules = rules;
    this.subjects = subjects;
    this.judged = judged.byId;
    this.causes = new CauseSearch(target, judged.causes);
  }

  /** Has some objects judged again, although they have not changed. */
  public void forget(Predicate<ObjectId> objects) {
    judged.keySet().removeIf(objects);
  }

  /**
   * A digest of the versions at which the owner's own objects were found healthy, for {@link
   * #resume}. Empty unless all were, and will stay so while they do not change.
   */
  public Optional<String> digest() {
    return digestOf(subject ->
        Optional.ofNullable(judged.get(subject.id()))
            .filter(last -> last.health().isCurrent() && last.health().changesAt() == null)
            .map(Judged::version));
  }

  /**
   * Takes over an earlier process's verdicts, if the watches show the very versions that it judged.
   */
  public void resume(String digest) {
    Map<ObjectId, ResourceVersion> versions = new HashMap<>();
    subjects.stream()
        .filter(Subject::labelled)
        .forEach(subject ->
            follow(subject)
                .flatMap(WatchedObject::watchedState)
                .ifPresent(state -> versions.put(subject.id(), state.version())));
    if (digestOf(subject -> Optional.ofNullable(versions.get(subject.id())))
        .equals(Optional.of(digest))) {
      Health healthy =
          new Health(Health.Status.CURRENT, "it is unchanged since it was healthy", null);
      long generation = target.run().metadata().generation();
      versions.forEach((id, version) -> judged.put(id, new Judged(version, generation, healthy)));
    }
  }

  private Optional<String> digestOf(Function<Subject, Optional<ResourceVersion>> versionOf) {
    List<Subject> own = subjects.stream().filter(Subject::labelled).toList();
    List<String> versions =
        own.stream()
            .flatMap(subject ->
                versionOf
                    .apply(subject)
                    .map(version -> subject.id() + " " + version.text())
                    .stream())
            .toList();
    return versions.size() == own.size()
        ? Optional.of(SyncDigest.of(target.run(), versions))
        : Optional.empty();
  }

  /** How things stand now. */
  public HealthReport check() {
    mustPoll.set(false);
    Map<ObjectId, Health> all = new ConcurrentHashMap<>();
    List<Subject> unknown = new ArrayList<>();
    subjects.forEach(subject ->
        known(subject)
            .ifPresentOrElse(health -> all.put(subject.id(), health), () -> unknown.add(subject)));
    firstCheck = false;
    Parallel.map(unknown, subject -> Map.entry(subject.id(), read(subject)))
        .orThrow()
        .forEach(entry -> all.put(entry.getKey(), entry.getValue()));
    Map<ObjectId, Health> unhealthy = new TreeMap<>(ApplyOrder.BY_KIND);
    unhealthy.putAll(all);
    unhealthy.values().removeIf(Health::isCurrent);
    causes.note(suspectsAmong(unhealthy));
    return new HealthReport(unhealthy, causes.findings());
  }

  /** The report with its causes as they are now, for a wait that has failed. */
  public HealthReport diagnose(HealthReport report) {
    causes.look(suspectsAmong(report.unhealthy()), Patience.NONE);
    return new HealthReport(report.unhealthy(), causes.findings());
  }

  /** Drops the causes that were found, since other manifests have been applied. */
  public void forgetCauses() {
    causes.forget();
  }

  /** Has the owner run again when a cause appears, changes or goes. */
  public void wakeOnNewCause(HealthReport report, Patience patience) {
    if (patience == Patience.NONE || !report.isSettling()) {
      causes.wakeOnChange(suspectsAmong(report.unhealthy()), patience);
    }
  }

  /** The few whose causes are looked up: what has failed, then what runs pods, then the rest. */
  private List<ObjectRef> suspectsAmong(Map<ObjectId, Health> unhealthy) {
    return unhealthy.entrySet().stream()
        .filter(entry -> entry.getValue().status() != Health.Status.NOT_FOUND)
        .filter(entry -> Causes.covers(entry.getKey()))
        .sorted(
            Comparator.comparing(
                    (Map.Entry<ObjectId, Health> entry) -> !entry.getValue().isFailed())
                .thenComparing(entry -> !List.of("apps", "batch").contains(entry.getKey().group())))
        .flatMap(entry -> Stream.ofNullable(followed.get(entry.getKey())))
        .map(WatchedObject::ref)
        .limit(CauseSearch.MOST_OBJECTS)
        .toList();
  }

  /**
   * Waits, holding no worker, until all are healthy, the time is up or it is told to give up. Pods
   * that came up in time may settle beyond it. Meanwhile Ready names the causes that it finds.
   */
  public HealthReport await(Instant timeUp, Predicate<HealthReport> giveUp) {
    Instant latest =
        Collections.max(List.of(timeUp, Instant.now()))
            .plus(target.run().settings().settleTime().multipliedBy(2));
    while (true) {
      HealthReport report = check();
      Instant now = Instant.now();
      Instant deadline = report.isSettling() ? latest : timeUp;
      if (report.isHealthy() || !now.isBefore(deadline) || giveUp.test(report)) {
        if (report.isHealthy()) {
          showCauses(List.of());
        }
        return report;
      }
      // Pods that only have to last are an ordinary rollout.
      Instant nextLook = deadline;
      if (!report.isSettling()) {
        causes.lookIfDue(suspectsAmong(report.unhealthy()));
        nextLook = causes.nextLook();
      }
      showCauses(new HealthReport(report.unhealthy(), causes.findings()).causes());
      Stream<Instant> reasonsToLook =
          Stream.concat(
              Stream.of(deadline, nextLook, mustPoll.get() ? now.plus(POLL) : deadline),
              report.unhealthy().values().stream().map(Health::changesAt).filter(Objects::nonNull));
      target
          .run()
          .pause(
              Duration.between(
                      Instant.now(), reasonsToLook.min(Comparator.naturalOrder()).orElseThrow())
                  .plusMillis(1));
    }
  }

  private void showCauses(List<String> found) {
    if (target.run().status().explainProgress(String.join("; ", found))) {
      target.run().showProgress();
    }
  }

  /** Has the owner run again when a verdict of the report runs out. */
  public void wakeOnExpiry(HealthReport report) {
    report.unhealthy().values().stream()
        .map(Health::changesAt)
        .filter(Objects::nonNull)
        .forEach(time ->
            target.run().waker().wakeWithin(Duration.between(Instant.now(), time).plusMillis(1)));
  }

  /** Has the owner run again as soon as one of the report's objects changes. */
  public void wakeOnRecovery(HealthReport report) {
    Waker waker = target.run().waker();
    followed.forEach((id, object) -> {
      Judged last = judged.get(id);
      if (last != null && report.unhealthy().containsKey(id)) {
        object.onAnyChange(waker::wake);
        if (object.state().mayFollow(last.version())) {
          waker.wake();
        }
      }
    });
  }

  /** Has the owner run again when any object's status changes. Drift is the applier's to pace. */
  public void wakeOnStatusChange() {
    Waker waker = target.run().waker();
    followed.forEach((id, object) -> {
      object.onAnyChange(() -> {
        if (object.isAsSettled()) {
          waker.wake();
        }
      });
      Judged last = judged.get(id);
      if (last != null && object.state().mayFollow(last.version())) {
        waker.wake();
      }
    });
  }

  private Optional<Health> known(Subject subject) {
    WatchedObject object = follow(subject).orElse(null);
    if (object == null) {
      mustPoll.set(true);
      return Optional.of(HealthRules.ofMissing(MissingNode.getInstance()));
    }
    boolean fresh = firstCheck && subject.live().isPresent();
    if (fresh) {
      judge(subject, object, subject.live());
    }
    mustPoll.compareAndSet(false, !object.isWatched());
    LiveState state = object.state();
    return Optional.ofNullable(judged.get(subject.id()))
        .filter(last -> (fresh || object.isWatched()) && state.isAt(last.version()))
        .filter(last -> last.ownerGeneration() == target.run().metadata().generation())
        .map(Judged::health)
        .filter(health -> health.changesAt() == null || health.changesAt().isAfter(Instant.now()));
  }

  private Optional<WatchedObject> follow(Subject subject) {
    ObjectId id = subject.id();
    return Optional.ofNullable(followed.get(id))
        .or(() ->
            target
                .kube()
                .discovery()
                .find(subject.apiVersion(), id.kind())
                .or(() -> target.kube().discovery().findAnyVersion(id.group(), id.kind()))
                .map(type -> {
                  ObjectRef ref = type.ref(id.namespace(), id.name());
                  boolean isLabelled =
                      subject.labelled()
                          && subject.live().stream().allMatch(target.owner().kind()::isLabelled);
                  WatchedObject object =
                      isLabelled ? target.follow(ref) : target.followUnlabelled(ref);
                  object.onAnyChange(target.run().waker()::nudge);
                  followed.put(id, object);
                  return object;
                }));
  }

  private Health read(Subject subject) {
    WatchedObject object = Objects.requireNonNull(followed.get(subject.id()));
    try {
      Optional<ObjectNode> live = target.kube().get(object.ref());
      // Discovery's cache may have a version that the CRD has dropped, whose objects seem absent.
      if (live.isEmpty() && !subject.id().isBuiltIn()) {
        target.kube().discovery().forget(object.ref().type().apiVersion());
        followed.remove(subject.id());
        WatchedObject served = follow(subject).orElse(object);
        if (!served.ref().equals(object.ref())) {
          return judge(subject, served, target.kube().get(served.ref()));
        }
      }
      return judge(subject, object, live);
    } catch (KubeException e) {
      mustPoll.set(true);
      return new Health(Health.Status.IN_PROGRESS, WeirException.messageOf(e), null);
    } catch (WeirException e) {
      throw new WeirException(subject.id() + ": " + e.getMessage(), e);
    }
  }

  private Health judge(Subject subject, WatchedObject object, Optional<ObjectNode> live) {
    live.ifPresent(object::saw);
    Health health =
        live.map(json -> rules.apply(json, Instant.now()))
            .orElseGet(() -> HealthRules.ofMissing(subject.manifest().get()));
    judged.put(
        subject.id(),
        new Judged(
            live.map(ResourceVersion::of).orElse(ResourceVersion.NONE),
            target.run().metadata().generation(),
            health));
    return health;
  }
}
