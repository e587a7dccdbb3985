package dev.weir.services.action;

/** One action on one object, as that was when the request came. */
interface Procedure {

  /** Leaves the cluster as it has found it. */
  void describe(ActionEffect.Builder effect) throws InterruptedException;

  /** Returns within a minute, also if no controller runs. */
  ActionOutcome carryOut(ActionChoices choices) throws InterruptedException;

  /** Fails unless the effect is still the one that the person has seen. */
  default void requireUnchanged(ActionChoices choices) throws InterruptedException {
    ActionEffect.Builder now = new ActionEffect.Builder();
    describe(now);
    choices.requirePlanOf(now.build());
  }
}
