package dev.weir.services.gate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.hold.HoldSpec.ChangedField;
import dev.weir.api.hold.HoldSpec.HeldObject;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.diff.FieldChange;
import dev.weir.engines.diff.Masked;
import dev.weir.services.gate.ChangeDiff.Entry;
import dev.weir.values.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a diff into the texts of a Hold, which must fit into etcd's 1.5 MiB. Every object keeps its
 * entry. The smallest get their fields first, so that a huge CRD does not hide a changed image.
 */
final class DiffText {
  /** In bytes of JSON. The names of the 2,000 objects that a Hold lists come on top. */
  static final int MOST_BYTES = 400_000;

  private static final int LONGEST_VALUE = 16_000;
  private static final int LINES_OF_CONTEXT = 3;

  private DiffText() {}

  static List<HeldObject> of(List<Entry> entries) {
    List<List<ChangedField>> fields =
        entries.stream().map(entry -> entry.fields().stream().map(DiffText::of).toList()).toList();
    List<Integer> sizes =
        fields.stream().map(list -> list.stream().mapToInt(DiffText::sizeOf).sum()).toList();
    HeldObject[] objects = new HeldObject[entries.size()];
    int room = MOST_BYTES;
    for (int i :
        IntStream.range(0, objects.length)
            .boxed()
            .sorted(Comparator.comparing(sizes::get))
            .toList()) {
      List<ChangedField> shown = new ArrayList<>();
      for (ChangedField field : fields.get(i)) {
        int size = sizeOf(field);
        if (size <= room) {
          room -= size;
          shown.add(field);
        }
      }
      Entry entry = entries.get(i);
      objects[i] =
          new HeldObject(
              entry.action().toString(),
              detailOf(entry, entry.fields().size() - shown.size()),
              List.copyOf(shown),
              entry.object());
    }
    return List.of(objects);
  }

  private static String detailOf(Entry entry, int cut) {
    if (cut == 0) {
      return entry.detail();
    }
    String what =
        entry.fields().getFirst().path().isEmpty()
            ? "its content is"
            : "%d of %d fields %s".formatted(cut, entry.fields().size(), cut == 1 ? "is" : "are");
    return (entry.detail().isEmpty() ? "" : entry.detail() + "; ") + what + " cut for size";
  }

  private static int sizeOf(ChangedField field) {
    return KubeJson.write(
            KubeJson.object()
                .put("path", field.path())
                .put("before", field.before())
                .put("after", field.after()))
        .length;
  }

  private static ChangedField of(FieldChange field) {
    boolean texts = field.before().isTextual() && field.after().isTextual();
    String before = textOf(field.before(), texts);
    String after = textOf(field.after(), texts);
    if (before != null
        && after != null
        && Math.max(before.length(), after.length()) > LONGEST_VALUE) {
      // The start of a long text would not show what has changed.
      int start = startOfChange(before, after);
      before = from(start, before);
      after = from(start, after);
    }
    return new ChangedField(shortened(after), shortened(before), field.path());
  }

  /** As YAML, so that "1" and 1 differ. Where both sides are texts, one of several lines stays. */
  private static @Nullable String textOf(JsonNode value, boolean texts) {
    if (value.isMissingNode()) {
      return null;
    }
    return value instanceof Masked || (texts && value.asText().contains("\n"))
        ? value.asText()
        : YamlWriter.STANDARD.write(value).stripTrailing();
  }

  /** The start of a line shortly before the first difference. */
  private static int startOfChange(String one, String other) {
    int same = 0;
    while (same < Math.min(one.length(), other.length())
        && one.charAt(same) == other.charAt(same)) {
      same++;
    }
    int start = same;
    for (int line = 0; line <= LINES_OF_CONTEXT && start >= 0; line++) {
      start = one.lastIndexOf('\n', start - 1);
    }
    return Math.max(start + 1, same - LONGEST_VALUE / 4);
  }

  private static String from(int start, String text) {
    return start == 0
        ? text
        : "(%d equal characters are cut)\n".formatted(start)
            + text.substring(boundary(text, start));
  }

  private static @Nullable String shortened(@Nullable String text) {
    if (text == null || text.length() <= LONGEST_VALUE) {
      return text;
    }
    int end = boundary(text, LONGEST_VALUE);
    return text.substring(0, end) + "\n(%d more characters are cut)".formatted(text.length() - end);
  }

  /** Half of a surrogate pair cannot be written as UTF-8. */
  private static int boundary(String text, int index) {
    return index < text.length() && Character.isLowSurrogate(text.charAt(index))
        ? index - 1
        : index;
  }
}
