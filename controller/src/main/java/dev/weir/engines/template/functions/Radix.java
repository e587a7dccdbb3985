package dev.weir.engines.template.functions;

import dev.weir.engines.template.value.GoError;
import dev.weir.engines.template.value.Utf8;
import java.util.Base64;
import org.bouncycastle.util.encoders.Base32;

/**
 * Base64 and base32 as Go reads them: padding is required, line breaks are skipped, and a complaint
 * names the byte. Charts print that complaint, so the number has to be Go's.
 */
final class Radix {
  private static final String DIGITS_32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

  private Radix() {}

  static byte[] decode64(String text) {
    if (text.length() % 4 == 0) {
      try {
        // In whole groups of four the JDK takes only what Go takes, and gives the same bytes.
        return Base64.getDecoder().decode(text);
      } catch (IllegalArgumentException _) {
        // The text has line breaks, or a fault whose place is found below.
      }
    }
    int count = 0;
    int at = 0;
    for (; at < text.length() && text.charAt(at) != '='; at++) {
      char c = text.charAt(at);
      if (c < 0x80 && (Character.isLetterOrDigit(c) || c == '+' || c == '/')) {
        count++;
      } else if (!isBreak(c)) {
        throw illegal(64, at);
      }
    }
    if (at < text.length()) {
      checkPadding64(text, at, count % 4);
    } else if (count % 4 != 0) {
      throw illegal(64, at - count % 4);
    }
    return Base64.getMimeDecoder().decode(text.substring(0, at));
  }

  private static void checkPadding64(String text, int start, int digits) {
    if (digits < 2) {
      throw illegal(64, start);
    }
    int at = skipBreaks(text, start + 1);
    if (digits == 2) {
      if (!text.startsWith("=", at)) {
        throw illegal(64, at == text.length() ? at : at - 1);
      }
      at = skipBreaks(text, at + 1);
    }
    if (at < text.length()) {
      throw illegal(64, at);
    }
  }

  private static int skipBreaks(String text, int from) {
    int at = from;
    while (at < text.length() && isBreak(text.charAt(at))) {
      at++;
    }
    return at;
  }

  private static boolean isBreak(char c) {
    return c == '\r' || c == '\n';
  }

  static String encode32(byte[] bytes) {
    return Base32.toBase32String(bytes);
  }

  static byte[] decode32(String input) {
    String text = input.replace("\r", "").replace("\n", "");
    int end = 0;
    while (end < text.length() && DIGITS_32.indexOf(text.charAt(end)) >= 0) {
      end++;
    }
    if (end < text.length()) {
      checkPadding32(text, end);
    } else if (end % 8 != 0) {
      throw illegal(32, end - end % 8);
    }
    byte[] bytes = new byte[(int) (end * 5L / 8)];
    int bits = 0;
    for (int i = 0, filled = 0; i < end; i++) {
      bits = (bits << 5) | DIGITS_32.indexOf(text.charAt(i));
      long spare = (i + 1) * 5L - (filled + 1) * 8L;
      if (spare >= 0) {
        bytes[filled++] = (byte) (bits >> spare);
      }
    }
    return bytes;
  }

  private static void checkPadding32(String text, int start) {
    int digits = start % 8;
    int length = Utf8.length(text);
    if (text.charAt(start) != '=' || digits < 2 || length - start > 8) {
      throw illegal(32, start);
    }
    int end = start - digits + 8;
    if (length < end) {
      throw illegal(32, length);
    }
    for (int i = start + 1; i < end; i++) {
      if (text.charAt(i) != '=') {
        throw illegal(32, i - 1);
      }
    }
    if (digits == 3 || digits == 6) {
      throw illegal(32, start);
    }
  }

  private static GoError illegal(int base, int position) {
    return new GoError("illegal base" + base + " data at input byte " + position);
  }
}
