package dev.weir.features.kustomization;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.Condition;
import dev.weir.api.meta.GoDuration;
import dev.weir.api.meta.Resource;
import dev.weir.engines.dependency.DependsOn;
import dev.weir.engines.diagnosis.Patience;
import dev.weir.engines.gate.WaitReason;
import dev.weir.engines.health.Health;
import dev.weir.engines.health.HealthRules;
import dev.weir.engines.plan.PauseMarks;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Change;
import dev.weir.services.deploy.ChangeSet;
import dev.weir.services.deploy.HealthReport;
import dev.weir.services.deploy.Readiness;
import dev.weir.services.desired.Build;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.runtime.Event;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Gate;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * {@code wait} and {@code healthChecks}: what is checked, for how long, and the Healthy condition.
 */
final class HealthStep {
  static final String HEALTHY = "Healthy";
  static final String FAILED = "HealthCheckFailed";

  /**
   * When the wait for one build began. Drift starts a new run, which must not get a new timeout, or
   * a workload that never comes up would never be reported.
   */
  private static final class Wait {
    private String subject = "";
    private Instant since = Instant.MIN;

    /** When it first failed early. Retries repeat that, so that their message is the same. */
    private Optional<Duration> failedAfter = Optional.empty();

    /** Of the last check. */
    private String revision = "";

    /** Whether the last check was left for a newer run. */
    private boolean wasCut;

    /** When the interval after the last check that passed is over. */
    private Instant due = Instant.MIN;

    /** Of the last check that passed; see {@link Readiness#digest}. */
    private String digest = "";
  }

  private final Kustomization kustomization;
  private final Target target;
  private final ReconcileContext run;
  private final boolean checksAll;

  /** Takes whether there must be a check, as for a policy that rolls back what fails it. */
  HealthStep(Kustomization kustomization, Target target, boolean isRequired) {
    this.checksAll =
        kustomization.spec().waitForHealth()
            || (isRequired && kustomization.spec().healthChecks().isEmpty());
    this.kustomization = kustomization;
    this.target = target;
    this.run = target.run();
  }

  /** Tells of a check that will never end, since this run has another revision or build. */
  static void reportCanceled(ReconcileContext run, Build build, String revision) {
    Wait wait = run.memory(Wait.class, Wait::new);
    if (wait.wasCut
        && !(wait.revision.equals(revision) && wait.subject.equals(subjectOf(run, build)))) {
      run.event(
          Event.Severity.INFO,
          "HealthCheckCanceled",
          "Health checks canceled due to new reconciliation triggered by a new "
              + (wait.revision.equals(revision)
                  ? "spec or configuration"
                  : "revision, " + revision),
          Map.of("revision", wait.revision));
    }
    wait.wasCut = false;
  }

  /**
   * Whether a Kustomization that is Ready must be checked again. A run that only saw somebody scale
   * or restart a workload leaves that to the interval, so dependants are not held up by it.
   */
  boolean isDue(ChangeSet changes, String revision) {
    Wait wait = run.memory(Wait.class, Wait::new);
    if (changes.wroteAny()
        || !wait.revision.equals(revision)
        || run.isRoutine()
        // A child that was held may have begun its change.
        || kustomization.status().conditions().stream().anyMatch(HealthStep::waitsWithOthers)
        || !Instant.now().isBefore(wait.due)) {
      return true;
    }
    run.waker().wakeWithin(Duration.between(Instant.now(), wait.due));
    return false;
  }

  /** What the last check that passed has found, for a {@link Checkpoint}. */
  String digest() {
    return run.memory(Wait.class, Wait::new).digest;
  }

