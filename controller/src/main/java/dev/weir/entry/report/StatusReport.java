package dev.weir.entry.report;

import dev.weir.features.preview.report.Escapes;
import dev.weir.services.query.ClusterStatus;
import dev.weir.services.query.ClusterStatus.Row;
import dev.weir.services.query.Problem;
import dev.weir.services.query.Revisions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** {@code weir status} as text. */
public final class StatusReport {
  /** Two lines each, which with the summary fit a screen. */
  private static final int MOST_ROWS = 15;

  private static final int LONGEST_CAUSE = 220;
  private static final String COLUMN = "%-11s %s\n";

  private StatusReport() {}

  /** With {@code all}, it leaves no row out, and lists every object. */
  public static String of(ClusterStatus status, boolean all, Instant now) {
    StringBuilder text = new StringBuilder();
    List<Row> shown = status.rows().stream().limit(all ? Long.MAX_VALUE : MOST_ROWS).toList();
    for (Row row : shown) {
      text.append(COLUMN.formatted(row.problem().state(), Escapes.line(headingOf(row, now))));
      causeOf(row.problem()).forEach(line -> text.append(COLUMN.formatted("", Escapes.line(line))));
    }
    if (shown.size() < status.rows().size()) {
      text.append(
          "and %d more, which --all shows\n".formatted(status.rows().size() - shown.size()));
    }
    if (all && !status.objects().isEmpty()) {
      text.append(shown.isEmpty() ? "" : "\n").append(objectsOf(status));
    }
    text.append(text.isEmpty() ? "" : "\n").append(summaryOf(status)).append('\n');
    if (status.needsPerson()) {
      Row row = shown.getFirst();
      text.append("Next: weir why ")
          .append(
              Escapes.line(
                  row.problem().isMissing() && !row.waiting().isEmpty()
                      ? row.waiting().getFirst().toString()
                      : row.problem().object().toString()))
          .append('\n');
    }
    return text.toString();
  }

  /**
   * A held change has two lines, which end with when it goes and with the command to release it.
   */
  private static List<String> causeOf(Problem problem) {
    return problem.isHeldChange()
        ? Revisions.shorten(problem.message()).lines().limit(2).toList()
        : List.of(Words.firstLine(problem.message(), LONGEST_CAUSE));
  }

  private static String headingOf(Row row, Instant now) {
    Problem problem = row.problem();
    StringBuilder heading = new StringBuilder(problem.object().toString());
    if (!row.alike().isEmpty()) {
      heading.append(" and ").append(row.alike().size()).append(" more");
    }
    problem.since().ifPresent(since -> heading.append(", for ").append(Words.age(since, now)));
    if (row.waiting().size() == 1) {
      heading.append("; ").append(row.waiting().getFirst()).append(" waits for it");
    } else if (!row.waiting().isEmpty()) {
      heading.append("; ").append(row.waiting().size()).append(" objects wait for it");
    }
    return heading.toString();
  }

  private static String objectsOf(ClusterStatus status) {
    List<List<String>> rows = new ArrayList<>(List.of(List.of("OBJECT", "STATE", "REVISION")));
    for (ClusterStatus.Item item : status.objects()) {
      rows.add(
          List.of(
              item.object().toString(),
              item.state().toString(),
              Revisions.shorten(item.revision())));
    }
    return Words.table(rows);
  }

  private static String summaryOf(ClusterStatus status) {
    int count = status.objects().size();
    return count == 0
        ? "No objects found."
        : status.counts().entrySet().stream()
            .map(state -> state.getValue() + " " + state.getKey())
            .collect(
                Collectors.joining(", ", count + (count == 1 ? " object: " : " objects: "), "."));
  }
}
