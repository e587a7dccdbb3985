package dev.weir.services.gate;

import dev.weir.api.policy.ApprovalSpec;
import dev.weir.engines.gate.Wait;
import dev.weir.engines.gate.WaitReason;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What the gates say to one plan.
 *
 * @param waits the gravest first; none if it may go
 * @param goesAt when it goes by itself, if that is known
 */
record Verdict(
    String token, List<Wait> waits, Optional<Instant> goesAt, Optional<ApprovalSpec> approval) {
  /** For a plan that no policy was asked about. */
  static Verdict only(String token, List<Wait> waits) {
    return new Verdict(token, waits, Optional.empty(), Optional.empty());
  }

  boolean passes() {
    return waits.isEmpty();
  }

  WaitReason reason() {
    return waits.getFirst().reason();
  }

  String summary() {
    return waits.stream().map(Wait::message).collect(Collectors.joining("; "));
  }

  /** Who let it pass, as the end of a sentence. */
  String consent() {
    return approval
        .map(given ->
            (given.override() ? ", with an override by " : ", approved by ")
                + given.approver()
                + (given.reason().isEmpty() ? "" : ": " + given.reason()))
        .orElse("");
  }
}
