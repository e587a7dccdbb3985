package dev.weir.features.stack;

import dev.weir.api.meta.Condition;
import dev.weir.engines.diagnosis.Patience;
import dev.weir.engines.health.HealthRules;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Change;
import dev.weir.services.deploy.ChangeSet;
import dev.weir.services.deploy.HealthReport;
import dev.weir.services.deploy.Readiness;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An instance's health, from its children's. Nothing waits here: a change of any child's status
 * starts another run.
 */
final class RollUp {
  static final String FAILED = "HealthCheckFailed";

  /** What a run has applied, and the connection Secrets that it could not copy yet. */
  record Written(List<DesiredObject> desired, ChangeSet changes, List<ObjectId> missingSecrets) {}

  private RollUp() {}

  /**
   * Sets Ready, and fails if a child has.
   *
   * @param wasSettled whether the last run had nothing to wait for, so that success is no news
   */
  static boolean isHealthy(
      Target target, HealthRules rules, String revision, Written written, boolean wasSettled) {
    ChangeSet changes = written.changes();
    Map<ObjectId, DesiredObject> byId =
        written.desired().stream()
            .collect(Collectors.toMap(DesiredObject::id, each -> each, (first, _) -> first));
    List<Readiness.Subject> subjects =
        changes.changes().stream()
            .filter(change -> change.action() != Change.Action.SKIPPED)
            .map(change ->
                Readiness.Subject.of(
                    change, () -> Objects.requireNonNull(byId.get(change.ref().id())).body()))
            .toList();
    Readiness readiness = Readiness.remembering(target, rules::assess, subjects);
    if (changes.wroteAny()) {
      readiness.forgetCauses();
    }
    HealthReport checked = readiness.check();
    HealthReport report = checked.hasFailed() ? readiness.diagnose(checked) : checked;
    readiness.wakeOnNewCause(report, report.hasFailed() ? Patience.NONE : Patience.WHILE_STARTING);
    readiness.wakeOnStatusChange();
    readiness.wakeOnExpiry(report);
    ReconcileContext run = target.run();

    String problems =
        Stream.concat(
                Stream.of(report.describe()).filter(_ -> !report.isHealthy()),
                written.missingSecrets().stream().map(secret -> secret + " does not exist yet"))
            .collect(Collectors.joining(", "));
    if (report.hasFailed()) {
      throw Failure.stall(FAILED, problems);
    } else if (!problems.isEmpty()) {
      String before = run.status().condition(Status.READY).map(Condition::message).orElse("");
      if (!report.causes().stream().allMatch(before::contains)) {
        run.warning("ChildrenNotReady", problems);
      }
      run.status().markTrue(Status.RECONCILING, "Progressing", "Waiting for children");
      run.status().markFalse(Status.READY, "ChildrenNotReady", problems);
    } else {
      String message = "Applied revision: " + revision;
      if (!wasSettled || changes.wroteAny()) {
        run.event(Deployer.SUCCEEDED, message);
      }
      run.status().ready(Deployer.SUCCEEDED, message);
    }
    return problems.isEmpty();
  }
}
