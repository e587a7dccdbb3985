package dev.weir.values.manifest;

import dev.weir.api.kustomize.HistoryEntry;
import dev.weir.api.meta.GoDuration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The run that put an entry at the top of a Kustomization's {@code status.history}. Flux's own
 * fields do not tell it: they have the last revision with that build, which may be of a commit to
 * other files, and a revert reuses an old entry.
 *
 * @param time when it began
 * @param revision of the commit, where an artifact was made from one. Empty if it is not known.
 */
public record FirstRun(Instant time, String revision, Optional<CommitInfo> commit) {
  private static final String TIME = "dev.weir.first.time";
  private static final String REVISION = "dev.weir.first.revision";

  /** What Weir has recorded, or else what follows from Flux's fields. */
  public static FirstRun of(HistoryEntry entry) {
    Map<String, String> metadata = entry.metadata();
    if (isRecordedIn(entry)) {
      return new FirstRun(
          timeOf(metadata.getOrDefault(TIME, "")),
          metadata.getOrDefault(REVISION, ""),
          CommitInfo.in(metadata));
    }
    Instant end = timeOf(entry.firstReconciled());
    return entry.totalReconciliations() == 1
        ? new FirstRun(startOf(entry, end), lastRevisionOf(entry), Optional.empty())
        : new FirstRun(end, "", Optional.empty());
  }

  /** Whether Weir has written the entry, and not Flux. */
  public static boolean isRecordedIn(HistoryEntry entry) {
    return entry.metadata().containsKey(TIME);
  }

  private static Instant startOf(HistoryEntry entry, Instant end) {
    try {
      return end.minusSeconds(GoDuration.parse(entry.lastReconciledDuration()).toSeconds());
    } catch (IllegalArgumentException _) {
      return end;
    }
  }

  /** The last revision that gave an entry's build. */
  public static String lastRevisionOf(HistoryEntry entry) {
    return entry
        .metadata()
        .getOrDefault("originRevision", entry.metadata().getOrDefault("revision", ""));
  }

  public Map<String, String> asMetadata() {
    Map<String, String> metadata = new HashMap<>(Map.of(TIME, time.toString(), REVISION, revision));
    commit.map(CommitInfo::asMetadata).ifPresent(metadata::putAll);
    return metadata;
  }

  private static Instant timeOf(String text) {
    try {
      return Instant.parse(text);
    } catch (DateTimeParseException _) {
      return Instant.EPOCH;
    }
  }
}
