package dev.weir.features.preview.report;

import java.util.List;

/**
 * What a diff says, for a terminal or for a comment.
 *
 * @param topics the summary
 * @param sections the objects and their fields
 */
record Page(Phrase heading, List<Topic> topics, List<Section> sections) {
  /** GitHub refuses a comment of more than 65,536 characters. */
  private static final int COMMENT_CHARACTERS = 60_000;

  private static final int TOPIC_CHARACTERS = 3_500;
  private static final int FINDINGS_CHARACTERS = 7_000;

  record Topic(Phrase title, List<Phrase> items) {
    Topic(String title, List<Phrase> items) {
      this(new Phrase().words(title), items);
    }
  }

  record Section(String owner, List<Line> lines) {}

  Page {
    topics = topics.stream().filter(topic -> !topic.items().isEmpty()).toList();
  }

  String text(boolean colour) {
    StringBuilder text = new StringBuilder(painted(heading.text(), "1", colour)).append('\n');
    for (Topic topic : topics) {
      text.append('\n').append(painted(topic.title().text() + ":", "1", colour)).append('\n');
      topic.items().forEach(item -> text.append("  ").append(item.text()).append('\n'));
    }
    for (Section section : sections) {
      text.append('\n').append(painted(Escapes.line(section.owner()), "1", colour)).append('\n');
      for (Line line : section.lines()) {
        String code =
            switch (line.mark()) {
              case '-' -> "31";
              case '+' -> "32";
              case '!' -> "1;33";
              default -> "36";
            };
        text.append(painted(line.toString(), code, colour && line.mark() != ' ')).append('\n');
      }
    }
    return text.toString();
  }

  private static String painted(String text, String code, boolean colour) {
    return colour ? "\u001b[" + code + "m" + text + "\u001b[0m" : text;
  }

  /**
   * The sections get the room that is left, beside the Markdown that goes before and after them.
   */
  String markdown(String lead, String footer) {
    StringBuilder text = new StringBuilder("### ").append(heading.markdown()).append("\n\n");
    for (Topic topic : topics) {
      List<String> items = topic.items().stream().map(item -> "- " + item.markdown()).toList();
      text.append("**").append(topic.title().markdown()).append("**\n\n");
      text.append(fitting(items, TOPIC_CHARACTERS, "- ")).append('\n');
    }
    text.append(lead);
    for (int i = 0; i < sections.size(); i++) {
      int left = COMMENT_CHARACTERS - footer.length() - text.length();
      String body =
          fitting(
              sections.get(i).lines().stream().map(Line::toString).toList(),
              Math.max(left / (sections.size() - i), Math.min(left, 2_000)),
              "  ");
      String section =
          "#### %s\n\n%s\n"
              .formatted(Escapes.code(sections.get(i).owner()), Escapes.fenced("diff", body));
      if (section.length() > left + 2_000 || left <= 0) {
        text.append(
            "%d more owners do not fit here; run `weir diff` to see them.\n\n"
                .formatted(sections.size() - i));
        break;
      }
      text.append(section);
    }
    return text.append(footer).toString().stripTrailing() + "\n";
  }

  /** Findings as Markdown. */
  static String block(List<String> findings) {
    return findings.isEmpty()
        ? ""
        : Escapes.fenced("text", fitting(findings, FINDINGS_CHARACTERS, "  ")) + "\n";
  }

  /** The same behind a line that a reader can open. The line holds no user's text. */
  static String folded(String line, List<String> findings) {
    return findings.isEmpty()
        ? ""
        : "<details><summary>%s</summary>\n\n%s</details>\n".formatted(line, block(findings));
  }

  static String fitting(List<String> lines, int characters, String indent) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < lines.size(); i++) {
      if (text.length() + lines.get(i).length() > characters) {
        return "%s%s... and %d more; run weir diff to see them\n"
            .formatted(text, indent, lines.size() - i);
      }
      text.append(lines.get(i)).append('\n');
    }
    return text.toString();
  }
}
