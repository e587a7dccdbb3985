package dev.weir.values.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** A string on its way out: the style that Go would choose for it, and its text in that style. */
final class StringScalar {
  private static final int NO_FOLDING = -1;
  private static final int LONGEST_SIMPLE_KEY = 128;
  private static final String ESCAPED = "\0\007\b\t\n\013\f\r\033\"\\\u0085\u00A0\u2028\u2029";
  private static final String ESCAPE_LETTERS = "0abtnvfre\"\\N_LP";
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private enum Style {
    PLAIN,
    SINGLE_QUOTED,
    DOUBLE_QUOTED,
    LITERAL
  }

  private final String text;
  private final Style style;

  StringScalar(String text, YamlWriter.Library library) {
    this(text, choose(text, library == YamlWriter.Library.V3));
  }

  private StringScalar(String text, Style style) {
    this.text = text;
    this.style = style;
  }

  StringScalar quoted() {
    return new StringScalar(text, Style.DOUBLE_QUOTED);
  }

  private static Style choose(String text, boolean tabsInBlocks) {
    boolean block = text.indexOf('\n') >= 0;
    if (!block && Scalars.isAmbiguous(text)) {
      return Style.DOUBLE_QUOTED;
    }
    boolean plain = !startsWithSyntax(text);
    int last = text.length() - 1;
    for (int i = 0; i <= last; i++) {
      char c = text.charAt(i);
      if (c > ':' && c <= '~') {
        continue;
      }
      char before = i == 0 ? 0 : text.charAt(i - 1);
      char after = i == last ? 0 : text.charAt(i + 1);
      if (!isPrintable(c) && !(c == '\t' && block && tabsInBlocks)) {
        return Style.DOUBLE_QUOTED;
      }
      if (isBreak(c) && (before == ' ' || (after == ' ' && !block))) {
        return Style.DOUBLE_QUOTED;
      }
      boolean syntax = (c == ':' && (i == last || after == ' ')) || (c == '#' && before == ' ');
      plain &= !syntax && !isBreak(c);
    }
    if (block) {
      return text.endsWith(" ") ? Style.DOUBLE_QUOTED : Style.LITERAL;
    }
    return plain && !text.endsWith(" ") ? Style.PLAIN : Style.SINGLE_QUOTED;
  }

  private static boolean startsWithSyntax(String text) {
    char first = text.charAt(0);
    if (first == '-' || first == '?') {
      return text.length() == 1 || text.charAt(1) == ' ' || text.startsWith("---");
    }
    return " #,[]{}&*!|>'\"%@`".indexOf(first) >= 0 || text.startsWith("...");
  }

  /** Go escapes everything beyond U+FFFF, and so both halves of a surrogate pair. */
  private static boolean isPrintable(int c) {
    return (c >= ' ' && c <= '~')
        || c == '\n'
        || (c >= 0xA0 && c <= 0xD7FF)
        || (c >= 0xE000 && c <= 0xFFFD && c != 0xFEFF);
  }

  static boolean isBreak(int c) {
    return c == '\n' || c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029;
  }

  boolean isPlain() {
    return style == Style.PLAIN;
  }

  boolean isBlock() {
    return style == Style.LITERAL;
  }

  boolean fitsBeforeColon() {
    for (int i = 0; i < text.length(); i++) {
      if (isBreak(text.charAt(i))) {
        return false;
      }
    }
    return text.length() <= LONGEST_SIMPLE_KEY / 3
        || text.getBytes(UTF_8).length <= LONGEST_SIMPLE_KEY;
  }

  void writeKey(Page page) {
    writeValue(NO_FOLDING, 0, page);
  }

  /**
   * Further lines start at {@code column}; a block that must state its indent says {@code step}.
   */
  void writeValue(int column, int step, Page page) {
    switch (style) {
      case PLAIN -> plain(column, page);
      case SINGLE_QUOTED -> singleQuoted(column, page);
      case DOUBLE_QUOTED -> doubleQuoted(column, page);
      case LITERAL -> literal(column, step, page);
    }
  }

  private void plain(int column, Page page) {
    if (page.hasRoomFor(text.length()) || text.indexOf(' ') < 0) {
      page.word(text);
      return;
    }
    page.word("");
    for (int i = 0; i < text.length(); i++) {
      if (foldsAt(i, column, page) && text.charAt(i + 1) != ' ') {
        page.startLine(column);
      } else {
        page.put(text.charAt(i));
      }
    }
  }

  private void singleQuoted(int column, Page page) {
    page.word("'");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (isBreak(c)) {
        page.lineBreak(c);
      } else if (foldsAt(i, column, page) && text.charAt(i + 1) != ' ') {
        page.startLine(column);
      } else {
        if (page.inIndentation()) {
          page.startLine(column);
        }
        if (c == '\'') {
          page.put(c);
        }
        page.put(c);
      }
    }
    page.put('\'');
  }

  private void doubleQuoted(int column, Page page) {
    // Go looks for a byte order mark at the start of the text, whichever character it is at.
    boolean escapeAll = text.startsWith("\uFEFF");
    page.word("\"");
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      int c = text.codePointAt(i);
      if (escapeAll || !isPrintable(c) || isBreak(c) || c == '"' || c == '\\') {
        String escape = escape(c);
        page.put(escape, 0, escape.length());
      } else if (foldsAt(i, column, page)) {
        page.startLine(column);
        if (text.charAt(i + 1) == ' ') {
          page.put('\\');
        }
      } else {
        page.put(c);
      }
    }
    page.put('"');
  }

  private boolean foldsAt(int index, int column, Page page) {
    return text.charAt(index) == ' '
        && column != NO_FOLDING
        && page.isPastMargin()
        && index > 0
        && index < text.length() - 1
        && text.charAt(index - 1) != ' ';
  }

  private static String escape(int c) {
    int letter = ESCAPED.indexOf(c);
    if (letter >= 0) {
      return "\\" + ESCAPE_LETTERS.charAt(letter);
    }
    if (c <= 0xFF) {
      return "\\x" + HEX.toHexDigits(c, 2);
    }
    if (c > 0xFFFF) {
      return "\\U" + HEX.toHexDigits(c, 8);
    }
    return "\\u" + HEX.toHexDigits(Character.isSurrogate((char) c) ? 0xFFFD : c, 4);
  }

  private void literal(int column, int step, Page page) {
    int last = text.length() - 1;
    boolean statesIndent = text.charAt(0) == ' ' || isBreak(text.charAt(0));
    String chomping =
        !isBreak(text.charAt(last)) ? "-" : last == 0 || isBreak(text.charAt(last - 1)) ? "+" : "";
    page.word(statesIndent ? "|" + step + chomping : "|" + chomping);
    page.lineBreak('\n');
    for (int start = 0; start <= last; ) {
      int end = start;
      while (end <= last && !isBreak(text.charAt(end))) {
        end++;
      }
      if (end > start) {
        page.startLine(column);
        page.put(text, start, end);
      }
      if (end <= last) {
        page.lineBreak(text.charAt(end));
      }
      start = end + 1;
    }
  }
}
