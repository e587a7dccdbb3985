package dev.weir.engines.plan;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;

/**
 * A field of a live object that the manifest lacks and that an apply leaves, because another
 * manager has set it or the API server has defaulted it.
 *
 * @param field where it is in the live object
 * @param members its path in a field set, such as {@code f:spec, f:ports, k:{"port":80}}
 * @param managers who set it, or something below it; none for a default
 * @param isOutermost whether the manifest has the map or list that holds it
 * @param hasItems whether it is, or holds, a list whose items merge by key
 */
public record Leftover(
    JsonPointer field,
    List<String> members,
    List<String> managers,
    boolean isOutermost,
    boolean hasItems) {
  /** A copy of the live object without these, of which none may be inside another. */
  public static JsonNode removeAll(List<Leftover> leftovers, JsonNode live) {
    JsonNode copy = live.deepCopy();
    // The deepest first, and in a list the last first, so that no removal moves another's place.
    leftovers.stream()
        .sorted(
            Comparator.comparingInt((Leftover leftover) -> leftover.members().size())
                .thenComparingInt(leftover -> leftover.field().last().getMatchingIndex())
                .reversed())
        .map(Leftover::field)
        .forEachOrdered(field -> {
          if (copy.at(field.head()) instanceof ArrayNode list) {
            list.remove(field.last().getMatchingIndex());
          } else if (copy.at(field.head()) instanceof ObjectNode map) {
            map.remove(field.last().getMatchingProperty());
          }
        });
    return copy;
  }

  /** Whether it is an item of a list, and not a field of a map. */
  boolean isItem() {
    return !members.getLast().startsWith("f:");
  }

  /** The names on its path, without the positions in lists. */
  List<String> names() {
    return members.stream()
        .filter(member -> member.startsWith("f:"))
        .map(member -> member.substring(2))
        .toList();
  }

  boolean isWithin(JsonPointer other) {
    return (field + "/").startsWith(other + "/");
  }
}
