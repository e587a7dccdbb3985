package dev.weir.values.yaml;

import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * SnakeYAML's input over text that is all in memory. Its own reader copies a window for each
 * kilobyte it looks ahead, which makes one long scalar quadratic. It counts in chars, so an emoji
 * is two to the scanner, which only ever copies it.
 */
final class TextReader extends StreamReader {
  /** Marks get no text, so that no message of the library can quote a line. */
  private static final int[] NO_SNIPPET = {};

  private final Characters text;
  private final Leniency leniency;
  private final int length;
  private int index;
  private int line;
  private int column;

  TextReader(String source, String file) {
    super("");

    int lines = 1;
    for (int i = 0; i < source.length(); ) {
      int c = source.codePointAt(i);
      i += Character.charCount(c);
      if (c == '\n') {
        lines++;
      } else if ((c < ' ' || c > '~') && !isPrintable(c)) {
        throw new YamlException(
            file, lines, "the control character U+%04X is not allowed in YAML".formatted(c));
      }
    }
    // Files that were joined with cat have a byte order mark at the start of a line.
    text =
        new Characters(
            source.indexOf('\uFEFF') < 0 ? source : source.replaceAll("(?<![^\n])\uFEFF+", ""));
    length = text.length();
    leniency = new Leniency(text);
  }

  @Override
  public Mark getMark() {
    return new Mark("", index, line, column, NO_SNIPPET, 0);
  }

  @Override
  public void forward() {
    forward(1);
  }

  @Override
  public void forward(int count) {
    for (int end = Math.min(length, index + count); index < end; ) {
      int c = text.at(index++);
      if (StringScalar.isBreak(c) && (c != '\r' || peek() != '\n')) {
        line++;
        column = 0;
      } else {
        column++;
      }
    }
  }

  @Override
  public int peek() {
    return text.at(index);
  }

  @Override
  public int peek(int ahead) {
    return text.at(index + ahead);
  }

  @Override
  public String prefix(int count) {
    return text.slice(index, Math.min(count, length - index));
  }

  @Override
  public String prefixForward(int count) {
    String prefix = prefix(count);
    index += count;
    column += count;
    return leniency.restored(prefix);
  }

  @Override
  public int getColumn() {
    return column;
  }

  @Override
  public int getIndex() {
    return index;
  }

  @Override
  public int getLine() {
    return line;
  }

  /**
   * The scanner asks this before each token, to check its limit on size. Ours has been checked, and
   * it is the one moment when the reader knows that it stands between tokens.
   */
  @Override
  public int getDocumentIndex() {
    leniency.prepareToken(index, column);
    return 0;
  }

  /** The text of a line, counted from 0, for guessing at the cause of an error. */
  String lineAt(int wanted) {
    StringBuilder found = new StringBuilder();
    for (int i = 0, at = 0; i < length && at <= wanted; i++) {
      if (text.at(i) == '\n') {
        at++;
      } else if (at == wanted) {
        found.append(text.at(i));
      }
    }
    return found.toString();
  }
}
