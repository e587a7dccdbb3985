package dev.weir.services.release;

import dev.weir.clients.kube.ObjectRef;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.HealthReport;
import dev.weir.services.deploy.Readiness;
import dev.weir.services.deploy.Termination;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** The shared waits, ending as a Helm action needs them to: in silence or with a failure. */
final class Waits {
  private Waits() {}

  static void await(Readiness readiness, Duration timeout, BooleanSupplier giveUp) {
    HealthReport report =
        readiness.await(
            Instant.now().plus(timeout), now -> now.hasFailed() || giveUp.getAsBoolean());
    if (report.isHealthy()) {
      return;
    }
    throw !report.hasFailed() && giveUp.getAsBoolean()
        ? new FailedRelease.Interruption()
        : new WeirException(readiness.diagnose(report).explain(report.hasFailed()));
  }

  static void awaitGone(Target target, Map<ObjectRef, String> deleted, Duration timeout) {
    List<ObjectRef> remaining = Termination.await(target, deleted, timeout);
    if (!remaining.isEmpty()) {
      throw new WeirException(
          "timeout waiting for termination of "
              + remaining
              + "; remove a finalizer of theirs if its controller is gone");
    }
  }
}
