package dev.weir.engines.plan;

import dev.weir.values.manifest.ObjectId;
import java.util.List;

/** What happens to one object. */
public sealed interface Step {
  ObjectId id();

  /** Why, in words for the user. It names objects and fields, never a value. */
  String reason();

  record Create(ObjectId id, String reason) implements Step {}

  /** The reason is the list of fields that differ. */
  record Update(ObjectId id, String reason) implements Step {}

  /** Delete the object and create another, for the sake of an immutable field. */
  record Recreate(ObjectId id, String reason) implements Step {}

  /**
   * Delete the object.
   *
   * @param allowed if it is an owner, patterns for the data that its own deletion may take along
   */
  record Delete(ObjectId id, String reason, List<String> allowed) implements Step {}

  /** Give the object the labels of another owner, which has it in its inventory. */
  record Transfer(ObjectId id, String reason, OwnershipIndex.Claim heir) implements Step {}

  /** Delete the object once somebody approves. The reason is what it would take along, if known. */
  record Hold(ObjectId id, String reason) implements Step {}

  /** Leave the object as it is. */
  record Keep(ObjectId id, Why why, String reason) implements Step {}

  /** The grounds for leaving an object. The first six are for one that the owner wants. */
  enum Why {
    UNCHANGED,
    /** It is not to be written. */
    SKIPPED,
    /** It is not to be written for now. */
    PAUSED,
    /** Another owner holds it, and wants the same content. */
    SHARED,
    /** Another owner holds it, and wants other content. */
    CONTESTED,

    /** It has drifted, and is only to be reported. */
    DRIFTED,
    /** It does not exist. */
    GONE,
    /** It is no longer this owner's. */
    FOREIGN,
    /** It must never be deleted by this owner. */
    PROTECTED,
    /** It holds data, and its owner is going. */
    ABANDONED,
    /** It stays in the inventory, and a later plan decides. */
    WAITING
  }

  /** Whether an unwanted object stays in the inventory after this step. */
  default boolean keepsTracking() {
    return this instanceof Hold || (this instanceof Keep keep && keep.why() == Why.WAITING);
  }
}
