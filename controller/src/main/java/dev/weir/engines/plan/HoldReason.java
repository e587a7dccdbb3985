package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;

/** The reasons of a Hold, and of the condition {@code PruneHeld}. */
public enum HoldReason {
  EMPTY_INVENTORY("EmptyInventory"),
  MASS_REMOVAL("MassRemoval"),
  DATA_LOSS("DataLoss");

  private final String word;

  HoldReason(String word) {
    this.word = word;
  }

  /** Whether a condition's reason says that too much would go, as opposed to something too dear. */
  public static boolean isMass(String reason) {
    return !reason.equals(DATA_LOSS.word);
  }

  /** Whether an owner's status says that it holds a mass removal. */
  public static boolean holdsMass(JsonNode owner) {
    return owner
        .at("/status/conditions")
        .valueStream()
        .anyMatch(condition ->
            condition.path("type").asText().equals("PruneHeld")
                && isMass(condition.path("reason").asText()));
  }

  @Override
  public String toString() {
    return word;
  }
}
