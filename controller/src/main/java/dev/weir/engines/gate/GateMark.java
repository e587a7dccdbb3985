package dev.weir.engines.gate;

import dev.weir.api.meta.Condition;
import java.util.List;

/**
 * The condition {@code Gated}. An owner has it while the gates keep a record of it, so one without
 * it need not ask for a record.
 */
public final class GateMark {
  public static final String TYPE = "Gated";

  /** The reason while the owner carries out a change that has passed. */
  public static final String ADMITTED = "Admitted";

  /** The reason at all other times. */
  public static final String GUARDED = "Guarded";

  /** The reason of a release that waits for another owner to hand objects over. */
  public static final String AWAITING_HANDOVER = "AwaitingHandover";

  private GateMark() {}

  /** Whether an owner is rolled back, so that it will not apply what its source has. */
  public static boolean isPinned(List<Condition> conditions) {
    return conditions.stream()
        .anyMatch(condition ->
            condition.type().equals("ChangeHeld") && WaitReason.ROLLED_BACK.is(condition.reason()));
  }

  /**
   * Whether an owner wants all that it has, whatever its source says by now. Other owners must then
   * neither take nor prune those objects.
   */
  public static boolean keepsAll(List<Condition> conditions) {
    return conditions.stream()
        .anyMatch(
            condition -> condition.type().equals(TYPE) && !condition.reason().equals(ADMITTED));
  }

  /**
   * Whether others must wait for the owner to hand an object over. That holds also while it carries
   * out a change, since its source may already have the next. But two releases that swap objects
   * would wait for each other for ever, so one that waits after it has passed lets go.
   */
  public static boolean handsOverItself(List<Condition> conditions) {
    return keepsAll(conditions)
        || (conditions.stream().anyMatch(condition -> condition.type().equals(TYPE))
            && conditions.stream()
                .noneMatch(condition -> condition.reason().equals(AWAITING_HANDOVER)));
  }
}
