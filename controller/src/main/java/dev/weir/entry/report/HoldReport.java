package dev.weir.entry.report;

import dev.weir.api.hold.HeldChange;
import dev.weir.api.hold.HoldSpec;
import dev.weir.features.preview.report.Escapes;
import dev.weir.features.preview.report.Line;
import dev.weir.services.approval.RollbackProgress;
import dev.weir.services.approval.WaitingChange;
import dev.weir.services.deploy.Holds;
import dev.weir.services.query.Revisions;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds as text, for {@code weir approve} and {@code weir rollback}. */
public final class HoldReport {
  private final StringBuilder text = new StringBuilder();

  private HoldReport() {}

  /** Each prune with its objects, and each change with what it waits for. */
  public static String list(List<HoldSpec> holds, Instant now) {
    HoldReport report = new HoldReport();
    for (HoldSpec hold : holds) {
      WaitingChange.of(hold)
          .ifPresentOrElse(
              waiting -> {
                report.line(headingOf(waiting));
                report.waits(waiting.change().waits(), now);
              },
              () -> {
                report.line(Holds.ownerOf(hold) + ": " + hold.summary());
                report.pruned(hold, "  ");
              });
    }
    return report.text.toString();
  }

  public static String ofPrune(HoldSpec hold) {
    HoldReport report = new HoldReport();
    report.pruned(hold, "");
    return report.text.toString();
  }

  /** The diff comes first, so that what decides stands next to the question. */
  public static String ofChange(WaitingChange waiting, Instant now) {
    HoldReport report = new HoldReport();
    HoldSpec hold = waiting.hold();
    hold.objects().forEach(report::object);
    if (hold.count() > hold.objects().size()) {
      report.line(
          "and %d more, which the Hold has no room for"
              .formatted(hold.count() - hold.objects().size()));
    }
    report.text.append(report.text.isEmpty() ? "" : "\n");
    report.line(headingOf(waiting));
    report.waits(waiting.change().waits(), now);
    // A rollback does not wait for its window: the command refuses, and takes its request back.
    timeOf(waiting.change().goesAt())
        .filter(_ -> waiting.change().request().isEmpty())
        .ifPresent(time -> report.line("It goes by itself at " + Words.moment(time, now) + "."));
    return report.text.toString();
  }

  /** What is left for a change that has been approved. */
  public static String ofWaits(List<HeldChange.Cause> waits, Instant now) {
    HoldReport report = new HoldReport();
    report.line(waits.isEmpty() ? "It waits for nothing else." : "It still waits:");
    report.waits(waits, now);
    return report.text.toString();
  }

  public static String of(RollbackProgress.Result result) {
    HoldReport report = new HoldReport();
    String revision = Revisions.shorten(result.revision());
    if (result.failure().isEmpty()) {
      report.line("%s is rolled back to %s, and Ready.".formatted(result.owner(), revision));
    } else {
      report.line("%s is pinned to %s, but is not Ready:".formatted(result.owner(), revision));
      result.failure().lines().forEach(line -> report.line("  " + line));
    }
    report.line(
        "The pin lasts until a commit changes its objects, or until `weir resume %s`."
            .formatted(result.owner()));
    if (!result.heldPrune().isEmpty()) {
      report.line("The prune guard has kept what the rollback would delete:");
      result.heldPrune().lines().forEach(line -> report.line("  " + line));
    }
    return report.text.toString();
  }

  private static String headingOf(WaitingChange waiting) {
    return waiting.owner() + ": " + waiting.describe();
  }

  private void waits(List<HeldChange.Cause> waits, Instant now) {
    for (HeldChange.Cause cause : waits) {
      boolean namesPolicy = cause.message().contains(cause.policy());
      line(
          "  "
              + cause.reason()
              + ": "
              + Revisions.shorten(cause.message())
              + (namesPolicy ? "" : " (DeployPolicy " + cause.policy() + ")")
              + timeOf(cause.until())
                  .map(time -> "; ends at " + Words.moment(time, now))
                  .orElse(""));
    }
  }

  private void object(HoldSpec.HeldObject object) {
    line(
        object.action()
            + " "
            + object.object()
            + (object.detail().isEmpty() ? "" : " (" + object.detail() + ")"));
    for (HoldSpec.ChangedField field : object.fields()) {
      if (!field.path().isEmpty()) {
        line("    " + field.path());
      }
      List<String> before = linesOf(field.before());
      List<String> after = linesOf(field.after());
      // Two masks are alike, and stand for values that differ.
      List<Line> lines =
          before.equals(after)
              ? Stream.concat(Line.marked('-', before).stream(), Line.marked('+', after).stream())
                  .toList()
              : Line.between(before, after);
      lines.forEach(line -> text.append(line.indented(4)).append('\n'));
    }
  }

  private void pruned(HoldSpec hold, String indent) {
    hold.objects().forEach(object -> line(indent + object));
    if (hold.count() > hold.objects().size()) {
      line(
          "%sand %d more, which the owner's status.inventory ends with"
              .formatted(indent, hold.count() - hold.objects().size()));
    }
  }

  private static List<String> linesOf(@Nullable String value) {
    return value == null ? List.of() : List.of(value.split("\n", -1));
  }

  private static Optional<Instant> timeOf(@Nullable String text) {
    return Optional.ofNullable(text).filter(time -> !time.isEmpty()).map(Instant::parse);
  }

  private void line(String line) {
    text.append(Escapes.line(line)).append('\n');
  }
}
