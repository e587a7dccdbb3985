package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.api.kustomize.HistoryEntry;
import dev.weir.api.meta.ApiJson;
import dev.weir.engines.gate.WaitReason;
import dev.weir.services.query.Timeline.Change;
import dev.weir.services.release.Release;
import dev.weir.values.manifest.FirstRun;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads changes out of statuses, Helm's records and events. */
final class Changes {
  /** Failures that come before a build or a release, and so leave no entry in a history. */
  static final Set<String> UNRECORDED = Set.of("BuildFailed", "ArtifactFailed");

  static final Set<String> WORKED = Set.of(Change.SUCCEEDED, "RolledBack");
  static final String PINNED = "Pinned";

  private static final String FAILED = "Failed";

  /** A watch keeps the same node until its object changes, so a live timeline reads each once. */
  private static final Cache<JsonNode, List<Change>> READ =
      Caffeine.newBuilder().weakKeys().build();

  private Changes() {}

  /** What an owner's status tells, the newest first. */
  static List<Change> of(FluxObject owner) {
    return READ.get(owner.json(), _ -> List.copyOf(read(owner)));
  }

  private static List<Change> read(FluxObject owner) {
    List<JsonNode> history = owner.json().at("/status/history").valueStream().toList();
    List<Change> changes = new ArrayList<>();
    if (owner.is("Kustomization")) {
      for (int i = 0; i < history.size(); i++) {
        changes.add(
            ofBuild(
                owner.id(),
                ApiJson.decode(history.get(i), HistoryEntry.class),
                i + 1 < history.size()
                    ? FluxObject.timeOf(history.get(i + 1).path("lastReconciled"))
                    : Optional.empty(),
                i > 0));
      }
    } else if (owner.is("HelmRelease")) {
      history.forEach(
          snapshot -> ofSnapshot(owner.id(), snapshot, !changes.isEmpty()).ifPresent(changes::add));
    }
    present(owner, changes).ifPresent(changes::addFirst);
    return changes;
  }

  /** A revert reuses an old entry, which cannot have begun before the next one ended. */
  private static Change ofBuild(
      ObjectId owner, HistoryEntry entry, Optional<Instant> notBefore, boolean isPast) {
    FirstRun first = FirstRun.of(entry);
    boolean isExact = !first.revision().isEmpty();
    String outcome = outcomeOf(entry.lastReconciledStatus());
    return new Change(
        notBefore.filter(time -> !isExact && time.isAfter(first.time())).orElse(first.time()),
        owner,
        isExact ? first.revision() : FirstRun.lastRevisionOf(entry),
        isExact,
        outcome,
        first.commit(),
        versionOf(entry),
        isPast && outcome.equals(Change.SUCCEEDED));
  }

  /** An artifact that was made from a commit is shown by the commit, and fetched by its digest. */
  static String versionOf(HistoryEntry entry) {
    String first = FirstRun.of(entry).revision();
    return first.isEmpty() || entry.metadata().containsKey("originRevision")
        ? entry.metadata().getOrDefault("revision", "")
        : first;
  }

  private static String outcomeOf(String reason) {
    return reason.equals("ReconciliationSucceeded") ? Change.SUCCEEDED : reason;
  }

  private static Optional<Change> ofSnapshot(ObjectId owner, JsonNode snapshot, boolean isPast) {
    boolean failedTests = snapshot.path("testHooks").findValuesAsText("phase").contains(FAILED);
    String outcome =
        failedTests
            ? "TestFailed"
            : outcomeOf(
                snapshot.path("status").asText(),
                snapshot.path("action").asText().equals("rollback"));
    return FluxObject.timeOf(snapshot.path("lastDeployed"))
        .map(time ->
            ofStored(
                snapshot.path("version").asInt(),
                isPast,
                time,
                owner,
                snapshot.path("chartName").asText() + "@" + snapshot.path("chartVersion").asText(),
                outcome));
  }

