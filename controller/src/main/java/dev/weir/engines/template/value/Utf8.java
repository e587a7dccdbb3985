package dev.weir.engines.template.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;

/**
 * Go's strings are bytes, and charts pass binary files through them. A byte that is not part of
 * valid UTF-8 is held as a lone surrogate, U+DC80 to U+DCFF, so that it survives the round trip.
 */
public final class Utf8 {
  private static final int ESCAPE = 0xDC00;
  private static final char REPLACEMENT = 0xFFFD;

  private Utf8() {}

  public static String string(byte[] bytes) {
    return string(bytes, 0, bytes.length);
  }

  public static String string(byte[] bytes, int from, int to) {
    String text = new String(bytes, from, to - from, UTF_8);
    if (text.indexOf(REPLACEMENT) < 0) {
      return text;
    }
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes, from, to - from);
    CharBuffer out = CharBuffer.allocate(to - from);
    while (decoder.decode(in, out, true).isError()) {
      out.put((char) (ESCAPE | (in.get() & 0xFF)));
    }
    return out.flip().toString();
  }

  public static byte[] bytes(String text) {
    if (isValid(text)) {
      return text.getBytes(UTF_8);
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream(text.length());
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      if (isRawByteAt(text, i)) {
        out.writeBytes(text.substring(start, i).getBytes(UTF_8));
        out.write(text.charAt(i));
        start = i + 1;
      }
    }
    out.writeBytes(text.substring(start).getBytes(UTF_8));
    return out.toByteArray();
  }

  /** Whether a code point of a string stands for a byte that is not UTF-8. */
  public static boolean isRawByte(int codePoint) {
    return codePoint >= ESCAPE + 0x80 && codePoint <= ESCAPE + 0xFF;
  }

  private static boolean isRawByteAt(String text, int index) {
    return isRawByte(text.charAt(index))
        && (index == 0 || !Character.isHighSurrogate(text.charAt(index - 1)));
  }

  public static boolean isValid(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > ESCAPE && isRawByteAt(text, i)) {
        return false;
      }
    }
    return true;
  }

  /** The text as Go reads it rune by rune: U+FFFD for each byte that is not UTF-8. */
  public static String valid(String text) {
    return withRawBytesAs(String.valueOf(REPLACEMENT), text);
  }

  public static String withRawBytesAs(String mark, String text) {
    if (isValid(text)) {
      return text;
    }
    StringBuilder out = new StringBuilder(text.length());
    text.codePoints().forEach(c -> out.append(isRawByte(c) ? mark : Character.toString(c)));
    return out.toString();
  }

  /** Joins the halves of characters that were cut apart and have been put together again. */
  public static String mended(String text) {
    return isValid(text) ? text : string(bytes(text));
  }

  public static boolean isAscii(String text) {
    return startsWithAscii(text, text.length());
  }

  /** Whether the text has so many characters, each a byte, so that bytes and characters line up. */
  public static boolean startsWithAscii(String text, long count) {
    if (count > text.length()) {
      return false;
    }
    for (int i = 0, end = (int) count; i < end; i++) {
      if (text.charAt(i) >= 0x80) {
        return false;
      }
    }
    return true;
  }

  /** The length in bytes. */
  public static int length(String text) {
    return isAscii(text) ? text.length() : bytes(text).length;
  }

  /** Go's {@code text[from:to]}, by bytes. */
  public static String slice(String text, long from, long to) {
    int length = length(text);
    if (from < 0 || to > length || from > to) {
      throw new GoError(
          "slice bounds out of range [%d:%d] with length %d".formatted(from, to, length));
    }
    return length == text.length()
        ? text.substring((int) from, (int) to)
        : string(bytes(text), (int) from, (int) to);
  }

  /** Orders by bytes, as Go does. */
  public static int compare(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      char a = left.charAt(i);
      char b = right.charAt(i);
      if (a != b) {
        return Character.isSurrogate(a) || Character.isSurrogate(b)
            ? Arrays.compareUnsigned(bytes(left), bytes(right))
            : a - b;
      }
    }
    return left.length() - right.length();
  }
}
