package dev.weir.values.yaml;

/**
 * Respells, just ahead of the scanner, what Go's parsers read and SnakeYAML refuses or misreads:
 * tabs between tokens, a few escapes, {@code |#comment} and {@code [fd00::]}. It works a token at a
 * time because only there is it known that a character is not part of some scalar's text. No line
 * changes its number.
 */
final class Leniency {
  /** Stands for a colon that is text. No input holds it, as it is a control character. */
  private static final char HIDDEN_COLON = 1;

  private final Characters text;
  private final int length;
  private int flowDepth;

  Leniency(Characters text) {
    this.text = text;
    this.length = text.length();
  }

  void prepareToken(int index, int column) {
    int start = skipToToken(index, column);
    switch (text.at(start)) {
      case '[', '{' -> flowDepth++;
      case ']', '}' -> flowDepth = Math.max(0, flowDepth - 1);
      case '"' -> respellEscapes(start + 1);
      case '|', '>' -> prepareBlockHeader(start);
      case '!' -> untabAfterWord(start);
      case '\'', '&', '*', ',', ':', '?' -> {}
      default -> {
        if (flowDepth > 0) {
          hideFinalColon(start);
        }
      }
    }
  }

  /** A piece of a scalar as it was written. */
  String restored(String piece) {
    return flowDepth > 0 ? piece.replace(HIDDEN_COLON, ':') : piece;
  }

  /** In Go a colon ends a plain scalar only before a blank, not before a comma or a bracket. */
  private void hideFinalColon(int start) {
    for (int i = start; i < length && !isFlowIndicator(text.at(i)); i++) {
      int next = text.at(i + 1);
      if ((text.at(i) == ':' && next <= ' ') || (text.at(i) <= ' ' && next == '#')) {
        return;
      }
      if (text.at(i) == ':' && isFlowIndicator(next)) {
        text.set(i, HIDDEN_COLON);
      }
    }
  }

  private static boolean isFlowIndicator(int c) {
    return c == ',' || c == '[' || c == ']' || c == '{' || c == '}';
  }

  /** Blanks a comment that follows the header with no space between. */
  private void prepareBlockHeader(int start) {
    int end = start + 1;
    while ("+-123456789".indexOf(text.at(end)) >= 0) {
      end++;
    }
    if (text.at(end) == '#') {
      blank(end, endOfLine(end));
    }
    untabAfterWord(start);
  }

  /** Turns tabs into spaces on the way, except those that would indent a block. */
  private int skipToToken(int index, int column) {
    int start = index;
    while (true) {
      int end = endOfBlanks(start);
      boolean blankLine =
          end == length || text.at(end) == '#' || StringScalar.isBreak(text.at(end));
      if (blankLine || flowDepth > 0 || (start == index && !isIndentation(index, column))) {
        blank(start, end);
      }
      if (!blankLine || end == length) {
        return end;
      }
      start = Math.min(length, endOfLine(end) + 1);
    }
  }

  private boolean isIndentation(int index, int column) {
    int start = index;
    while (start > index - column && text.at(start - 1) == ' ') {
      start--;
    }
    return start == index - column;
  }

  private void untabAfterWord(int start) {
    int end = start;
    while (text.at(end) > ' ') {
      end++;
    }
    blank(end, endOfBlanks(end));
  }

  /** Drops the backslash of {@code \/} and {@code \'}, padding after the closing quote. */
  private void respellEscapes(int start) {
    int end = start;
    while (end < length && text.at(end) != '"') {
      end += text.at(end) == '\\' ? 2 : 1;
    }
    if (end >= length) {
      return;
    }
    int to = start;
    for (int from = start; from <= end; from++) {
      if (text.at(from) != '\\') {
        text.set(to++, text.at(from));
        continue;
      }
      char escaped = text.at(++from);
      if (escaped != '/' && escaped != '\'') {
        text.set(to++, '\\');
      }
      text.set(to++, escaped == '\t' ? 't' : escaped);
    }
    while (to <= end) {
      text.set(to++, ' ');
    }
  }

  private int endOfBlanks(int start) {
    int end = start;
    while (text.at(end) == ' ' || text.at(end) == '\t') {
      end++;
    }
    return end;
  }

  private int endOfLine(int start) {
    int end = start;
    while (end < length && !StringScalar.isBreak(text.at(end))) {
      end++;
    }
    return end;
  }

  private void blank(int start, int end) {
    for (int i = start; i < end; i++) {
      text.set(i, ' ');
    }
  }
}
