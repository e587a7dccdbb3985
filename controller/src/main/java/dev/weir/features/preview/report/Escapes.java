package dev.weir.features.preview.report;

import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps text from a repository text, wherever it is printed. */
public final class Escapes {
  private Escapes() {}

  /** For one line of a terminal: spells out what could move the cursor or reorder the line. */
  public static String line(String text) {
    return replacing(text, c -> isControl(c) && c != '\t', "\\u%04x");
  }

  /**
   * The same for a message, whose later lines are indented so that none can pass for another
   * message.
   */
  public static String message(String text) {
    return Stream.of(text.split("\n", -1)).map(Escapes::line).collect(Collectors.joining("\n  "));
  }

  /** A Markdown code span that also holds in a table. */
  static String code(String text) {
    return "`" + replacing(line(text), c -> c == '`' || c == '|' || c == '<', "\\u%04x") + "`";
  }

  /** A fenced Markdown block that no line of the text can close. */
  static String fenced(String language, String text) {
    int longest =
        Pattern.compile("`+")
            .matcher(text)
            .results()
            .mapToInt(run -> run.group().length())
            .max()
            .orElse(0);
    String fence = "`".repeat(Math.max(3, longest + 1));
    return fence + language + "\n" + text + fence + "\n";
  }

  /** The inside of a quoted Mermaid label. */
  static String mermaid(String text) {
    return replacing(
        line(text),
        c -> c > 127 || !(Character.isLetterOrDigit(c) || "/-. ".indexOf(c) >= 0),
        "#%d;");
  }

  /** One segment of a path. */
  static String fileName(String text) {
    return replacing(
        text, c -> c > 127 || !(Character.isLetterOrDigit(c) || c == '-' || c == '.'), "_");
  }

  /** JSON in which those characters are escapes, which a reader turns back. */
  public static String json(String text) {
    StringBuilder safe = new StringBuilder();
    text.chars()
        .forEach(c ->
            safe.append(
                c != '\n' && !Character.isSurrogate((char) c) && isControl(c)
                    ? "\\u%04x".formatted(c)
                    : (char) c));
    return safe.toString();
  }

  private static boolean isControl(int c) {
    int type = Character.getType(c);
    return type == Character.CONTROL
        || type == Character.FORMAT
        || type == Character.LINE_SEPARATOR
        || type == Character.PARAGRAPH_SEPARATOR;
  }

  private static String replacing(String text, IntPredicate unsafe, String format) {
    StringBuilder safe = new StringBuilder(text.length());
    text.codePoints()
        .forEach(c -> {
          if (unsafe.test(c)) {
            safe.append(format.formatted(c));
          } else {
            safe.appendCodePoint(c);
          }
        });
    return safe.toString();
  }
}
