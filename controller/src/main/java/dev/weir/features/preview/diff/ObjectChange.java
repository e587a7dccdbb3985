package dev.weir.features.preview.diff;

import dev.weir.engines.diff.FieldChange;
import java.util.List;
import java.util.Locale;

/**
 * What would happen to one object. All its text is masked.
 *
 * @param detail where it comes from, or why it stays; may be empty
 * @param fields of one that is created, a single change with an empty path
 * @param restart what makes a workload replace its pods; empty if they stay
 */
public record ObjectChange(
    Action action,
    String object,
    String detail,
    List<FieldChange> fields,
    List<ImageChange> images,
    List<String> restart) {
  /** The gravest first. */
  public enum Action {
    PRUNED,
    /** It would be pruned, but the guard waits for approval. */
    HELD,
    /** No longer wanted, and not deleted either. */
    ORPHANED,
    CREATED,
    CHANGED,
    MOVED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Starts the detail of a generated object, before the name of the one with the earlier hash. */
  public static final String REPLACES = "replaces ";

  ObjectChange(Action action, String object, String detail, List<FieldChange> fields) {
    this(action, object, detail, fields, List.of(), List.of());
  }

  ObjectChange with(List<ImageChange> otherImages, List<String> causes) {
    return new ObjectChange(action, object, detail, fields, otherImages, causes);
  }

  static ObjectChange of(Action action, String object, String detail) {
    return new ObjectChange(action, object, detail, List.of());
  }
}
