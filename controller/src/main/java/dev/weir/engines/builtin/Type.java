package dev.weir.engines.builtin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;

/** The Go type of a field, as far as it shows in JSON. */
sealed interface Type {
  /** What a null becomes when Go reads it and writes it again. */
  default JsonNode zero() {
    return NullNode.getInstance();
  }

  /**
   * Whether {@code omitempty} leaves this value out, which is not null. A value of another type is
   * never empty, so the API server gets to refuse it.
   */
  default boolean isEmpty(JsonNode value) {
    return false;
  }

  enum Scalar implements Type {
    STRING,
    BYTES,
    BOOLEAN,
    NUMBER,
    QUANTITY,
    INTORSTRING,
    /** A time, or JSON of any shape. */
    OPAQUE;

    @Override
    public JsonNode zero() {
      return switch (this) {
        case STRING -> TextNode.valueOf("");
        case BOOLEAN -> BooleanNode.FALSE;
        case NUMBER, INTORSTRING -> IntNode.valueOf(0);
        case QUANTITY -> TextNode.valueOf("0");
        case BYTES, OPAQUE -> NullNode.getInstance();
      };
    }

    @Override
    public boolean isEmpty(JsonNode value) {
      return switch (this) {
        case STRING -> value.isTextual() && value.asText().isEmpty();
        // Base64 skips line breaks, and bytes may also be written as a list.
        case BYTES ->
            value.isTextual()
                ? value.asText().chars().allMatch(c -> c == '\n' || c == '\r')
                : value.isArray() && value.isEmpty();
        case BOOLEAN -> value.isBoolean() && !value.asBoolean();
        case NUMBER -> value.isNumber() && value.asDouble() == 0;
        case QUANTITY, INTORSTRING, OPAQUE -> false;
      };
    }
  }

  /** It tells "not set" from a zero, so only null is empty: {@code replicas: 0} means zero. */
  record Pointer(Type target) implements Type {}

  record ListOf(Type item) implements Type {
    @Override
    public boolean isEmpty(JsonNode value) {
      return value.isArray() && value.isEmpty();
    }
  }

  record MapOf(Type item) implements Type {
    @Override
    public boolean isEmpty(JsonNode value) {
      return value.isObject() && value.isEmpty();
    }
  }

  /** Its name is its key in the {@link TypeTable}. */
  record Struct(String name) implements Type {
    @Override
    public JsonNode zero() {
      return JsonNodeFactory.instance.objectNode();
    }
  }
}
