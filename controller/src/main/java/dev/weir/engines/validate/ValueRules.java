package dev.weir.engines.validate;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.weir.engines.builtin.BuiltInSchemas;
import dev.weir.values.pattern.Re2;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What a schema demands of one value, apart from its fields and entries. */
final class ValueRules {
  private static final int MOST_VALUES_LISTED = 8;

  private final Map<String, Optional<Pattern>> patterns = new HashMap<>();

  /** Labels repeat on most objects, and RE2 is slow. */
  private final Map<Pattern, Map<String, Boolean>> verdicts = new HashMap<>();

  /** The type that the value must have and lacks, such as "a string". */
  static Optional<String> wantedType(JsonNode value, JsonNode schema) {
    boolean whole = value.isNumber() && value.canConvertToExactIntegral();
    if (schema.has(BuiltInSchemas.QUANTITY)) {
      return unless(
          value.isNumber() || (value.isTextual() && Quantity.of(value).isPresent()),
          "a quantity such as 500m, 2 or 128Mi");
    }
    if (schema.path("x-kubernetes-int-or-string").asBoolean()) {
      return unless(whole || value.isTextual(), "a whole number or a string");
    }
    return switch (schema.path("type").asText()) {
      case "object" -> unless(value.isObject(), "a map");
      case "array" -> unless(value.isArray(), "a list");
      case "string" -> unless(value.isTextual(), "a string");
      case "boolean" -> unless(value.isBoolean(), "true or false");
      case "integer" -> unless(whole, "a whole number");
      case "number" -> unless(value.isNumber(), "a number");
      default -> Optional.empty();
    };
  }

  /** How to mend a value of the wrong type, where that can be told. */
  static String adviceOn(JsonNode value, JsonNode schema) {
    String text = value.asText();
    return switch (schema.path("type").asText()) {
      case "string" -> value.isValueNode() ? "; put it in quotes" : "";
      case "boolean" -> text.matches("true|false") ? "; remove the quotes" : "";
      case "integer", "number" ->
          value.isTextual() && text.matches("-?\\d+") ? "; remove the quotes" : "";
      case "array" -> "; start each entry with \"- \"";
      default -> "";
    };
  }

  /** The demand that a value of the right type does not meet, such as "must be at least 1". */
  Optional<String> brokenBy(JsonNode value, JsonNode schema) {
    JsonNode allowed = schema.path("enum");
    if (!allowed.isEmpty() && value.isValueNode() && !isAmong(value, allowed)) {
      return Optional.of(
          allowed.size() > MOST_VALUES_LISTED
              ? "must be one of the %d values that its schema lists".formatted(allowed.size())
              : allowed
                  .valueStream()
                  .map(JsonNode::asText)
                  .collect(Collectors.joining(", ", "must be one of ", "")));
    }
    return switch (value.getNodeType()) {
      case STRING -> ofText(value.asText(), schema);
      case NUMBER -> ofNumber(value.asDouble(), schema);
      case ARRAY -> ofSize(value.size(), schema, "minItems", "maxItems", "entries");
      case OBJECT -> ofSize(value.size(), schema, "minProperties", "maxProperties", "fields");
      default -> Optional.empty();
    };
  }

  private static boolean isAmong(JsonNode value, JsonNode allowed) {
    for (JsonNode one : allowed) {
      if ((one.isNumber() && value.isNumber())
          ? one.asDouble() == value.asDouble()
          : one.asText().equals(value.asText())) {
        return true;
      }
    }
    return false;
  }

  private Optional<String> ofText(String text, JsonNode schema) {
    if (schema.has("pattern") && !matches(schema.path("pattern").asText(), text)) {
      return Optional.of(demandOf(schema));
    }
    if (schema.path("format").asText().equals("byte") && !isBase64(text)) {
      return Optional.of("must be in base64");
    }
    return schema.has("minLength") || schema.has("maxLength")
        ? ofSize(
            text.codePointCount(0, text.length()), schema, "minLength", "maxLength", "characters")
        : Optional.empty();
  }

  private static String demandOf(JsonNode schema) {
    String pattern = schema.path("pattern").asText();
    if (pattern.endsWith("(ms|s|m|h))+$")) {
      return "must be a duration in ms, s, m or h, such as 10m or 24h";
    }
    if (pattern.endsWith("(ms|s|m))+$")) {
      return "must be a duration in ms, s or m, such as 30s or 90m";
    }
    return schema.has(BuiltInSchemas.FORM)
        ? "must be " + schema.path(BuiltInSchemas.FORM).asText()
        : "must match " + pattern;
  }

  private boolean matches(String regex, String text) {
    return patterns
        .computeIfAbsent(regex, ValueRules::compile)
        .map(pattern ->
            verdicts
                .computeIfAbsent(pattern, _ -> new HashMap<>())
                .computeIfAbsent(text, _ -> pattern.matcher(text).find()))
        .orElse(true);
  }

  private static Optional<Pattern> compile(String regex) {
    try {
      return Optional.of(Re2.compile(regex));
    } catch (PatternSyntaxException _) {
      return Optional.empty();
    }
  }

  private static boolean isBase64(String text) {
    String joined = text.replace("\n", "").replace("\r", "");
    try {
      var _ = Base64.getDecoder().decode(joined);
      return joined.length() % 4 == 0;
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  private static Optional<String> ofNumber(double number, JsonNode schema) {
    JsonNode least = schema.path("minimum");
    JsonNode most = schema.path("maximum");
    boolean above = schema.path("exclusiveMinimum").asBoolean();
    boolean below = schema.path("exclusiveMaximum").asBoolean();
    if (least.isNumber() && (above ? number <= least.asDouble() : number < least.asDouble())) {
      return Optional.of((above ? "must be more than " : "must be at least ") + least.asText());
    }
    if (most.isNumber() && (below ? number >= most.asDouble() : number > most.asDouble())) {
      return Optional.of((below ? "must be less than " : "must be at most ") + most.asText());
    }
    return Optional.empty();
  }

  private static Optional<String> ofSize(
      int size, JsonNode schema, String least, String most, String unit) {
    if (size < schema.path(least).asLong(0)) {
      return Optional.of("must have %s or more %s".formatted(schema.path(least).asText(), unit));
    }
    if (size > schema.path(most).asLong(Long.MAX_VALUE)) {
      return Optional.of("must have at most %s %s".formatted(schema.path(most).asText(), unit));
    }
    return Optional.empty();
  }

  private static Optional<String> unless(boolean fits, String type) {
    return fits ? Optional.empty() : Optional.of(type);
  }
}
