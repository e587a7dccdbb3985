package dev.weir.features.preview.report;

import java.util.ArrayList;
import java.util.List;

/** A line of a diff. Its mark is {@code +}, {@code -}, a space, or {@code !} for one to heed. */
public record Line(char mark, String text) {
  private static final int CONTEXT = 2;

  /** Past this many pairs of lines, the middle of two texts is shown as replaced whole. */
  private static final long MOST_PAIRS = 16_000_000;

  /** The lines that differ, with a few around them. */
  public static List<Line> between(List<String> before, List<String> after) {
    int head = 0;
    int shorter = Math.min(before.size(), after.size());
    while (head < shorter && before.get(head).equals(after.get(head))) {
      head++;
    }
    int tail = 0;
    while (head + tail < shorter
        && before.get(before.size() - 1 - tail).equals(after.get(after.size() - 1 - tail))) {
      tail++;
    }
    List<Line> lines = new ArrayList<>(marked(' ', before.subList(0, head)));
    align(
        before.subList(head, before.size() - tail),
        after.subList(head, after.size() - tail),
        lines);
    lines.addAll(marked(' ', before.subList(before.size() - tail, before.size())));
    return nearChanges(lines);
  }

  public static List<Line> marked(char mark, List<String> texts) {
    return texts.stream().map(text -> new Line(mark, text)).toList();
  }

  /** By the longest common subsequence. */
  private static void align(List<String> before, List<String> after, List<Line> lines) {
    int i = 0;
    int j = 0;
    if ((long) before.size() * after.size() <= MOST_PAIRS) {
      char[][] common = new char[before.size() + 1][after.size() + 1];
      for (int x = before.size() - 1; x >= 0; x--) {
        for (int y = after.size() - 1; y >= 0; y--) {
          common[x][y] =
              (char)
                  (before.get(x).equals(after.get(y))
                      ? common[x + 1][y + 1] + 1
                      : Math.max(common[x + 1][y], common[x][y + 1]));
        }
      }
      while (i < before.size() && j < after.size()) {
        if (before.get(i).equals(after.get(j))) {
          lines.add(new Line(' ', before.get(i++)));
          j++;
        } else {
          lines.add(
              common[i + 1][j] >= common[i][j + 1]
                  ? new Line('-', before.get(i++))
                  : new Line('+', after.get(j++)));
        }
      }
    }
    lines.addAll(marked('-', before.subList(i, before.size())));
    lines.addAll(marked('+', after.subList(j, after.size())));
  }

  private static List<Line> nearChanges(List<Line> lines) {
    List<Line> near = new ArrayList<>();
    boolean skipping = false;
    for (int i = 0; i < lines.size(); i++) {
      boolean shown =
          lines.subList(Math.max(0, i - CONTEXT), Math.min(lines.size(), i + CONTEXT + 1)).stream()
              .anyMatch(line -> line.mark() != ' ');
      if (shown || !skipping) {
        near.add(shown ? lines.get(i) : new Line(' ', "..."));
      }
      skipping = !shown;
    }
    return near;
  }

  public Line indented(int columns) {
    return new Line(mark, " ".repeat(columns) + text);
  }

  @Override
  public String toString() {
    return (mark + " " + Escapes.line(text)).stripTrailing();
  }
}
