package dev.weir.entry.report;

import dev.weir.features.preview.report.Escapes;
import dev.weir.services.query.Explanation;
import dev.weir.services.query.Explanation.Definition;
import dev.weir.services.query.Explanation.Link;
import dev.weir.services.query.Problem;
import dev.weir.services.query.Revisions;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** {@code weir why} as text. */
public final class WhyReport {
  private static final int MOST_LINES = 30;
  private static final int MOST_OTHERS = 10;

  private final StringBuilder text = new StringBuilder();

  private WhyReport() {}

  public static String of(Explanation why, Instant now) {
    WhyReport report = new WhyReport();
    why.cause()
        .ifPresentOrElse(
            cause -> report.section(headingOf(cause, now), linesOf(cause.message())),
            () -> report.text.append(Escapes.line(why.subject() + " is ready.")).append('\n'));
    if (why.chain().size() > 1) {
      report.section("Chain:", why.chain().stream().map(WhyReport::lineOf));
    }
    for (Definition definition : why.definitions()) {
      report.section(definition.object() + " is defined in:", linesOf(definition));
    }
    why.log()
        .ifPresent(log ->
            report.section(
                "Last log lines of container %s%s:"
                    .formatted(log.container(), log.previous() ? ", before it restarted" : ""),
                log.lines().isEmpty() ? Stream.of("(it wrote none)") : log.lines().stream()));
    if (!why.advice().isEmpty()) {
      report.section("What to do:", Stream.of(why.advice()));
    }
    if (!why.others().isEmpty()) {
      List<String> others =
          why.others().stream()
              .map(other ->
                  "%s is %s: %s"
                      .formatted(
                          other.object(), other.state(), Words.firstLine(other.message(), 200)))
              .toList();
      report.section("Also:", atMost(MOST_OTHERS, others));
    }
    return report.text.toString();
  }

  private static String headingOf(Problem cause, Instant now) {
    return cause.object()
        + " is "
        + cause.state()
        + cause.since().map(since -> ", for " + Words.age(since, now)).orElse("")
        + ":";
  }

  private static Stream<String> linesOf(String message) {
    return atMost(MOST_LINES, message.lines().toList());
  }

  private static Stream<String> atMost(int most, List<String> lines) {
    return lines.size() <= most
        ? lines.stream()
        : Stream.concat(
            lines.stream().limit(most),
            Stream.of("and %d more lines, which -o json has".formatted(lines.size() - most)));
  }

  private static String lineOf(Link link) {
    return (link.relation().isEmpty() ? "" : "  which " + link.relation() + " ")
        + link.object()
        + link.state().map(state -> " (" + state + ")").orElse("");
  }

  private static Stream<String> linesOf(Definition definition) {
    String source =
        definition.source()
            + (definition.revision().isEmpty()
                ? ""
                : " at " + Revisions.shorten(definition.revision()));
    return Stream.concat(
        Stream.of(definition.place().isEmpty() ? source : definition.place() + " of " + source),
        definition.commit().stream()
            .map(commit ->
                '"'
                    + commit.subject()
                    + '"'
                    + (commit.author().isEmpty() ? "" : " by " + commit.author())));
  }

  private void section(String heading, Stream<String> lines) {
    text.append(text.isEmpty() ? "" : "\n").append(Escapes.line(heading)).append('\n');
    lines.forEach(line -> text.append("  ").append(Escapes.line(line)).append('\n'));
  }
}
