package dev.weir.engines.template.functions;

import dev.weir.engines.template.format.Quoting;
import dev.weir.engines.template.value.GoError;
import dev.weir.engines.template.value.GoList;
import dev.weir.engines.template.value.GoMap;
import dev.weir.engines.template.value.Utf8;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON as Go does: strictly, with every number a float64. It is not left to Jackson because
 * {@code fromJson} hands the wording of a syntax error to the chart.
 */
public final class JsonReader {
  private static final int DEEPEST = 500;

  private final String text;
  private int at;

  private JsonReader(String text) {
    this.text = text;
  }

  /** A value, and the offset of the text that follows it. */
  public record Prefix(@Nullable Object value, int end) {}

  /** Reads the one value that starts at an offset, whatever follows it. */
  public static Prefix readFrom(String text, int start) {
    JsonReader reader = new JsonReader(text);
    reader.at = start;
    return new Prefix(reader.value(0), reader.at);
  }

  public static @Nullable Object read(String text) {
    JsonReader reader = new JsonReader(text);
    Object value = reader.value(0);
    reader.skipSpace();
    if (reader.at < text.length()) {
      throw reader.invalid("after top-level value");
    }
    return value;
  }

  private @Nullable Object value(int depth) {
    skipSpace();
    if (depth > DEEPEST) {
      throw invalid("exceeded max depth");
    }
    return switch (peek()) {
      case '{' -> object(depth);
      case '[' -> array(depth);
      case '"' -> string();
      case 't' -> literal("true", true);
      case 'f' -> literal("false", false);
      case 'n' -> literal("null", null);
      default -> number();
    };
  }

  private GoMap object(int depth) {
    GoMap map = new GoMap();
    at++;
    if (skipToken('}')) {
      return map;
    }
    do {
      skipSpace();
      if (peek() != '"') {
        throw invalid("looking for beginning of object key string");
      }
      String key = string();
      expectToken(':', "after object key");
      map.put(key, value(depth + 1));
    } while (skipToken(','));
    expectToken('}', "after object key:value pair");
    return map;
  }

  private GoList array(int depth) {
    List<@Nullable Object> items = new ArrayList<>();
    at++;
    if (!skipToken(']')) {
      do {
        items.add(value(depth + 1));
      } while (skipToken(','));
      expectToken(']', "after array element");
    }
    return GoList.of(items);
  }

  private String string() {
    int start = ++at;
    while (peek() >= ' ' && peek() != '"' && peek() != '\\' && !Character.isSurrogate(peek())) {
      at++;
    }
    if (peek() == '"') {
      return text.substring(start, at++);
    }
    StringBuilder out = new StringBuilder().append(text, start, at);
    while (!skip("\"")) {
      if (peek() < ' ') {
        throw invalid("in string literal");
      }
      out.append(skip("\\") ? escape() : text.charAt(at++));
    }
    StringBuilder valid = new StringBuilder(out.length());
    out.codePoints()
        .map(c -> Character.getType(c) == Character.SURROGATE ? 0xFFFD : c)
        .forEach(valid::appendCodePoint);
    return valid.toString();
  }

  private char escape() {
    if (skip("u")) {
      for (int i = 0; i < 4; i++) {
        expect("0123456789abcdefABCDEF", "in \\u hexadecimal character escape");
      }
      return (char) HexFormat.fromHexDigits(text, at - 4, at);
    }
    String letters = "\"\\/bfnrt";
    expect(letters, "in string escape code");
    return "\"\\/\b\f\n\r\t".charAt(letters.indexOf(text.charAt(at - 1)));
  }

  private @Nullable Object literal(String word, @Nullable Object value) {
    for (int i = 0; i < word.length(); i++) {
      String letter = word.substring(i, i + 1);
      expect(letter, "in literal " + word + " (expecting '" + letter + "')");
    }
    return value;
  }

  private Double number() {
    int start = at;
    boolean negative = skip("-");
    if (!skip("0")) {
      if (!negative && (peek() < '0' || peek() > '9')) {
        throw invalid("looking for beginning of value");
      }
      digits("in numeric literal");
    }
    if (skip(".")) {
      digits("after decimal point in numeric literal");
    }
    if (skip("eE")) {
      skip("+-");
      digits("in exponent of numeric literal");
    }
    String written = text.substring(start, at);
    double value = Double.parseDouble(written);
    if (Double.isInfinite(value)) {
      throw new GoError(
          "json: cannot unmarshal number " + written + " into Go value of type float64");
    }
    return value;
  }

  private void digits(String context) {
    expect("0123456789", context);
    while (peek() >= '0' && peek() <= '9') {
      at++;
    }
  }

  private char peek() {
    return at < text.length() ? text.charAt(at) : '\0';
  }

  private boolean skip(String oneOf) {
    boolean found = oneOf.indexOf(peek()) >= 0;
    at += found ? 1 : 0;
    return found;
  }

  /** Within a word or number, Go takes the end of the input for a space. */
  private void expect(String oneOf, String context) {
    if (!skip(oneOf)) {
      throw at < text.length() ? invalid(context) : new GoError("invalid character ' ' " + context);
    }
  }

  private void skipSpace() {
    for (char c = peek(); c == ' ' || c == '\n' || c == '\t' || c == '\r'; c = peek()) {
      at++;
    }
  }

  private boolean skipToken(char token) {
    skipSpace();
    boolean found = peek() == token;
    at += found ? 1 : 0;
    return found;
  }

  private void expectToken(char token, String context) {
    if (!skipToken(token)) {
      throw invalid(context);
    }
  }

  private GoError invalid(String context) {
    if (at >= text.length()) {
      return new GoError("unexpected end of JSON input");
    }
    int firstByte = Utf8.bytes(Character.toString(text.codePointAt(at)))[0] & 0xFF;
    String shown = Quoting.quote(Character.toString(firstByte), '\'', false);
    return new GoError("invalid character " + shown + " " + context);
  }
}
