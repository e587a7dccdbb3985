package dev.weir.entry.report;

import dev.weir.services.query.Revisions;
import dev.weir.services.query.Timeline;
import dev.weir.values.manifest.CommitInfo;
import java.util.ArrayList;
import java.util.List;

/** {@code weir history} as text. */
public final class HistoryReport {
  private HistoryReport() {}

  public static String of(Timeline timeline) {
    if (timeline.changes().isEmpty()) {
      return "No changes found.\n";
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("TIME", "OWNER", "REVISION", "OUTCOME", "AUTHOR", "SUBJECT"));
    for (Timeline.Change change : timeline.changes()) {
      rows.add(
          List.of(
              change.time().toString(),
              change.owner().toString(),
              Revisions.shorten(change.revision()) + (change.exact() ? "" : "*"),
              change.outcome(),
              change.commit().map(CommitInfo::author).filter(name -> !name.isEmpty()).orElse("-"),
              change.commit().map(CommitInfo::subject).orElse("-")));
    }
    return Words.table(rows)
        + (timeline.changes().stream().allMatch(Timeline.Change::exact)
            ? ""
            : "\n* Or an earlier revision that gave the same objects: Flux records only the last.\n");
  }
}
