package dev.weir.engines.template.functions;

import static java.util.Objects.requireNonNull;

import dev.weir.engines.template.value.GoFunction;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Every function that a template may call. As in Helm, none reads the environment. */
public final class Library {
  private static final Map<String, GoFunction<Context>> FUNCTIONS = gather();
  private static final Set<String> NAMES = Collections.unmodifiableSet(FUNCTIONS.keySet());

  private Library() {}

  private static Map<String, GoFunction<Context>> gather() {
    Map<String, GoFunction<Context>> functions = new HashMap<>();
    Table table = new Table(functions);
    BuiltinFunctions.addTo(table);
    ComparisonFunctions.addTo(table);
    EscapeFunctions.addTo(table);
    HelmFunctions.addTo(table);
    DefaultFunctions.addTo(table);
    TypeFunctions.addTo(table);
    StringFunctions.addTo(table);
    SplitFunctions.addTo(table);
    CaseFunctions.addTo(table);
    WordFunctions.addTo(table);
    RegexFunctions.addTo(table);
    ListFunctions.addTo(table);
    DictFunctions.addTo(table);
    MathFunctions.addTo(table);
    EncodingFunctions.addTo(table);
    DocumentFunctions.addTo(table);
    PathFunctions.addTo(table);
    SemverFunctions.addTo(table);
    RandomFunctions.addTo(table);
    DateFunctions.addTo(table);
    UrlFunctions.addTo(table);
    CryptoFunctions.addTo(table);
    return functions;
  }

  public static Set<String> names() {
    return NAMES;
  }

  /**
   * Whether a function takes a {@code Deferred} string at this place among its arguments. These are
   * the ways in which charts carry a new key to the choice between it and an existing one.
   */
  public static boolean leavesUnread(String name, int index) {
    return switch (name) {
      case "default", "b64enc" -> index == 0;
      case "ternary" -> index < 2;
      case "dict" -> index % 2 == 1;
      default -> false;
    };
  }

  public static GoFunction<Context> get(String name) {
    return requireNonNull(FUNCTIONS.get(name));
  }
}
