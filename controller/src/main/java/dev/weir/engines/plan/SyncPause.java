package dev.weir.engines.plan;

import dev.weir.values.manifest.CommitInfo;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.Optional;

/**
 * Somebody's word that Weir is to leave an object alone for a while. {@link PauseMarks} stores it.
 *
 * @param until empty if it cannot be read. Such a pause never ends by itself, since a guess could
 *     undo a hot-fix.
 * @param by may be empty, and so may the reason
 */
public record SyncPause(ObjectId object, Optional<Instant> until, String by, String reason) {
  public static final int LONGEST_TEXT = 300;

  /** Anybody who may annotate an object writes these, and a condition has one line for each. */
  public SyncPause {
    by = oneLine(by);
    reason = oneLine(reason);
  }

  private static String oneLine(String text) {
    return CommitInfo.cut(text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ").strip(), LONGEST_TEXT);
  }

  public boolean isInForce(Instant now) {
    return until.map(now::isBefore).orElse(true);
  }

  public boolean isUnreadable() {
    return until.isEmpty();
  }

  /** A sentence without its subject: {@code is paused by ana until 2027-01-04T18:00:00Z: why}. */
  public String describe() {
    return "is paused"
        + (by.isEmpty() ? "" : " by " + by)
        + until
            .map(end -> " until " + end)
            .orElse(
                " with no end, since its pause has no time such as 2030-01-31T18:00:00Z (run weir pause or weir resume on it)")
        + (reason.isEmpty() ? "" : ": " + reason);
  }

  @Override
  public String toString() {
    return object + " " + describe();
  }
}
