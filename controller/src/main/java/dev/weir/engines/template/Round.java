package dev.weir.engines.template;

import dev.weir.engines.template.format.Printer;
import dev.weir.engines.template.value.GoMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The item that a {@code range} has reached, within those of the ranges around it. */
record Round(Object key, Object element, @Nullable Round outer) {
  private static final List<String> NAMING_KEYS = List.of("name", "username", "user", "id", "key");

  /** A name for the item that, where it has one, does not depend on its place in a list. */
  String label() {
    if (key instanceof String name) {
      return name;
    }
    return switch (element) {
      case String text -> text;
      case GoMap map -> nameOf(map).orElseGet(() -> Printer.text(key));
      default -> Printer.text(key);
    };
  }

  private static Optional<String> nameOf(GoMap map) {
    Stream<String> others =
        map.sortedKeys().stream().filter(name -> name.toLowerCase(Locale.ROOT).endsWith("name"));
    return Stream.concat(NAMING_KEYS.stream(), others)
        .filter(name -> map.get(name) != null)
        .findFirst()
        .map(name -> Printer.text(map.get(name)));
  }
}
