package dev.weir.values.yaml;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_32BE;
import static java.nio.charset.StandardCharsets.UTF_32LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;

/** Turns a text file into a string, however an editor or a shell saved it. */
public final class TextDecoder {
  private TextDecoder() {}

  /**
   * The text without its byte order mark. Line ends are left as they are.
   *
   * @param file the name in messages
   */
  public static String decode(byte[] bytes, String file) {
    Charset charset = charsetOf(bytes);
    String text = new String(bytes, charset);
    if (text.indexOf('\uFFFD') >= 0) {
      requireWellFormed(bytes, charset, file);
    }
    return withoutMark(text);
  }

  /** The first 64 KiB, whose last character may be broken. */
  static String startOf(byte[] bytes) {
    return withoutMark(new String(bytes, 0, Math.min(bytes.length, 1 << 16), charsetOf(bytes)));
  }

  private static String withoutMark(String text) {
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  /** By the byte order mark, or else by where the zeros of an ASCII first character lie. */
  static Charset charsetOf(byte[] bytes) {
    if (bytes.length < 2) {
      return UTF_8;
    }
    int first = (bytes[0] & 0xFF) << 8 | (bytes[1] & 0xFF);
    boolean four = bytes.length >= 4;
    if (first == 0) {
      return four && bytes[3] != 0 ? UTF_32BE : UTF_8;
    }
    if (first == 0xFFFE || bytes[1] == 0) {
      return four && bytes[2] == 0 && bytes[3] == 0 ? UTF_32LE : UTF_16LE;
    }
    return first == 0xFEFF || bytes[0] == 0 ? UTF_16BE : UTF_8;
  }

  private static void requireWellFormed(byte[] bytes, Charset charset, String file) {
    CharBuffer valid = CharBuffer.allocate(bytes.length);
    if (charset.newDecoder().decode(ByteBuffer.wrap(bytes), valid, true).isError()) {
      int line = 1 + (int) valid.flip().chars().filter(c -> c == '\n').count();
      throw new WeirException(
          new Location(file, line),
          "the text is not valid %s; save the file with the encoding UTF-8".formatted(charset));
    }
  }
}
