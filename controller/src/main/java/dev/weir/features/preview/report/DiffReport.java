package dev.weir.features.preview.report;

import dev.weir.features.preview.Finding;
import dev.weir.features.preview.diff.Diff;
import dev.weir.features.preview.diff.ObjectChange.Action;
import dev.weir.features.preview.diff.OwnerChanges;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The forms of a diff between two states of a cluster. */
public final class DiffReport {
  private static final int TABLE_CHARACTERS = 6_000;

  private DiffReport() {}

  /** Without the findings, which belong on standard error. */
  public static String text(Diff diff, boolean colour) {
    List<Finding> old = diff.oldFindings().stream().filter(Finding::isGrave).toList();
    return pageOf(diff, diff.owners()).text(colour)
        + (old.isEmpty() ? "" : "\n" + lineOnOld(old) + "\n");
  }

  /** Owners that lose objects come first, since a long diff is cut to fit a comment. */
  public static String markdown(Diff diff) {
    List<OwnerChanges> owners =
        diff.owners().stream()
            .sorted(
                Comparator.comparing(
                    owner -> owner.count(Action.PRUNED) + owner.count(Action.HELD) == 0))
            .toList();
    return pageOf(diff, owners)
        .markdown(
            Page.block(FindingLines.brief(beyondSummary(diff)))
                + table(owners.stream().filter(owner -> !owner.objects().isEmpty()).toList()),
            Page.folded(lineOnOld(diff.oldFindings()), FindingLines.brief(diff.oldFindings())));
  }

  public static String json(Diff diff) {
    return DiffJson.of(diff);
  }

  private static Page pageOf(Diff diff, List<OwnerChanges> owners) {
    return new Page(
        new Phrase().words(heading(diff)),
        Summary.of(diff),
        owners.stream()
            .filter(owner -> !owner.objects().isEmpty() || !owner.notes().isEmpty())
            .map(owner -> new Page.Section(owner.owner(), DiffLines.of(owner)))
            .toList());
  }

  private static String heading(Diff diff) {
    String counts =
        Stream.of(Action.values())
            .filter(action -> diff.count(action) > 0)
            .map(action -> diff.count(action) + " " + action)
            .collect(Collectors.joining(", "));
    long owners = diff.owners().stream().filter(owner -> !owner.objects().isEmpty()).count();
    String shown = "%s in %d %s".formatted(counts, owners, owners == 1 ? "owner" : "owners");
    String changes;
    if (diff.unseen().isEmpty()) {
      changes = owners == 0 ? "No changes" : shown;
    } else {
      changes =
          owners == 0
              ? "What changes could not be seen"
              : shown + "; " + diff.unseen().size() + " not seen";
    }
    List<Finding> grave = diff.newFindings().stream().filter(Finding::isGrave).toList();
    return Stream.concat(Stream.of(changes), FindingLines.counts(grave).stream())
        .collect(Collectors.joining("; "));
  }

  /** The new findings, but for the failed downloads that the summary gives as causes. */
  private static List<Finding> beyondSummary(Diff diff) {
    Set<Finding> told =
        diff.unseen().stream()
            .flatMap(unseen -> unseen.causes().stream().limit(1))
            .filter(Finding::isFailedDownload)
            .collect(Collectors.toSet());
    return diff.newFindings().stream().filter(finding -> !told.contains(finding)).toList();
  }

  private static String lineOnOld(List<Finding> old) {
    return "Found before this change too: " + String.join(", ", FindingLines.counts(old));
  }

  private static String table(List<OwnerChanges> owners) {
    if (owners.size() < 2) {
      return "";
    }
    List<Action> actions =
        Stream.of(Action.values())
            .filter(action -> owners.stream().anyMatch(owner -> owner.count(action) > 0))
            .toList();
    List<String> rows =
        owners.stream()
            .map(owner ->
                row(
                    Escapes.code(owner.owner()),
                    actions.stream().map(owner::count).map(n -> n == 0 ? "" : n.toString())))
            .toList();
    return "%s\n|---|%s\n%s\n"
        .formatted(
            row("Owner", actions.stream().map(Action::toString)),
            "--:|".repeat(actions.size()),
            Page.fitting(rows, TABLE_CHARACTERS, "| "));
  }

  private static String row(String first, Stream<String> others) {
    return Stream.concat(Stream.of(first), others).collect(Collectors.joining(" | ", "| ", " |"));
  }
}
