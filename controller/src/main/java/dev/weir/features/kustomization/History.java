package dev.weir.features.kustomization;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.kustomize.HistoryEntry;
import dev.weir.api.kustomize.KustomizationStatus;
import dev.weir.api.meta.GoDuration;
import dev.weir.engines.gate.Version;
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
  static final String VERSION = "weir.dev/version";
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

  /**
   * The history with the digest of a version in its newest entry. Flux's own digest leaves out what
   * the spec adds to a build, so it cannot tell the gates what is applied.
   */
  static JsonNode naming(JsonNode history, Version version) {
    JsonNode result = history.deepCopy();
    result.path(0).withObjectProperty("metadata").put(VERSION, version.digest());
    return result;
  }

  /** An entry that Flux wrote has only the digest of its build to go by. */
  static Version versionOf(HistoryEntry entry) {
    Map<String, String> metadata = entry.metadata();
    return new Version(
        metadata.getOrDefault(VERSION, entry.digest()), metadata.getOrDefault("revision", ""));
  }

  private static boolean matches(HistoryEntry entry, Build build, String result) {
    return entry.digest().equals(build.digest()) && entry.lastReconciledStatus().equals(result);
  }
}
