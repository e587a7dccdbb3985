package dev.weir.engines.gate;

import java.util.Optional;
import java.util.stream.Stream;

/** Why a change waits, as conditions and Holds name it. Of several, the first is shown. */
public enum WaitReason {
  POLICY_INVALID("PolicyInvalid"),
  ROLLED_BACK("RolledBack"),
  AWAITING_APPROVAL("AwaitingApproval"),
  OUTSIDE_WINDOW("OutsideWindow"),
  AWAITING_PROMOTION("AwaitingPromotion"),
  DEPENDENCY_HELD("DependencyHeld");

  private final String text;

  WaitReason(String text) {
    this.text = text;
  }

  public static boolean isOne(String reason) {
    return of(reason).isPresent();
  }

  public static Optional<WaitReason> of(String reason) {
    return Stream.of(values()).filter(each -> each.is(reason)).findFirst();
  }

  public boolean is(String reason) {
    return text.equals(reason);
  }

  @Override
  public String toString() {
    return text;
  }
}
