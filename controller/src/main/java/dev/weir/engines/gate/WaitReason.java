package dev.weir.engines.gate;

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

  public boolean is(String reason) {
    return text.equals(reason);
  }

  @Override
  public String toString() {
    return text;
  }
}
