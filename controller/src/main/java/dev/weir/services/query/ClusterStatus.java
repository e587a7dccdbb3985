package dev.weir.services.query;

import dev.weir.values.manifest.ObjectId;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * How a cluster stands.
 *
 * @param rows the most urgent first
 * @param objects every object that the filter lets through
 * @param notes what could not be seen
 */
public record ClusterStatus(List<Row> rows, List<Item> objects, List<String> notes) {

  /**
   * One cause.
   *
   * @param alike the other objects that have the very same problem
   * @param waiting the objects that wait for any of these, directly or not
   */
  public record Row(Problem problem, List<ObjectId> alike, List<ObjectId> waiting) {}

  /** An object, and the revision that it has applied or offers; empty if it has none. */
  public record Item(ObjectId object, State state, String revision) {}

  public boolean needsPerson() {
    return rows.stream().anyMatch(row -> row.problem().state().needsPerson());
  }

  public Map<State, Integer> counts() {
    Map<State, Integer> counts = new EnumMap<>(State.class);
    objects.forEach(item -> counts.merge(item.state(), 1, Integer::sum));
    return counts;
  }
}
