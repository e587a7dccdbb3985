package dev.weir.engines.validate;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Tells where a field belongs that is spelt right, but is unknown where it stands. */
final class Misplaced {
  private static final int MOST_PLACES = 3;

  /** A map around the field, under its key or index. */
  record Level(String step, JsonNode map, JsonNode schema) {
    List<String> unsetFields() {
      return schema
          .path("properties")
          .propertyStream()
          .map(Map.Entry::getKey)
          .filter(key -> !map.has(key))
          .toList();
    }
  }

  private Misplaced() {}

  /** The levels start with the field's own map. The advice quotes only the schema's names. */
  static String adviceOn(String name, List<Level> levels) {
    Level own = levels.getFirst();
    if (levels.size() > 1 && levels.get(1).unsetFields().contains(name)) {
      return "; it belongs one level further out";
    }
    List<String> inner = fieldsThatHave(name, own.schema());
    if (!inner.isEmpty() && inner.size() <= MOST_PLACES) {
      return "; it belongs under " + String.join(" or ", inner);
    }
    // As secretName for name.
    List<String> longer =
        own.unsetFields().stream()
            .filter(field -> field.toLowerCase(Locale.ROOT).endsWith(name.toLowerCase(Locale.ROOT)))
            .toList();
    if (longer.size() == 1) {
      return " (did you mean \"%s\"?)".formatted(longer.getFirst());
    }
    for (int out = 2; out < levels.size(); out++) {
      if (levels.get(out).unsetFields().contains(name)) {
        return "; it belongs %d levels further out".formatted(out);
      }
      // As the pod's securityContext for a container's.
      if (fieldsThatHave(name, levels.get(out).schema()).contains(own.step())) {
        return "; it belongs in the %s further out".formatted(own.step());
      }
    }
    return "; remove it";
  }

  private static List<String> fieldsThatHave(String name, JsonNode schema) {
    return schema
        .path("properties")
        .propertyStream()
        .filter(field ->
            Stream.of(field.getValue(), field.getValue().path("items"))
                .anyMatch(child -> child.path("properties").has(name)))
        .map(Map.Entry::getKey)
        .toList();
  }
}
