package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.services.query.FluxObject.Condition;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the failure that a Ready condition does not show. After a rollback Flux says there only
 * that the rollback succeeded. During a retry Ready is Unknown, and so it is for most of the time
 * if each try waits for a timeout.
 */
final class HiddenFailure {
  private HiddenFailure() {}

  static Optional<Condition> behind(Condition ready, FluxObject owner) {
    if (ready.isTrue()) {
      return Optional.empty();
    }
    if (ready.reason().endsWith("Succeeded")) {
      return ofAction(owner);
    }
    if (!ready.reason().equals("Progressing")) {
      return Optional.empty();
    }
    return owner.is("HelmRelease") ? ofRelease(ready, owner) : ofLastRun(ready, owner);
  }

  private static Optional<Condition> ofAction(FluxObject release) {
    return Stream.of("Released", "TestSuccess")
        .flatMap(type -> release.condition(type).stream())
        .filter(condition -> condition.reason().endsWith("Failed"))
        .findFirst();
  }

  /** A new spec, chart or value sets the counts of failures back. */
  private static Optional<Condition> ofRelease(Condition ready, FluxObject release) {
    JsonNode status = release.json().path("status");
    boolean isUpgrade = status.path("upgradeFailures").asInt() > 0;
    if (!isUpgrade && status.path("installFailures").asInt() == 0) {
      return Optional.empty();
    }
    String reason = isUpgrade ? "UpgradeFailed" : "InstallFailed";
    return ofAction(release).or(() -> Optional.of(retry(ready, reason, ready.changed())));
  }

  private static Optional<Condition> ofLastRun(Condition ready, FluxObject kustomization) {
    JsonNode last = kustomization.json().at("/status/history/0");
    String reason = last.path("lastReconciledStatus").asText();
    boolean isEditedSince =
        FluxObject.timeOf(last.path("lastReconciled"))
            .flatMap(end -> kustomization.editedAt().filter(end::isBefore))
            .isPresent();
    return reason.endsWith("Failed")
            && !isEditedSince
            && last.at("/metadata/revision")
                .asText()
                .equals(kustomization.status("lastAttemptedRevision"))
        ? Optional.of(retry(ready, reason, last.path("firstReconciled")))
        : Optional.empty();
  }

  private static Condition retry(Condition ready, String reason, JsonNode since) {
    return new Condition(
        "False", reason, "it is trying again after " + reason + ": " + ready.message(), since);
  }
}
