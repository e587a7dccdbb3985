package dev.weir.entry.report;

import dev.weir.features.preview.report.Escapes;
import dev.weir.services.query.Revisions;
import dev.weir.values.fault.Headline;
import dev.weir.values.manifest.CommitInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The pieces that the reports share. */
final class Words {
  private Words() {}

  /** As kubectl's AGE, such as {@code 45s} or {@code 3d}. */
  static String age(Instant since, Instant now) {
    Duration age = Duration.between(since, now);
    if (age.toSeconds() < 120) {
      return Math.max(0, age.toSeconds()) + "s";
    }
    if (age.toMinutes() < 120) {
      return age.toMinutes() + "m";
    }
    return age.toHours() < 48 ? age.toHours() + "h" : age.toDays() + "d";
  }

  /** Such as {@code 2027-01-11T08:00:00Z, in 3d}. */
  static String moment(Instant time, Instant now) {
    return time + (time.isAfter(now) ? ", in " + age(now, time) : "");
  }

  static String firstLine(String message, int longest) {
    return CommitInfo.cut(Revisions.shorten(Headline.of(message)), longest);
  }

  /** Rows of equal length, in columns. */
  static String table(List<List<String>> rows) {
    List<List<String>> safe =
        rows.stream().map(row -> row.stream().map(Escapes::line).toList()).toList();
    int[] widths = new int[safe.getFirst().size()];
    for (List<String> row : safe) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    StringBuilder text = new StringBuilder();
    for (List<String> row : safe) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append(row.get(i)).repeat(' ', widths[i] - row.get(i).length() + 2);
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
