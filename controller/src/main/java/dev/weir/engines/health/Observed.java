package dev.weir.engines.health;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.time.DateTimeException;
import java.time.Instant;

/** A live object, read leniently: a custom resource's status may have any shape. */
public record Observed(JsonNode json) {

  /** One of an object's conditions; all empty if it has none of the type. */
  public record Condition(String type, String status, String reason, String message) {
    public boolean isTrue() {
      return status.equals("True");
    }

    public boolean isFalse() {
      return status.equals("False");
    }

    /** The most telling text that it has. */
    public String explanation() {
      if (!message.isEmpty()) {
        return message;
      }
      return reason.isEmpty() ? type + " is " + status : reason;
    }
  }

  public Condition condition(String type) {
    JsonNode found =
        json.at("/status/conditions")
            .valueStream()
            .filter(each -> each.path("type").asText("").equals(type))
            .findFirst()
            .orElse(MissingNode.getInstance());
    return new Condition(
        type,
        found.path("status").asText(""),
        found.path("reason").asText(""),
        found.path("message").asText(""));
  }

  /** A number in the status; zero when absent. */
  public long count(String field) {
    return json.path("status").path(field).asLong();
  }

  public long wantedReplicas() {
    return json.at("/spec/replicas").asLong(1);
  }

  public String text(String pointer) {
    return json.at(pointer).asText("");
  }

  /** A timestamp; the epoch when absent or unreadable. */
  public Instant time(String pointer) {
    try {
      return Instant.parse(text(pointer));
    } catch (DateTimeException _) {
      return Instant.EPOCH;
    }
  }

  public boolean has(String pointer) {
    return !json.at(pointer).isMissingNode() && !json.at(pointer).isNull();
  }
}
