package dev.weir.engines.template.functions;

import static dev.weir.engines.template.value.GoType.ANY;
import static dev.weir.engines.template.value.GoType.INT;
import static dev.weir.engines.template.value.GoType.STRING;

import dev.weir.engines.template.format.Printer;
import dev.weir.engines.template.format.Quoting;
import dev.weir.engines.template.value.Args;
import dev.weir.engines.template.value.GoError;
import dev.weir.engines.template.value.Utf8;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.IntPredicate;

/** Trimming, cutting, quoting and indenting. Lengths and positions count bytes. */
final class StringFunctions {
  private StringFunctions() {}

  static void addTo(Table table) {
    table.add("hello", _ -> "Hello!");
    table.text("trim", text -> trim(text, StringFunctions::isSpace));
    table.add("trimAll trimall", a -> trimAll(a.string(0), a.string(1)), STRING, STRING);
    table.add("trimPrefix", a -> trimPrefix(a.string(0), a.string(1)), STRING, STRING);
    table.add("trimSuffix", a -> trimSuffix(a.string(0), a.string(1)), STRING, STRING);
    table.add("contains", a -> a.string(1).contains(a.string(0)), STRING, STRING);
    table.add("hasPrefix", a -> a.string(1).startsWith(a.string(0)), STRING, STRING);
    table.add("hasSuffix", a -> a.string(1).endsWith(a.string(0)), STRING, STRING);
    table.add("trunc", a -> trunc(a.integer(0), a.string(1)), INT, STRING);
    table.add("substr", a -> substr(a.integer(0), a.integer(1), a.string(2)), INT, INT, STRING);
    table.add("repeat", (c, a) -> repeat(c, a.integer(0), a.string(1)), INT, STRING);
    table.add("indent", (c, a) -> indent(c, a.integer(0), a.string(1)), INT, STRING);
    table.add("nindent", (c, a) -> "\n" + indent(c, a.integer(0), a.string(1)), INT, STRING);
    table.add(
        "replace",
        (c, a) -> replace(c, a.string(0), a.string(1), a.string(2)),
        STRING,
        STRING,
        STRING);
    table.add("plural", a -> a.get(a.integer(2) == 1 ? 0 : 1), STRING, STRING, INT);
    table.variadic("quote", a -> each(a, value -> Quoting.quote(Casts.string(value))), ANY);
    table.variadic("squote", a -> each(a, value -> "'" + Printer.text(value) + "'"), ANY);
    table.variadic("cat", a -> each(a, Printer::text), ANY);
  }

  /** Unicode's white space, which is not quite Java's. */
  static boolean isSpace(int c) {
    return (c >= '\t' && c <= '\r') || c == 0x85 || Character.isSpaceChar(c);
  }

  private static String trim(String text, IntPredicate unwanted) {
    int start = 0;
    int end = text.length();
    while (start < end && unwanted.test(text.codePointAt(start))) {
      start = text.offsetByCodePoints(start, 1);
    }
    while (start < end && unwanted.test(text.codePointBefore(end))) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(start, end);
  }

  private static String trimAll(String characters, String text) {
    return trim(text, c -> characters.indexOf(c) >= 0);
  }

  private static String trimPrefix(String prefix, String text) {
    return text.startsWith(prefix) ? text.substring(prefix.length()) : text;
  }

  static String trimSuffix(String suffix, String text) {
    return text.endsWith(suffix) ? text.substring(0, text.length() - suffix.length()) : text;
  }

  private static String trunc(long count, String text) {
    if (count >= 0 && Utf8.startsWithAscii(text, count)) {
      return text.substring(0, (int) count);
    }
    int length = Utf8.length(text);
    return count < 0
        ? Utf8.slice(text, Math.max(0, length + count), length)
        : Utf8.slice(text, 0, Math.min(count, length));
  }

  private static String substr(long start, long end, String text) {
    if (start >= 0 && start <= end && Utf8.startsWithAscii(text, end)) {
      return text.substring((int) start, (int) end);
    }
    int length = Utf8.length(text);
    return start < 0
        ? Utf8.slice(text, 0, end)
        : Utf8.slice(text, start, end < 0 || end > length ? length : end);
  }

  private static String repeat(Context context, long count, String text) {
    if (count < 0) {
      throw new GoError("negative repeat count");
    }
    context.budget().checkText((double) count * text.length());
    return text.isEmpty() ? text : text.repeat((int) count);
  }

  private static String indent(Context context, long spaces, String text) {
    String pad = repeat(context, spaces, " ");
    return pad + replace(context, "\n", "\n" + pad, text);
  }

  private static String replace(Context context, String old, String replacement, String text) {
    if (old.isEmpty()) {
      context.budget().checkText((text.length() + 1.0) * replacement.length());
      StringBuilder out = new StringBuilder(replacement);
      text.codePoints().forEach(c -> out.appendCodePoint(c).append(replacement));
      return out.toString();
    }
    if (replacement.length() > old.length()) {
      double count = 0;
      for (int i = text.indexOf(old); i >= 0; i = text.indexOf(old, i + old.length())) {
        count++;
      }
      context.budget().checkText(count * replacement.length());
    }
    return text.replace(old, replacement);
  }

  /** The arguments that are not nil, each formatted, with spaces between. */
  private static String each(Args args, Function<Object, String> format) {
    StringJoiner out = new StringJoiner(" ");
    for (Object value : args.from(0)) {
      if (value != null) {
        out.add(format.apply(value));
      }
    }
    return out.toString();
  }
}
