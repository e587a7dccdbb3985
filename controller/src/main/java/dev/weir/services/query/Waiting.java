package dev.weir.services.query;

import dev.weir.api.hold.HeldChange;
import dev.weir.values.manifest.CommitInfo;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The changes and prunes that are held, without their objects.
 *
 * @param holds those that need a person first, and among them those that delete
 * @param notes what could not be seen
 */
public record Waiting(List<Item> holds, List<String> notes) {

  /**
   * One Hold.
   *
   * @param state HELD if it needs a person, and GATED if it goes by itself
   * @param revision that would be applied; empty for a prune, like {@code appliedRevision}
   * @param count of its objects
   * @param deletes how many of its listed objects would be deleted
   */
  public record Item(
      ObjectId hold,
      ObjectId owner,
      String token,
      boolean prune,
      State state,
      String reason,
      String summary,
      List<HeldChange.Cause> waits,
      Optional<Instant> since,
      Optional<Instant> goesAt,
      String appliedRevision,
      String revision,
      Optional<CommitInfo> commit,
      int count,
      int deletes) {}
}
