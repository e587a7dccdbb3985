package dev.weir.features.notification;

import dev.weir.engines.gate.WaitReason;
import dev.weir.services.runtime.Event;
import dev.weir.services.runtime.Status;
import java.util.regex.Pattern;

/** What an event says about its object's health, where its severity alone would mislead. */
final class Reasons {
  /** Normal events that an object may have while it fails or waits. */
  private static final Pattern INCONCLUSIVE =
      Pattern.compile(
          "Progressing|Change(Held|Released)|RollbackAdmitted|HealthCheckCanceled|PendingRelease|HelmChart.*|LiveOverride|ReplacedByWeir|Deleting|InstancesRemain|StackSuspended|No(Source)?Artifact|.*(Failed|NotReady|NotFound|Unavailable)");

  /** These end an incident, but do not show that a commit works. */
  private static final Pattern REMEDY =
      Pattern.compile("(Rollback|Uninstall)Succeeded|DriftCorrected");

  private Reasons() {}

  static boolean isFailure(Notice notice) {
    return notice.isError() && !notice.isAdvice();
  }

  /** Whether it says that a commit waits at a gate. One that was rolled back keeps its failure. */
  static boolean isWait(Notice notice) {
    return notice.reason().equals(Status.CHANGE_HELD)
        && !WaitReason.ROLLED_BACK.is(notice.reported().getOrDefault(Event.CHANGE_HELD, ""));
  }

  /** Whether a commit may turn green. While one is held, what goes well is an earlier one. */
  static boolean isSuccess(Notice notice) {
    return isGoodNews(notice)
        && !notice.reported().containsKey(Event.CHANGE_HELD)
        && !REMEDY.matcher(notice.reason()).matches();
  }

  /**
   * Whether an incident may be resolved. A Kustomization has recovered only when a run ends well.
   */
  static boolean isRecovery(Notice notice) {
    return isGoodNews(notice)
        && (notice.isStatusUpdate()
            || !notice.subject().group().equals("kustomize.toolkit.fluxcd.io"));
  }

  private static boolean isGoodNews(Notice notice) {
    return !notice.isError() && !INCONCLUSIVE.matcher(notice.reason()).matches();
  }
}
