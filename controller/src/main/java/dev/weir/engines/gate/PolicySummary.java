package dev.weir.engines.gate;

import dev.weir.api.meta.GoDuration;
import dev.weir.api.policy.Predecessor;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a policy that can be read does at one moment, in words.
 *
 * @param until when those words change
 */
public record PolicySummary(String message, Optional<Instant> until) {
  public static PolicySummary of(Policy policy, Instant now) {
    List<String> clauses = new ArrayList<>();
    Optional<Instant> until = Optional.empty();
    if (policy.hasWindows()) {
      PolicySummary windows = ofWindows(policy, now);
      clauses.add(windows.message());
      until = windows.until();
    }
    if (policy.needsApproval()) {
      clauses.add("each change needs an approval");
    }
    policy.after().forEach(each -> clauses.add("changes go after " + describe(policy, each)));
    if (policy.rollsBack()) {
      clauses.add("a change that fails is rolled back");
    }
    String text = clauses.isEmpty() ? "it has no gate" : String.join("; ", clauses);
    return new PolicySummary(Character.toUpperCase(text.charAt(0)) + text.substring(1), until);
  }

  /** Whether its windows are open, and until when. */
  public static PolicySummary ofWindows(Policy policy, Instant now) {
    List<Wait> waits = Windows.waits(List.of(policy), now);
    if (waits.isEmpty()) {
      Optional<Instant> closes = Windows.nextClose(policy, now);
      return new PolicySummary("open" + closes.map(time -> " until " + time).orElse(""), closes);
    }
    Wait wait = waits.getFirst();
    return new PolicySummary(
        "closed%s, since %s"
            .formatted(
                wait.until().map(time -> " until " + time).orElse(" with no end in sight"),
                wait.message()),
        wait.until());
  }

  /** A predecessor of a policy, with its soak time. */
  public static String describe(Policy policy, Predecessor predecessor) {
    return policy.nameOf(predecessor)
        + (GoDuration.parse(predecessor.soak()).isZero()
            ? ""
            : ", with a soak of " + predecessor.soak());
  }
}
