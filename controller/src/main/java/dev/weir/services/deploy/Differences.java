package dev.weir.services.deploy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where two versions of an object differ: in labels, annotations, or outside metadata and status.
 */
public final class Differences {
  private static final int FIELDS_NAMED = 10;

  private Differences() {}

  /** The first few of some paths, and how many more there are. */
  public static String summaryOf(List<String> paths) {
    int more = paths.size() - FIELDS_NAMED;
    return more > 0
        ? String.join(", ", paths.subList(0, FIELDS_NAMED)) + " and " + more + " more"
        : String.join(", ", paths);
  }

  /** The paths that differ, such as {@code spec.replicas}. They never hold a value. */
  public static List<String> between(JsonNode before, JsonNode after) {
    return fieldsBetween(before, after).stream().map(field -> pathOf(field, before)).toList();
  }

  static List<JsonPointer> fieldsBetween(JsonNode before, JsonNode after) {
    List<JsonPointer> fields = new ArrayList<>();
    for (String name : namesOf(before, after)) {
      JsonPointer field = JsonPointer.empty().appendProperty(name);
      if (name.equals("metadata")) {
        Stream.of("labels", "annotations")
            .map(field::appendProperty)
            .forEach(map -> compare(map, before.at(map), after.at(map), fields));
      } else if (!name.equals("status")) {
        compare(field, before.path(name), after.path(name), fields);
      }
    }
    return fields;
  }

  /** A field of an object, as in {@code spec.ports[0].port}. */
  static String pathOf(JsonPointer field, JsonNode object) {
    StringBuilder name = new StringBuilder();
    JsonNode node = object;
    for (JsonPointer rest = field; !rest.matches(); rest = rest.tail()) {
      String step = rest.getMatchingProperty();
      name.append(node.isArray() ? "[" + step + "]" : (name.isEmpty() ? "" : ".") + step);
      node = node.isArray() ? node.path(rest.getMatchingIndex()) : node.path(step);
    }
    return name.toString();
  }

  private static void compare(
      JsonPointer at, JsonNode before, JsonNode after, List<JsonPointer> fields) {
    if (before.equals(after)) {
      return;
    }
    if (isMapOrAbsent(before) && isMapOrAbsent(after) && !(before.isEmpty() && after.isEmpty())) {
      namesOf(before, after)
          .forEach(name ->
              compare(at.appendProperty(name), before.path(name), after.path(name), fields));
    } else if (before.isArray() && after.isArray() && before.size() == after.size()) {
      IntStream.range(0, before.size())
          .forEach(i -> compare(at.appendIndex(i), before.path(i), after.path(i), fields));
    } else {
      fields.add(at);
    }
  }

  private static boolean isMapOrAbsent(JsonNode node) {
    return node.isObject() || node.isMissingNode();
  }

  private static Set<String> namesOf(JsonNode before, JsonNode after) {
    return Stream.concat(before.propertyStream(), after.propertyStream())
        .map(Map.Entry::getKey)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
