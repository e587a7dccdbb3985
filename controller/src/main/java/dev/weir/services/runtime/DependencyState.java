package dev.weir.services.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.engines.gate.WaitReason;
import dev.weir.values.manifest.ObjectId;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** How one dependency stands for its dependant. */
sealed interface DependencyState {
  DependencyState READY = new Ready();

  record Ready() implements DependencyState {}

  record Held(ObjectId owner) implements DependencyState {}

  /**
   * The dependant must wait.
   *
   * @param why completes "dependency 'x' ..."
   * @param id empty while its kind is not known
   * @param isMistake whether waiting is unlikely to help, so that it deserves a Warning
   */
  record Unmet(String why, Optional<ObjectId> id, boolean isMistake) implements DependencyState {
    static final String MISSING = "not found";

    Unmet(String why, ObjectId id) {
      this(why, Optional.of(id), false);
    }

    boolean isMissing() {
      return why.startsWith(MISSING);
    }
  }

  /** For an owner that exists, and holds no change. */
  static DependencyState ofOwner(JsonNode owner, BooleanSupplier isBehind) {
    if (!isReady(owner)) {
      return new Unmet("is not ready", ObjectId.of(owner));
    }
    return isBehind.getAsBoolean()
        ? new Unmet("revision is not up to date", ObjectId.of(owner))
        : READY;
  }

  /**
   * The reason of a ChangeHeld condition that dependants must wait behind, if the owner has one for
   * its present spec.
   */
  static Optional<String> holdOf(JsonNode owner) {
    return conditionOf(owner, Status.CHANGE_HELD)
        .filter(condition -> isCurrent(condition, owner))
        .filter(condition ->
            isTrue(condition) || WaitReason.DEPENDENCY_HELD.is(condition.path("reason").asText()))
        .map(condition -> condition.path("reason").asText());
  }

  private static boolean isReady(JsonNode owner) {
    // Only the conditions of an ArtifactGenerator say which generation it has read.
    boolean isGenerator =
        ObjectId.of(owner).is(ArtifactGenerator.KIND.group(), ArtifactGenerator.KIND.kind());
    return conditionOf(owner, Status.READY)
        .filter(
            ready -> isTrue(ready) && isCurrent(isGenerator ? ready : owner.path("status"), owner))
        .isPresent();
  }

  private static boolean isCurrent(JsonNode observer, JsonNode owner) {
    return observer.path("observedGeneration").asLong(-1)
        == owner.at("/metadata/generation").asLong();
  }

  private static boolean isTrue(JsonNode condition) {
    return condition.path("status").asText().equals("True");
  }

  private static Optional<JsonNode> conditionOf(JsonNode owner, String type) {
    return owner
        .at("/status/conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asText().equals(type))
        .findFirst();
  }
}
