package dev.weir.services.gate;

import dev.weir.api.policy.ApprovalSpec;
import dev.weir.engines.gate.Checks;
import dev.weir.engines.gate.Policy;
import dev.weir.engines.gate.Wait;
import dev.weir.engines.gate.WaitReason;
import dev.weir.services.runtime.ReconcileContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Puts a plan before the gates of an owner's policies, and asks for a run when they may open. */
record Judge(Gates gates, ReconcileContext run, List<Policy> policies, Approvals approvals) {
  private static final Duration RECHECK = Duration.ofSeconds(30);

  /** Takes what the plan waits for besides windows and approval. */
  Verdict judge(String token, List<Wait> others) {
    return judge(token, others, _ -> true);
  }

  /** For a version that has passed before and is to be written again, which takes no approval. */
  Verdict judgeRepeat(String token) {
    return judge(token, List.of(), wait -> wait.reason() != WaitReason.AWAITING_APPROVAL);
  }

  private Verdict judge(String token, List<Wait> others, Predicate<Wait> counts) {
    Instant now = gates.clock().instant();
    List<Wait> waits = new ArrayList<>(others);
    Optional<ApprovalSpec> approval = policies.isEmpty() ? Optional.empty() : approvals.of(token);
    Checks.waits(policies, approval, now).stream().filter(counts).forEach(waits::add);
    if (waits.isEmpty() && approval.isPresent() && !approvals.areChecked()) {
      waits.add(
          new Wait(
              WaitReason.POLICY_INVALID,
              "",
              "no Approval counts, since the API server does not check who makes one; install the ValidatingAdmissionPolicy that comes with Weir's CRDs",
              Optional.empty()));
      run.waker().wakeWithin(RECHECK);
    }
    waits.sort(Comparator.comparing(Wait::reason));
    waits.stream()
        .flatMap(wait -> wait.until().stream())
        .filter(now::isBefore)
        .forEach(until -> run.waker().wakeWithin(Duration.between(now, until).plusMillis(5)));
    boolean isOverridden = approval.filter(ApprovalSpec::override).isPresent();
    return new Verdict(
        token, waits, Checks.goesAt(waits, isOverridden ? List.of() : policies), approval);
  }

  /** What the policies' {@code after} has a revision wait for. */
  List<Wait> promotionOf(String revision, Instant firstSeen) {
    return policies.stream()
        .filter(policy -> policy.problem().isEmpty())
        .flatMap(policy -> gates.promotions().waits(run, policy, revision, firstSeen).stream())
        .toList();
  }
}
