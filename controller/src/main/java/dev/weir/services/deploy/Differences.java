package dev.weir.services.deploy;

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
    List<String> paths = new ArrayList<>();
    for (String name : namesOf(before, after)) {
      if (name.equals("metadata")) {
        for (String map : List.of("labels", "annotations")) {
          compare(
              "metadata." + map, before.path(name).path(map), after.path(name).path(map), paths);
        }
      } else if (!name.equals("status")) {
        compare(name, before.path(name), after.path(name), paths);
      }
    }
    return paths;
  }

  private static void compare(String path, JsonNode before, JsonNode after, List<String> paths) {
    if (before.equals(after)) {
      return;
    }
    if (isMapOrAbsent(before) && isMapOrAbsent(after) && !(before.isEmpty() && after.isEmpty())) {
      namesOf(before, after)
          .forEach(name -> compare(path + "." + name, before.path(name), after.path(name), paths));
    } else if (before.isArray() && after.isArray() && before.size() == after.size()) {
      IntStream.range(0, before.size())
          .forEach(i -> compare(path + "[" + i + "]", before.path(i), after.path(i), paths));
    } else {
      paths.add(path);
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
