package dev.weir.services.ownership;

import dev.weir.services.desired.Rendered;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;

/** What can be told of one owner's objects at this moment. */
sealed interface Outlook {
  /** It has nothing new to apply, so it wants what its inventory lists. */
  record AsInventory() implements Outlook {}

  record Known(Rendered objects) implements Outlook {}

  record Broken(Predicate<ObjectId> mayWant) implements Outlook {}

  /**
   * Its objects are not known yet.
   *
   * @param why completes "which ..."
   * @param occasion differs for each new wait of the same owner, so that its time starts anew
   * @param failingSince when the awaited thing began to fail, if it does
   */
  record Waiting(String why, Object occasion, Scope scope, Optional<Instant> failingSince)
      implements Outlook {}

  /** Which objects stay for a waiting owner once the first seconds have passed. */
  enum Scope {
    /** Those in its namespaces and those without one, for some minutes. */
    NEARBY,
    /** All, for some minutes. */
    EVERYWHERE,
    /** All, for as long as it takes. */
    INDEFINITE
  }
}
