package dev.weir.engines.diff;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.values.yaml.KeyPath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One field that differs. A side that lacks it has a missing node.
 *
 * @param path such as {@code spec.containers[name=web].image}
 */
public record FieldChange(String path, JsonNode before, JsonNode after) {
  private static final Set<String> SERVERS_OWN =
      Set.of("uid", "resourceVersion", "generation", "creationTimestamp", "managedFields");

  /** Leaves out what the server writes and the labels that name the owner. */
  public static List<FieldChange> between(JsonNode before, JsonNode after) {
    List<FieldChange> changes = new ArrayList<>();
    if (!isSame(before, after)) {
      compare("", comparable(before), comparable(after), changes);
    }
    return changes;
  }

  public static JsonNode comparable(JsonNode object) {
    ObjectNode copy = object.deepCopy();
    if (copy.path("metadata") instanceof ObjectNode metadata) {
      metadata.remove(SERVERS_OWN);
      if (metadata.path("labels") instanceof ObjectNode labels) {
        Stream.of(OwnerKind.KUSTOMIZATION, OwnerKind.HELM_RELEASE)
            .forEach(type ->
                labels.remove(List.of(type.group() + "/name", type.group() + "/namespace")));
      }
      metadata.removeIf(field -> field.isContainerNode() && field.isEmpty());
    }
    return copy;
  }

  private static boolean isSame(JsonNode before, JsonNode after) {
    return before.equals(
        (left, right) -> {
          JsonNode one = Masked.unmasked(left);
          JsonNode other = Masked.unmasked(right);
          return one.equals(other) && other.equals(one) ? 0 : 1;
        },
        after);
  }

  private static void compare(
      String path, JsonNode before, JsonNode after, List<FieldChange> changes) {
    if (isSame(before, after)) {
      return;
    }
    if (before.isObject() && after.isObject()) {
      Stream.concat(before.propertyStream(), after.propertyStream())
          .map(Map.Entry::getKey)
          .distinct()
          .sorted()
          .forEach(
              key -> compare(KeyPath.below(path, key), before.path(key), after.path(key), changes));
      return;
    }
    SequencedMap<String, JsonNode> was = byName(before);
    SequencedMap<String, JsonNode> now = byName(after);
    if (!was.isEmpty() && !now.isEmpty() && common(was, now).equals(common(now, was))) {
      Stream.concat(was.keySet().stream(), now.keySet().stream())
          .distinct()
          .forEach(name ->
              compare(
                  named(path, name),
                  was.getOrDefault(name, MissingNode.getInstance()),
                  now.getOrDefault(name, MissingNode.getInstance()),
                  changes));
    } else if (before.isArray()
        && after.isArray()
        && before.size() == after.size()
        && was.isEmpty()) {
      IntStream.range(0, before.size())
          .forEach(i -> compare(path + "[" + i + "]", before.path(i), after.path(i), changes));
    } else {
      changes.add(new FieldChange(path, before, after));
    }
  }

  /** Whether the field at a path is this one, lies in it or holds it. */
  public boolean overlaps(String other) {
    return holds(path, other) || holds(other, path);
  }

  private static boolean holds(String outer, String inner) {
    return outer.isEmpty()
        || inner.equals(outer)
        || inner.startsWith(outer + ".")
        || inner.startsWith(outer + "[");
  }

  /** The items of a list by their paths; nothing for any other node. */
  public static Map<String, JsonNode> itemsOf(String path, JsonNode list) {
    Map<String, JsonNode> items = new LinkedHashMap<>();
    byName(list).forEach((name, item) -> items.put(named(path, name), item));
    if (items.isEmpty() && list.isArray()) {
      IntStream.range(0, list.size()).forEach(i -> items.put(path + "[" + i + "]", list.get(i)));
    }
    return items;
  }

  private static String named(String path, String name) {
    return path + "[name=" + name + "]";
  }

  /** Empty unless this is a list whose items each have a name of their own. */
  private static SequencedMap<String, JsonNode> byName(JsonNode list) {
    SequencedMap<String, JsonNode> items = new LinkedHashMap<>();
    for (JsonNode item : list) {
      if (!list.isArray()
          || !item.path("name").isTextual()
          || items.put(item.path("name").asText(), item) != null) {
        return new LinkedHashMap<>();
      }
    }
    return items;
  }

  /** In the order of the first, since a change of order is a change. */
  private static List<String> common(Map<String, JsonNode> one, Map<String, JsonNode> other) {
    return one.keySet().stream().filter(other::containsKey).toList();
  }
}
