package dev.weir.features.preview.diff;

import dev.weir.engines.diff.FieldChange;
import dev.weir.values.fault.WeirException;
import java.util.List;

/** A refusal that the two manifests alone foretell. The diff still shows what they change. */
final class RefusedChangeException extends WeirException {
  private final transient List<FieldChange> fields;

  RefusedChangeException(String message, List<FieldChange> fields) {
    super(message);
    this.fields = fields;
  }

  List<FieldChange> fields() {
    return fields;
  }
}
