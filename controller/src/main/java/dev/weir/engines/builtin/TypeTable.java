package dev.weir.engines.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The structs of built-in kinds, from {@code types.txt}, which explains its notation. The file is
 * read at the first question, and a line is parsed when its struct is first met.
 */
final class TypeTable {
  /**
   * One field of a struct.
   *
   * @param optional it has {@code omitempty}
   * @param merges server-side apply merges its parts, so applying it empty overwrites nothing
   */
  record Field(Type type, boolean optional, boolean merges) {}

  private static final Map<String, String> LINES = readLines("types.txt");
  private static final Map<String, Map<String, Field>> PARSED = new ConcurrentHashMap<>();

  private TypeTable() {}

  /** The fields of a struct such as {@code apps/v1.Deployment}; none if it is unknown. */
  static Map<String, Field> fieldsOf(String struct) {
    String line = LINES.get(struct);
    return line == null ? Map.of() : PARSED.computeIfAbsent(struct, _ -> parse(struct, line));
  }

  /** Every kind, also those that Kubernetes has removed. */
  static List<BuiltInKind> kinds() {
    List<BuiltInKind> kinds = new ArrayList<>();
    LINES.forEach((name, line) -> {
      if (name.startsWith("@")) {
        int dot = name.lastIndexOf('.');
        int space = line.indexOf(' ');
        kinds.add(
            new BuiltInKind(
                name.substring(1, dot),
                name.substring(dot + 1),
                Integer.parseInt(line.substring(0, space)),
                Integer.parseInt(line.substring(space + 1))));
      }
    });
    return kinds;
  }

  private static Map<String, Field> parse(String struct, String line) {
    String prefix = struct.substring(0, struct.lastIndexOf('.') + 1);
    Map<String, Field> fields = new LinkedHashMap<>();
    for (String word : line.split(" ", -1)) {
      int colon = word.indexOf(':');
      Type type = typeOf(word.substring(colon + 1).replace("!", "").replace("~", ""), prefix);
      fields.put(
          word.substring(0, colon), new Field(type, !word.contains("!"), word.contains("~")));
    }
    return fields;
  }

  private static Type typeOf(String text, String prefix) {
    return switch (text.charAt(0)) {
      case '*' -> new Type.Pointer(typeOf(text.substring(1), prefix));
      case '[' -> new Type.ListOf(typeOf(text.substring(2), prefix));
      case '{' -> new Type.MapOf(typeOf(text.substring(2), prefix));
      default -> {
        if (text.contains(".")) {
          yield new Type.Struct(text);
        }
        yield Character.isUpperCase(text.charAt(0))
            ? new Type.Struct(prefix + text)
            : Type.Scalar.valueOf(text.toUpperCase(Locale.ROOT));
      }
    };
  }

  /** The lines of a resource by their first word. */
  static Map<String, String> readLines(String file) {
    Map<String, String> lines = new HashMap<>();
    try (InputStream in = Objects.requireNonNull(TypeTable.class.getResourceAsStream(file))) {
      for (String line : new String(in.readAllBytes(), UTF_8).split("\n", -1)) {
        int space = line.indexOf(' ');
        if (space > 0 && !line.startsWith("#")) {
          lines.put(line.substring(0, space), line.substring(space + 1));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return lines;
  }
}
