package dev.weir.values.yaml;

import java.util.function.Consumer;

/**
 * YAML output with its current column, which decides where lines are folded. It hands its text on
 * in whole lines.
 */
final class Page {
  private static final int PIECE = 16 << 10;

  private final Consumer<String> sink;
  private final StringBuilder out = new StringBuilder(512);
  private final int width;
  private int column;

  /** Whether the line holds only spaces and bullets so far, so that a nested block may share it. */
  private boolean inIndentation = true;

  private boolean separated = true;

  Page(int width, Consumer<String> sink) {
    this.sink = sink;
    this.width = width;
  }

  boolean inIndentation() {
    return inIndentation;
  }

  boolean isPastMargin() {
    return column > width;
  }

  boolean hasRoomFor(int characters) {
    return characters < width - column;
  }

  /** Moves to a column, on a new line unless this one can be shared. */
  void startLine(int indent) {
    if (!inIndentation || column > indent || (column == indent && !separated)) {
      lineBreak('\n');
    }
    out.repeat(' ', indent - column);
    column = indent;
    separated = true;
  }

  void lineBreak(int character) {
    out.append((char) character);
    if (out.length() >= PIECE) {
      flush();
    }
    column = 0;
    inIndentation = true;
    separated = true;
  }

  void bullet(char mark) {
    word(String.valueOf(mark));
    inIndentation = true;
  }

  /** Text of one column a character, after a space if one is needed. */
  void word(String text) {
    if (!separated) {
      put(' ');
    }
    put(text, 0, text.length());
  }

  void put(String text, int start, int end) {
    out.append(text, start, end);
    column += end - start;
    inIndentation = false;
    separated = false;
  }

  void put(int codePoint) {
    out.appendCodePoint(codePoint);
    column++;
    inIndentation = false;
    separated = false;
  }

  void flush() {
    sink.accept(out.toString());
    out.setLength(0);
  }
}