  static Optional<Change> of(ObjectId owner, Release release) {
    return release
        .time("last_deployed")
        .map(time ->
            ofStored(
                release.version(),
                true,
                time.truncatedTo(ChronoUnit.SECONDS),
                owner,
                release.chart("name") + "@" + release.chart("version"),
                release.description().contains(" failed: ")
                    ? FAILED
                    : outcomeOf(
                        release.status(), release.description().startsWith("Rollback to"))));
  }

  private static Change ofRevision(Instant time, ObjectId owner, String revision, String outcome) {
    String version = owner.kind().equals("Kustomization") ? revision : "";
    return new Change(time, owner, revision, true, outcome, Optional.empty(), version, false);
  }

  private static Change ofStored(
      int number, boolean isPast, Instant time, ObjectId owner, String chart, String outcome) {
    boolean restorable = isPast && WORKED.contains(outcome);
    return new Change(
        time, owner, chart, true, outcome, Optional.empty(), Integer.toString(number), restorable);
  }

  private static String outcomeOf(String helmStatus, boolean isRollback) {
    return switch (helmStatus) {
      case Release.DEPLOYED, Release.SUPERSEDED -> isRollback ? "RolledBack" : Change.SUCCEEDED;
      case Release.FAILED -> FAILED;
      case Release.UNINSTALLED, Release.UNINSTALLING -> "Uninstalled";
      default -> "Progressing";
    };
  }

  /** What only the Ready condition tells: of an owner with no history, or of an early failure. */
  private static Optional<Change> present(FluxObject owner, List<Change> recorded) {
    String attempted = owner.status("lastAttemptedRevision");
    String revision = attempted.isEmpty() ? owner.status("lastAppliedRevision") : attempted;
    return owner
        .ready()
        .filter(ready -> !revision.isEmpty() && !ready.status().equals("Unknown"))
        .filter(ready -> !WaitReason.isOne(ready.reason()))
        .filter(ready -> recorded.isEmpty() || isUnrecorded(ready.reason(), recorded.getFirst()))
        .flatMap(ready ->
            ready
                .since()
                .map(time ->
                    ofRevision(
                        time,
                        owner.id(),
                        revision,
                        ready.isTrue() ? Change.SUCCEEDED : ready.reason())));
  }

  /** Helm stores no revision for a chart that does not render. */
  private static boolean isUnrecorded(String reason, Change newest) {
    return reason.equals("BuildFailed")
        || (reason.equals("UpgradeFailed") && !newest.outcome().equals(FAILED));
  }

  /** The revision that an owner is pinned to, or else the one that waits, with the reason. */
  static Optional<Change> ofHeld(FluxObject owner, String waiting) {
    return owner
        .gating()
        .heldChange()
        .flatMap(held ->
            held.since()
                .map(time ->
                    WaitReason.ROLLED_BACK.is(held.reason())
                        ? ofRevision(time, owner.id(), owner.revision(), PINNED)
                        : ofRevision(time, owner.id(), waiting, held.reason())));
  }

  /** A failed build that only an event remembers. */
  static Optional<Change> ofEvent(JsonNode event) {
    String revision = revisionOf(event);
    return FluxObject.timeOf(event.path("firstTimestamp"))
        .filter(_ -> UNRECORDED.contains(event.path("reason").asText()) && !revision.isEmpty())
        .map(time -> ofRevision(time, subjectOf(event), revision, event.path("reason").asText()));
  }

  static String revisionOf(JsonNode event) {
    JsonNode annotations = event.at("/metadata/annotations");
    String group = subjectOf(event).group();
    return annotations
        .path(group + "/originRevision")
        .asText(annotations.path(group + "/revision").asText(""));
  }

  static ObjectId subjectOf(JsonNode event) {
    JsonNode about = event.path("involvedObject");
    return new ObjectId(
        ObjectId.groupOf(about.path("apiVersion").asText()),
        about.path("kind").asText(),
        about.path("namespace").asText(""),
        about.path("name").asText());
  }

  static boolean isFailure(Change change) {
    return !WORKED.contains(change.outcome())
        && !Set.of("Progressing", "Uninstalled").contains(change.outcome());
  }
}