  /**
   * Returns true once all is healthy, or false if a newer run is to take over the wait.
   *
   * @param resumed what the process before this one had found
   */
  boolean await(
      HealthRules rules,
      Build build,
      ChangeSet changes,
      String revision,
      Optional<Checkpoint> resumed) {
    List<Readiness.Subject> subjects = subjects(build, changes);
    if (subjects.isEmpty()) {
      run.status().remove(HEALTHY);
      return true;
    }
    Wait wait = run.memory(Wait.class, Wait::new);
    String subject = subjectOf(run, build);
    boolean isNew = !wait.subject.equals(subject);
    if (isNew || run.isRequested()) {
      wait.subject = subject;
      wait.failedAfter = Optional.empty();
      wait.since = Instant.now();
    }
    Duration timeout = Specs.timeout(kustomization.spec());
    Instant deadline = wait.since.plus(timeout);
    Readiness readiness =
        Readiness.remembering(target, (live, now) -> assess(rules, live, revision, now), subjects);
    if (isNew) {
      readiness.forgetCauses();
    }
    resumed.map(Checkpoint::healthy).ifPresent(readiness::resume);
    if (!wait.revision.equals(revision)) {
      readiness.forget(HealthStep::isKustomization);
      wait.revision = revision;
    }
    HealthReport report = readiness.check();
    boolean isInTime = Instant.now().isBefore(deadline);
    if (!report.isHealthy() && !failsEarly(report) && (isInTime || report.isSettling())) {
      if (isInTime) {
        announce(revision, timeout);
      }
      report = readiness.await(deadline, latest -> failsEarly(latest) || run.isSuperseded());
    }
    Duration waited = Duration.between(wait.since, Instant.now()).truncatedTo(ChronoUnit.MILLIS);
    if (report.isHealthy()) {
      wait.subject = "";
      wait.digest = readiness.digest().orElse("");
      wait.due = Instant.now().plus(Specs.interval(kustomization.spec()));
      pass(waited, changes);
      return true;
    }
    boolean failsEarly = failsEarly(report);
    if (!failsEarly && waited.compareTo(timeout) < 0) {
      wait.wasCut = true;
      return false;
    }
    report = readiness.diagnose(report);
    readiness.wakeOnNewCause(report, Patience.NONE);
    readiness.wakeOnRecovery(report);
    readiness.wakeOnExpiry(report);
    Duration failedAfter =
        wait.failedAfter.orElse(waited.compareTo(timeout) < 0 ? waited : timeout);
    wait.failedAfter = Optional.of(failedAfter).filter(_ -> failsEarly);
    String message =
        "health check failed after "
            + GoDuration.format(failsEarly ? failedAfter : timeout)
            + ": "
            + report.explain(failsEarly);
    run.status().markFalse(HEALTHY, FAILED, message);
    throw Failure.retry(FAILED, message);
  }

  private static String subjectOf(ReconcileContext run, Build build) {
    return build.digest() + run.metadata().generation();
  }

  /**
   * A Kustomization of the same source stays Ready for a moment after a commit, and that says
   * nothing of the commit.
   */
  private Health assess(HealthRules rules, JsonNode live, String revision, Instant now) {
    if (target.isLocal() && waitsToStart(live)) {
      // It has not failed, and our dependants wait for it; see heldChildren.
      return new Health(Health.Status.CURRENT, "waits at a gate", null);
    }
    Health health = rules.assess(live, now);
    if (!health.isCurrent() || !target.isLocal() || !isKustomization(ObjectId.of(live))) {
      return health;
    }
    Kustomization other = ApiJson.decode(live, Kustomization.class);
    boolean waitsForThis = DependsOn.besideOwner(live, List::of).contains(target.owner().id());
    return !other.spec().suspend()
            && !PauseMarks.isPaused(other.metadata(), now)
            && !waitsForThis
            && !isHeld(other.status().conditions())
            && Specs.isBehind(other, kustomization, revision)
        ? new Health(Health.Status.IN_PROGRESS, "has yet to apply revision " + revision, null)
        : health;
  }

  /**
   * The owners among what it checks whose own change waits, and which its dependants must therefore
   * wait for. One that is deployed and waits only for a dependency is left out, since that may be
   * this very owner.
   */
  List<ObjectId> heldChildren(Build build, ChangeSet changes) {
    return !target.isLocal()
        ? List.of()
        : subjects(build, changes).stream()
            .map(Readiness.Subject::id)
            .filter(this::isHeldChild)
            .toList();
  }

  private boolean isHeldChild(ObjectId id) {
    Key key = new Key(id.namespace(), id.name());
    if (isKustomization(id)) {
      return !key.equals(run.key())
          && observesHold(Kustomization.KIND, key, child -> child.status().conditions());
    }
    return isRelease(id)
        && observesHold(HelmRelease.KIND, key, child -> child.status().conditions());
  }

  private <R extends Resource> boolean observesHold(
      ApiKind<R> kind, Key key, Function<R, List<Condition>> conditions) {
    Predicate<R> isHeld =
        child ->
            waitsToStart(conditions.apply(child))
                || conditions.apply(child).stream()
                    .anyMatch(condition ->
                        condition.type().equals(Status.CHANGE_HELD)
                            && !WaitReason.DEPENDENCY_HELD.is(condition.reason()));
    return run.store(kind).shared(key).filter(isHeld).isPresent()
        && run.observe(kind, key, isHeld::test).filter(isHeld).isPresent();
  }

