package dev.weir.features.console;

import dev.weir.clients.kube.KubeException;
import dev.weir.services.approval.OutOfDateException;
import dev.weir.services.query.NoSuchObjectException;
import dev.weir.values.fault.WeirException;

/** A failure with its own HTTP status. */
final class Refusal extends WeirException {
  private final int status;

  Refusal(int status, String message) {
    super(message);
    this.status = status;
  }

  /** The status for any failure. A 401 always means the console's own sign-in. */
  static int statusOf(WeirException failure) {
    if (failure instanceof Refusal refusal) {
      return refusal.status;
    }
    if (failure instanceof NoSuchObjectException) {
      return 404;
    }
    if (failure instanceof OutOfDateException) {
      return 409;
    }
    return KubeException.behind(failure)
        .map(refusal ->
            refusal.isForbidden() || refusal.isNotFound() || refusal.isConflict()
                ? refusal.code()
                : 502)
        .orElse(400);
  }
}
