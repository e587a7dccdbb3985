package dev.weir.features.preview.diff;

import dev.weir.engines.diff.FieldChange;
import dev.weir.features.preview.Finding;
import java.util.List;

/**
 * What differs between two clusters. In its fields and images, "before" is the first cluster and
 * "after" the second. All its text is masked.
 *
 * @param unseen what may differ and could not be rendered
 */
public record ClusterDiff(Side first, Side second, List<Entry> objects, List<Unseen> unseen) {
  /** A cluster, named by its folder. */
  public record Side(String name, List<Finding> findings) {}

  public enum Difference {
    ONLY_IN_FIRST,
    ONLY_IN_SECOND,
    DIFFERS
  }

  /** An object that is not the same in both, under its owner in the first cluster that has it. */
  public record Entry(
      Difference difference,
      String owner,
      String object,
      String detail,
      List<FieldChange> fields,
      List<ImageChange> images) {}

  public List<Entry> objects(Difference difference) {
    return objects.stream().filter(entry -> entry.difference() == difference).toList();
  }

  /** Whether it is certain that nothing differs. */
  public boolean isEmpty() {
    return objects.isEmpty() && unseen.isEmpty();
  }
}