  private static boolean isHeld(List<Condition> conditions) {
    return conditions.stream()
        .anyMatch(condition ->
            condition.type().equals(Status.CHANGE_HELD) && condition.status().equals("True"));
  }

  private static boolean waitsWithOthers(Condition condition) {
    return condition.type().equals(Status.CHANGE_HELD) && condition.status().equals("False");
  }

  private static boolean waitsToStart(JsonNode live) {
    ObjectId id = ObjectId.of(live);
    return (isKustomization(id) || isRelease(id))
        && waitsToStart(
            live.at("/status/conditions")
                .valueStream()
                .map(json -> ApiJson.decode(json, Condition.class))
                .toList());
  }

  /** Whether an owner is not Ready only since a gate holds its first apply. */
  private static boolean waitsToStart(List<Condition> conditions) {
    return isHeld(conditions)
        && conditions.stream()
            .anyMatch(condition ->
                condition.type().equals(Status.READY)
                    && WaitReason.isOne(condition.reason())
                    && !WaitReason.ROLLED_BACK.is(condition.reason()));
  }

  private static boolean isRelease(ObjectId id) {
    return id.is(HelmRelease.KIND.group(), HelmRelease.KIND.kind());
  }

  private static boolean isKustomization(ObjectId id) {
    return id.is(Kustomization.KIND.group(), Kustomization.KIND.kind());
  }

  private boolean failsEarly(HealthReport report) {
    return report.hasFailed() && !run.settings().isOn(Gate.DISABLE_FAIL_FAST_BEHAVIOR);
  }

  private void announce(String revision, Duration timeout) {
    String message =
        "Running health checks for revision %s with a timeout of %s"
            .formatted(revision, GoDuration.format(timeout));
    run.status().progressing(message);
    run.status().markUnknown(HEALTHY, "Progressing", message);
    run.showProgress();
  }

  private void pass(Duration waited, ChangeSet changes) {
    Optional<Condition> before =
        run.status().condition(HEALTHY).filter(condition -> condition.status().equals("True"));
    if (before.isPresent() && (!changes.wroteAny() || run.status().isTrue(Status.READY))) {
      run.status().markTrue(HEALTHY, "Succeeded", before.get().message());
      return;
    }
    String message = "Health check passed in " + GoDuration.format(waited);
    run.status().markTrue(HEALTHY, "Succeeded", message);
    run.event("Progressing", message);
  }

  private List<Readiness.Subject> subjects(Build build, ChangeSet changes) {
    Function<Change, Readiness.Subject> ofApplied =
        change -> Readiness.Subject.of(change, () -> manifestOf(build, change.ref().id()));
    Stream<Change> applied =
        changes.changes().stream().filter(change -> change.action() != Change.Action.SKIPPED);
    Stream<Readiness.Subject> subjects;
    if (checksAll) {
      // Without wait, a child may well depend on its parent, and would never be Ready first.
      subjects =
          applied
              .filter(change ->
                  kustomization.spec().waitForHealth() || !isKustomization(change.ref().id()))
              .map(ofApplied);
    } else {
      Map<ObjectId, Change> byId =
          applied.collect(
              Collectors.toMap(change -> change.ref().id(), change -> change, (first, _) -> first));
      subjects =
          kustomization.spec().healthChecks().stream()
              .map(check -> {
                String apiVersion = Objects.requireNonNullElse(check.apiVersion(), "apps/v1");
                ObjectId id =
                    new ObjectId(
                        ObjectId.groupOf(apiVersion),
                        check.kind(),
                        Objects.requireNonNullElse(check.namespace(), ""),
                        check.name());
                return Optional.ofNullable(byId.get(id))
                    .filter(change -> change.ref().type().apiVersion().equals(apiVersion))
                    .map(ofApplied)
                    .orElseGet(() -> Readiness.Subject.named(apiVersion, id));
              });
    }
    return subjects.filter(subject -> !subject.id().equals(target.owner().id())).toList();
  }

  private static JsonNode manifestOf(Build build, ObjectId id) {
    return build.objects().stream()
        .filter(object -> object.id().equals(id))
        .<JsonNode>map(DesiredObject::body)
        .findFirst()
        .orElse(MissingNode.getInstance());
  }
}
