package dev.weir.engines.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.values.fault.Hints;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.yaml.Yaml;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * A part of a kustomization or of a file that configures one, which knows where it was written.
 * Field names match in any case, and a missing or null field reads as empty.
 *
 * @param field the way to it from the top of its document, such as {@code patches[0].target}
 * @param strict whether unknown fields, and numbers where text belongs, are errors. They are in a
 *     kustomization, but not in the root one under Flux or in the configuration of a plugin.
 * @param onUnknown hears of unknown fields that are not errors
 * @param refusesTypos whether an unknown field is an error all the same if it has content and is a
 *     near miss of a known one, such as {@code patchs}
 */
record Config(
    JsonNode node,
    String file,
    int line,
    String field,
    boolean strict,
    BiConsumer<Location, String> onUnknown,
    boolean refusesTypos) {
  static Config strict(JsonNode node, String file) {
    return new Config(node, file, Yaml.line(node), "", true, (_, _) -> {}, false);
  }

  static Config lenient(JsonNode node, Location location) {
    return new Config(node, location.file(), location.line(), "", false, (_, _) -> {}, false);
  }

  static Config warning(JsonNode node, String file, Build build) {
    return new Config(
        node,
        file,
        Yaml.line(node),
        "",
        false,
        (at, fault) -> build.warn(at, () -> fault + " is ignored"),
        true);
  }

  boolean isAbsent() {
    return node.isMissingNode() || node.isNull();
  }

  Config get(String name) {
    JsonNode found = MissingNode.getInstance();
    for (Map.Entry<String, JsonNode> entry : map().properties()) {
      if (entry.getKey().equalsIgnoreCase(name)) {
        found = entry.getValue();
      }
    }
    return child(found, name);
  }

  /** Refuses every field but those named, which spaces separate. */
  Config only(String names) {
    if (isAbsent() || (!strict && !node.isObject())) {
      return this;
    }
    List<String> known = List.of(names.split(" ", -1));
    for (Map.Entry<String, JsonNode> entry : map().properties()) {
      String name = entry.getKey();
      if (known.stream().noneMatch(name::equalsIgnoreCase)) {
        String where = field.isEmpty() ? "" : " in " + field;
        String fault = "unknown field \"" + name + "\"" + where + Hints.didYouMean(name, known);
        if (strict || (refusesTypos && isTypo(name, entry.getValue(), known))) {
          throw child(entry.getValue(), name).error(fault);
        }
        onUnknown.accept(child(entry.getValue(), name).location(), fault);
      }
    }
    return this;
  }

  private static boolean isTypo(String name, JsonNode value, List<String> known) {
    boolean hasContent = value.isContainerNode() ? !value.isEmpty() : !value.asText("").isEmpty();
    return hasContent && Hints.closest(name, known).isPresent();
  }

  String text() {
    if (isAbsent()) {
      return "";
    }
    if (node.isContainerNode()) {
      throw mistyped("a string", "");
    }
    if (strict && !node.isTextual()) {
      throw mistyped("a string", "; put it in quotes");
    }
    return node.asText();
  }

  String text(String name) {
    return get(name).text();
  }

  String text(String name, String fallback) {
    String text = text(name);
    return text.isEmpty() ? fallback : text;
  }

  String required(String name) {
    String text = text(name);
    if (text.isEmpty()) {
      throw error(get(name).field + " is missing");
    }
    return text;
  }

  boolean flag(String name) {
    Config value = get(name);
    if (!value.isAbsent() && !value.node.isBoolean()) {
      throw value.mistyped("true or false", "");
    }
    return value.node.asBoolean();
  }

  long number(String name) {
    Config value = get(name);
    if (!value.isAbsent() && !(value.node.isIntegralNumber() && value.node.canConvertToLong())) {
      throw value.mistyped("a whole number", "");
    }
    return value.node.asLong();
  }

  List<Config> items() {
    if (!isAbsent() && !node.isArray()) {
      throw mistyped("a list", "; start each entry with \"- \"");
    }
    List<Config> items = new ArrayList<>(node.size());
    for (JsonNode item : node) {
      // An entry that was added to the file, such as a patch of the spec, says where it is from.
      String added = Yaml.line(item) > 0 ? "" : Yaml.origin(item, Location.of("")).file();
      String way = added.isEmpty() ? field + "[" + items.size() + "]" : "";
      items.add(
          new Config(
              item,
              added.isEmpty() ? file : added,
              Yaml.line(item),
              way,
              strict,
              onUnknown,
              refusesTypos));
    }
    return items;
  }

  /** The entries of several lists, such as a field and its deprecated spelling. */
  List<Config> items(String... names) {
    List<Config> items = new ArrayList<>();
    for (String name : names) {
      items.addAll(get(name).items());
    }
    return items;
  }

  List<String> texts(String name) {
    return items(name).stream().map(Config::text).toList();
  }

  Map<String, String> pairs(String name) {
    Config map = get(name);
    Map<String, String> pairs = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> entry : map.map().properties()) {
      pairs.put(entry.getKey(), map.child(entry.getValue(), entry.getKey()).text());
    }
    return pairs;
  }

  Location location() {
    return line > 0 || field.isEmpty()
        ? new Location(file, line)
        : Location.of(file + " (" + field + ")");
  }

  WeirException error(String message) {
    return new WeirException(location(), message);
  }

  /** Runs work whose failures name no place, and gives them this one. */
  <T> T blaming(Supplier<T> work) {
    try {
      return work.get();
    } catch (WeirException e) {
      throw new WeirException(location() + ": " + e.getMessage(), e);
    }
  }

  void blame(Runnable work) {
    try {
      work.run();
    } catch (WeirException e) {
      throw new WeirException(location() + ": " + e.getMessage(), e);
    }
  }

  private JsonNode map() {
    if (!isAbsent() && !node.isObject()) {
      throw mistyped("a map", "");
    }
    return node;
  }

  private Config child(JsonNode value, String name) {
    int at = value.isMissingNode() ? line : Yaml.line(value);
    return new Config(
        value,
        file,
        at,
        field.isEmpty() ? name : field + "." + name,
        strict,
        onUnknown,
        refusesTypos);
  }

  private WeirException mistyped(String wanted, String advice) {
    return error(
        "%s must be %s, not %s%s"
            .formatted(
                field.isEmpty() ? "the document" : field, wanted, Scalars.describe(node), advice));
  }
}
