package dev.weir.features.hydrate;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.values.manifest.JsonFields;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds and recognises the fields of an object. They are given as JSON pointers. */
final class FieldPaths {
  private static final List<String> NAMING_KEYS = List.of("name", "username", "user", "id", "key");

  private FieldPaths() {}

  /** The fields that differ. A map with other keys, or a list of another size, is one field. */
  static List<String> differing(JsonNode one, JsonNode other) {
    List<String> found = new ArrayList<>();
    collect(one, other, JsonPointer.empty(), found);
    return found;
  }

  private static void collect(JsonNode one, JsonNode other, JsonPointer at, List<String> found) {
    boolean alike = one.getNodeType() == other.getNodeType() && one.size() == other.size();
    if (alike && one.isObject() && one.propertyStream().allMatch(e -> other.has(e.getKey()))) {
      one.forEachEntry(
          (key, value) -> collect(value, other.path(key), at.appendProperty(key), found));
    } else if (alike && one.isArray()) {
      for (int i = 0; i < one.size(); i++) {
        collect(one.path(i), other.path(i), at.appendIndex(i), found);
      }
    } else if (!one.equals(other)) {
      found.add(at.toString());
    }
  }

  /**
   * For each generated field of an object, the field of its earlier version that is the same. The
   * position in a list is no evidence, unless the item is the only one in both versions.
   *
   * @param fields the digest of each generated field, as is {@code earlierFields}
   */
  static Map<String, String> match(
      JsonNode object,
      Map<String, String> fields,
      JsonNode earlier,
      Map<String, String> earlierFields) {
    Map<String, String> matches = new HashMap<>();
    for (boolean byBeingAlone : List.of(false, true)) {
      Map<List<String>, String> theirs = byIdentity(earlier, earlierFields, byBeingAlone);
      theirs.values().removeAll(matches.values());
      byIdentity(object, fields, byBeingAlone)
          .forEach((identity, field) -> {
            if (theirs.containsKey(identity)) {
              matches.putIfAbsent(field, theirs.get(identity));
            }
          });
    }
    return matches;
  }

  /** An identity is a path with names for indexes, such as {@code [env, name=TOKEN#1, value]}. */
  private static Map<List<String>, String> byIdentity(
      JsonNode object, Map<String, String> fields, boolean byBeingAlone) {
    JsonNode masked = object.deepCopy();
    fields.forEach((field, digest) -> {
      if (!field.isEmpty() && !masked.at(field).isMissingNode()) {
        JsonFields.set(masked, JsonPointer.compile(field), TextNode.valueOf(digest));
      }
    });
    Map<List<String>, String> identities = new HashMap<>();
    for (String field : fields.keySet()) {
      List<String> steps = new ArrayList<>();
      JsonPointer at = JsonPointer.empty();
      for (JsonPointer rest = JsonPointer.compile(field); !rest.matches(); rest = rest.tail()) {
        steps.add(
            object.at(at).isArray()
                ? nameOf(object.at(at), masked.at(at), rest.getMatchingIndex(), byBeingAlone)
                : rest.getMatchingProperty());
        at = at.appendProperty(rest.getMatchingProperty());
      }
      if (object.path("kind").asText().equals("Secret") && field.startsWith("/stringData/")) {
        steps.set(0, "data");
      }
      identities.put(steps, field);
    }
    return identities;
  }

  /** An item's name, its option, or else its whole content; and its number among the like. */
  private static String nameOf(JsonNode list, JsonNode masked, int index, boolean byBeingAlone) {
    List<String> names = new ArrayList<>();
    for (int i = 0; i <= index; i++) {
      JsonNode item = masked.path(i);
      Optional<String> flag = flagOf(list, i);
      names.add(
          NAMING_KEYS.stream()
              .filter(item::has)
              .findFirst()
              .map(key -> key + "=" + item.path(key).asText())
              .or(() -> flag)
              .orElseGet(() -> byBeingAlone && list.size() == 1 ? "" : item.toString()));
    }
    return names.getLast() + "#" + Collections.frequency(names, names.getLast());
  }

  /** The option of a command line that an item belongs to, if any. */
  private static Optional<String> flagOf(JsonNode list, int index) {
    String item = list.path(index).asText();
    String before = list.path(index - 1).asText();
    if (item.matches("(?s)--[\\w.-]+=.*")) {
      return Optional.of(item.substring(0, item.indexOf('=')));
    }
    return Optional.of(before).filter(_ -> before.matches("--[\\w.-]+"));
  }
}
