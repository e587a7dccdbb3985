package dev.weir.engines.gate;

import dev.weir.api.policy.ApprovalSpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The gates that need nothing but the policies, the time and the plan's approval. */
public final class Checks {
  private Checks() {}

  /** All policies must agree. An override passes their windows and nothing else. */
  public static List<Wait> waits(
      List<Policy> policies, Optional<ApprovalSpec> approval, Instant now) {
    List<Wait> waits = new ArrayList<>();
    List<Policy> readable = new ArrayList<>();
    for (Policy policy : policies) {
      String name = policy.key().toString();
      if (policy.problem().isPresent()) {
        String message =
            "DeployPolicy %s cannot be read: %s".formatted(name, policy.problem().get());
        waits.add(new Wait(WaitReason.POLICY_INVALID, name, message, Optional.empty()));
        continue;
      }
      readable.add(policy);
      if (policy.needsApproval() && approval.isEmpty()) {
        String message = "DeployPolicy %s asks for an approval".formatted(name);
        waits.add(new Wait(WaitReason.AWAITING_APPROVAL, name, message, Optional.empty()));
      }
    }
    if (approval.filter(ApprovalSpec::override).isEmpty()) {
      waits.addAll(Windows.waits(readable, now));
    }
    return waits;
  }

  /** When a change goes if nobody does anything: once all its waits are over, in an open window. */
  public static Optional<Instant> goesAt(List<Wait> waits, List<Policy> windows) {
    return waits.stream().allMatch(wait -> wait.until().isPresent())
        ? waits.stream()
            .flatMap(wait -> wait.until().stream())
            .max(Comparator.naturalOrder())
            .flatMap(last -> Windows.nextOpen(windows, last))
        : Optional.empty();
  }
}
