package dev.weir.values.manifest;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Changes a field of an object by its JSON pointer. */
public final class JsonFields {
  private JsonFields() {}

  /** The map or list that holds the field must exist. */
  public static void set(JsonNode object, JsonPointer field, JsonNode value) {
    JsonNode parent = object.at(field.head());
    if (parent instanceof ArrayNode list) {
      list.set(field.last().getMatchingIndex(), value);
    } else {
      ((ObjectNode) parent).set(field.last().getMatchingProperty(), value);
    }
  }
}
