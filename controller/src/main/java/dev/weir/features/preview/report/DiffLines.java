package dev.weir.features.preview.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.diff.FieldChange;
import dev.weir.engines.diff.Masked;
import dev.weir.features.preview.diff.ObjectChange;
import dev.weir.features.preview.diff.OwnerChanges;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.List;

/** The body of a diff, the same on a terminal and in Markdown. */
final class DiffLines {
  private DiffLines() {}

  static List<Line> of(OwnerChanges owner) {
    List<Line> lines = new ArrayList<>();
    owner.notes().forEach(note -> lines.add(new Line('!', "It " + note + ".")));
    for (ObjectChange change : owner.objects()) {
      char mark =
          switch (change.action()) {
            case PRUNED -> '-';
            case CREATED -> '+';
            case HELD, ORPHANED -> '!';
            case CHANGED, MOVED -> '~';
          };
      lines.add(
          new Line(mark, change.action() + " " + described(change.object(), change.detail())));
      lines.addAll(of(change.fields(), "before", "after"));
    }
    return lines;
  }

  static String described(String object, String detail) {
    return detail.isEmpty() ? object : object + " (" + detail + ")";
  }

  /** The names of the two sides tell masked values apart. */
  static List<Line> of(List<FieldChange> fields, String one, String other) {
    return fields.stream()
        .flatMap(field -> of(field, one, other).stream())
        .map(line -> line.indented(2))
        .toList();
  }

  private static List<Line> of(FieldChange field, String one, String other) {
    List<String> before = textOf(field.before(), field);
    List<String> after = textOf(field.after(), field);
    if (field.path().isEmpty()) {
      return Line.marked('+', after);
    }
    List<Line> lines = new ArrayList<>(List.of(new Line(' ', field.path())));
    List<Line> changed =
        before.equals(after)
            ? List.of(
                new Line('-', described(Scrubber.MASK, one)),
                new Line('+', described(Scrubber.MASK, other)))
            : Line.between(before, after);
    changed.forEach(line -> lines.add(line.indented(2)));
    return lines;
  }

  /** A text of several lines is shown as it is, unless only YAML can tell the two sides apart. */
  private static List<String> textOf(JsonNode value, FieldChange field) {
    if (value.isMissingNode()) {
      return List.of();
    }
    boolean texts = field.before().isTextual() && field.after().isTextual();
    if (value instanceof Masked && !value.asText().contains("\n")) {
      return List.of(value.asText());
    }
    if (texts
        && value.asText().contains("\n")
        && !field.before().asText().strip().equals(field.after().asText().strip())) {
      return List.of(value.asText().replaceFirst("\n\\z", "").split("\n", -1));
    }
    return YamlWriter.STANDARD.write(value).lines().toList();
  }
}
