package dev.weir.features.kustomization;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.kustomize.HistoryEntry;
import dev.weir.api.kustomize.KustomizationStatus;
import dev.weir.api.meta.GoDuration;
import dev.weir.services.desired.Build;
import dev.weir.values.manifest.FirstRun;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** {@code status.history}: the last few outcomes, one entry for each build and result. */
final class History {
  static final String SUCCEEDED = "ReconciliationSucceeded";
  private static final int LENGTH = 5;

  private History() {}

  static boolean lastSucceededWith(KustomizationStatus status, Build build) {
    return status.history().stream()
        .findFirst()
        .filter(entry -> matches(entry, build, SUCCEEDED))
        .isPresent();
  }

  static List<HistoryEntry> after(
      KustomizationStatus status, Build build, String result, Revision revision, Duration took) {
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    Optional<HistoryEntry> earlier =
        status.history().stream().filter(entry -> matches(entry, build, result)).findFirst();
    // An entry's revision moves on with each commit that leaves the build alone.
    FirstRun first =
        status.history().stream()
            .findFirst()
            .filter(entry -> matches(entry, build, result))
            .map(FirstRun::of)
            .orElseGet(() ->
                new FirstRun(
                    Instant.now().minus(took).truncatedTo(ChronoUnit.SECONDS),
                    Objects.requireNonNullElse(revision.origin(), revision.name()),
                    revision.commit()));
    Map<String, String> metadata = new TreeMap<>(revision.asMetadata());
    metadata.putAll(first.asMetadata());
    HistoryEntry latest =
        new HistoryEntry(
            build.digest(),
            earlier.map(HistoryEntry::firstReconciled).orElse(now),
            now,
            GoDuration.format(took.truncatedTo(ChronoUnit.MICROS)),
            result,
            metadata,
            earlier.map(HistoryEntry::totalReconciliations).orElse(0L) + 1);
    return Stream.concat(
            Stream.of(latest),
            status.history().stream().filter(entry -> !matches(entry, build, result)))
        .limit(LENGTH)
        .toList();
  }

  /**
   * The history with a checkpoint, if there is one, in its newest entry, and with none elsewhere.
   */
  static JsonNode with(JsonNode history, Optional<Checkpoint> checkpoint) {
    JsonNode result = history.deepCopy();
    result.forEach(entry -> entry.withObjectProperty("metadata").remove(Checkpoint.KEY));
    checkpoint.ifPresent(
        found -> result.path(0).withObjectProperty("metadata").put(Checkpoint.KEY, found.text()));
    return result;
  }

  private static boolean matches(HistoryEntry entry, Build build, String result) {
    return entry.digest().equals(build.digest()) && entry.lastReconciledStatus().equals(result);
  }
}
