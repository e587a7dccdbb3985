package dev.weir.services.gate;

import java.util.Optional;

/** What a run may write. */
public sealed interface Admission {
  /** The objects that may be written and of which none may be pruned. */
  default Optional<VersionSnapshot> healed() {
    return switch (this) {
      case Heal heal -> Optional.of(heal.applied());
      case Rest rest -> rest.settled();
      case Apply _, Restore _ -> Optional.empty();
    };
  }

  /** What the owner wants now: it is no change, or it has passed the gates. */
  record Apply() implements Admission {}

  /** The target of a rollback, with the prune that this takes. */
  record Restore(VersionSnapshot target) implements Admission {}

  /** What is applied already, while a change waits. Nothing is pruned. */
  record Heal(VersionSnapshot applied) implements Admission {}

  /**
   * A change waits, and the cluster has no version whole. End the run with {@link Passage#rest}.
   *
   * @param settled the objects that are the same in all that may be applied, and so can be healed
   */
  record Rest(Optional<VersionSnapshot> settled) implements Admission {}
}
