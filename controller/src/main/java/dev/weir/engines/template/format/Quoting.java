package dev.weir.engines.template.format;

import dev.weir.engines.template.value.Utf8;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Go's string and character literals, written and read. */
public final class Quoting {
  private static final String CONTROLS = "\007\b\f\n\r\t\013\\";
  private static final String LETTERS = "abfnrtv\\";
  private static final HexFormat HEX = HexFormat.of();

  private Quoting() {}

  public static String quote(String text) {
    return quote(text, '"', false);
  }

  public static String quote(String text, char quote, boolean asciiOnly) {
    StringBuilder out = new StringBuilder(text.length() + 2).append(quote);
    int copied = 0;
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      int next = i + Character.charCount(c);
      if (c == quote || c == '\\' || !isPrintable(c) || (c >= 0x80 && asciiOnly)) {
        out.append(text, copied, i);
        copied = next;
        if (c == quote) {
          out.append('\\').append(quote);
        } else {
          escape(c, out);
        }
      }
      i = next;
    }
    return out.append(text, copied, text.length()).append(quote).toString();
  }

  private static void escape(int c, StringBuilder out) {
    out.append('\\');
    int control = CONTROLS.indexOf(c);
    if (control >= 0) {
      out.append(LETTERS.charAt(control));
    } else if (c < 0x80 || Utf8.isRawByte(c)) {
      out.append('x').append(HEX.toHexDigits((byte) c));
    } else if (Character.isBmpCodePoint(c)) {
      out.append('u').append(HEX.toHexDigits((char) c));
    } else {
      out.append('U').append(HEX.toHexDigits(c));
    }
  }

  /** Letters, marks, numbers, punctuation, symbols and the ASCII space. */
  public static boolean isPrintable(int c) {
    if (c < 0x80) {
      return c >= ' ' && c < 0x7F;
    }
    return switch (Character.getType(c)) {
      case Character.UNASSIGNED,
          Character.CONTROL,
          Character.FORMAT,
          Character.PRIVATE_USE,
          Character.SURROGATE,
          Character.SPACE_SEPARATOR,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          false;
      default -> true;
    };
  }

  static boolean fitsInBackquotes(String text) {
    return text.codePoints()
        .noneMatch(c ->
            (c < ' ' && c != '\t') || c == '`' || c == 0x7F || c == 0xFEFF || Utf8.isRawByte(c));
  }

  /** The value of a literal in any of the three quotes; null if an escape is wrong. */
  public static @Nullable String unquote(String literal) {
    char quote = literal.charAt(0);
    String body = literal.substring(1, literal.length() - 1);
    if (quote == '`') {
      return body.replace("\r", "");
    }
    StringBuilder out = new StringBuilder(body.length());
    for (int i = 0; i < body.length(); ) {
      char c = body.charAt(i++);
      if (c != '\\') {
        out.append(c);
        continue;
      }
      i = unescape(body, i, quote, out);
      if (i < 0) {
        return null;
      }
    }
    return Utf8.mended(out.toString());
  }

  /** Reads the escape whose letter is at {@code at}; returns where it ends, or -1. */
  private static int unescape(String body, int at, char quote, StringBuilder out) {
    char letter = body.charAt(at);
    if (letter == quote || LETTERS.indexOf(letter) >= 0) {
      out.append(letter == quote ? quote : CONTROLS.charAt(LETTERS.indexOf(letter)));
      return at + 1;
    }
    boolean unicode = letter == 'u' || letter == 'U';
    boolean octal = !unicode && letter != 'x';
    int from = octal ? at : at + 1;
    int to = unicode ? from + (letter == 'u' ? 4 : 8) : at + 3;
    if (to > body.length()
        || !body.substring(from, to).matches(octal ? "[0-7]+" : "\\p{XDigit}+")) {
      return -1;
    }
    long value = Long.parseLong(body, from, to, octal ? 8 : 16);
    if (unicode ? !isRune(value) : value > 0xFF) {
      return -1;
    }
    out.append(unicode ? Character.toString((int) value) : Utf8.string(new byte[] {(byte) value}));
    return to;
  }

  static boolean isRune(long value) {
    return value >= 0
        && value <= Character.MAX_CODE_POINT
        && (value < Character.MIN_SURROGATE || value > Character.MAX_SURROGATE);
  }
}
