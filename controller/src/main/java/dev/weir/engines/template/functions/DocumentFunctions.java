package dev.weir.engines.template.functions;

import static dev.weir.engines.template.value.GoType.ANY;
import static dev.weir.engines.template.value.GoType.LIST;
import static dev.weir.engines.template.value.GoType.MAP;
import static dev.weir.engines.template.value.GoType.STRING;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.template.value.GoError;
import dev.weir.engines.template.value.GoList;
import dev.weir.engines.template.value.GoMap;
import dev.weir.engines.template.value.GoType;
import dev.weir.engines.template.value.Kind;
import dev.weir.engines.template.value.Trees;
import dev.weir.engines.template.value.Utf8;
import dev.weir.values.fault.WeirException;
import dev.weir.values.yaml.Dialect;
import dev.weir.values.yaml.InvisibleBlanks;
import dev.weir.values.yaml.JsonWriter;
import dev.weir.values.yaml.KeyOrder;
import dev.weir.values.yaml.Yaml;
import dev.weir.values.yaml.YamlException;
import dev.weir.values.yaml.YamlWriter;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** To and from YAML, JSON and TOML. Those without "must" hide a failure or return it as data. */
final class DocumentFunctions {
  private static final String YAML_MISMATCH = "error unmarshaling JSON: while decoding JSON: ";

  // The trees come with maps sorted, and the fields of a struct must keep their order.
  private static final JsonWriter COMPACT = new JsonWriter(KeyOrder.INSERTION, true, "");
  private static final JsonWriter PRETTY = new JsonWriter(KeyOrder.INSERTION, true, "  ");
  private static final JsonWriter RAW = new JsonWriter(KeyOrder.INSERTION, false, "");

  private DocumentFunctions() {}

  static void addTo(Table table) {
    writer(table, "toYaml", "mustToYaml", DocumentFunctions::yaml);
    writer(table, "toJson", "mustToJson", value -> json(COMPACT, value));
    writer(table, "toPrettyJson", "mustToPrettyJson", value -> json(PRETTY, value));
    table.add("toRawJson mustToRawJson", a -> json(RAW, a.get(0)), ANY);
    table.add("toYamlPretty", a -> PrettyYaml.write(a.get(0)), ANY);
    table.add("mustToToml", a -> TomlWriter.write(notNil(a.get(0))), ANY);
    table.add("toToml", (c, a) -> tomlOrProblem(c, notNil(a.get(0))), ANY);

    table.add("fromToml", a -> asMap(() -> TomlReader.read(a.string(0))), STRING);
    table.add(
        "fromYaml", (c, a) -> bounded(() -> asMap(() -> readYaml(c, a.string(0), MAP))), STRING);
    table.add(
        "fromYamlArray",
        (c, a) -> bounded(() -> asList(() -> readYaml(c, a.string(0), LIST))),
        STRING);
    table.add("fromJson", a -> asMap(() -> readJson(a.string(0), MAP)), STRING);
    table.add("fromJsonArray", a -> asList(() -> readJson(a.string(0), LIST)), STRING);
    table.add("mustFromJson", a -> JsonReader.read(a.string(0)), STRING);
  }

  private static void writer(
      Table table, String quiet, String strict, Function<@Nullable Object, String> write) {
    table.add(strict, a -> write.apply(a.get(0)), ANY);
    table.add(quiet, (c, a) -> written(c, () -> write.apply(a.get(0)), _ -> ""), ANY);
  }

  private static Object notNil(@Nullable Object value) {
    if (value == null) {
      throw new GoError("TOML has no nil");
    }
    return value;
  }

  private static Object tomlOrProblem(Context context, Object value) {
    return written(context, () -> TomlWriter.write(value), problem -> problem);
  }

  /** Writing makes an unread certificate. If time runs out over that, the render must fail. */
  private static Object written(
      Context context, Supplier<Object> write, Function<String, Object> fallback) {
    return orElse(
        write,
        problem -> {
          context.budget().checkTime();
          return fallback.apply(problem);
        });
  }

  private static String json(JsonWriter writer, @Nullable Object value) {
    return Utf8.withRawBytesAs("\\ufffd", writer.write(Trees.toTree(value, text -> text)));
  }

  private static String yaml(@Nullable Object value) {
    return StringFunctions.trimSuffix("\n", YamlWriter.STANDARD.write(Trees.toTree(value)));
  }

  private static Object readYaml(Context context, String text, GoType type) {
    JsonNode document;
    try {
      Yaml yaml = new Yaml(Dialect.HELM, context.budget().limits());
      document = yaml.first(text, "yaml");
    } catch (YamlException e) {
      throw new GoError(
          "error converting YAML to JSON: yaml: line %d: %s".formatted(e.line(), e.problem()));
    }
    // Not as the result's Error, which few templates look at.
    InvisibleBlanks.refuseInKeys(document, "the text given to fromYaml");
    Object value = Trees.toValueWithFloats(document);
    if (value == null) {
      return type.kind() == Kind.MAP ? new GoMap() : GoList.copyOf(LIST, List.of());
    }
    return expected(type, value, YAML_MISMATCH);
  }

  private static Object readJson(String text, GoType type) {
    Object value = JsonReader.read(text);
    return value == null ? requireNonNull(type.zero()) : expected(type, value, "");
  }

  private static Object expected(GoType type, Object value, String prefix) {
    if (GoType.typeOf(value).equals(type)) {
      return value;
    }
    String found =
        switch (value) {
          case GoMap _ -> "object";
          case GoList _ -> "array";
          case Double _ -> "number";
          default -> GoType.typeOf(value).name();
        };
    throw new GoError(
        prefix + "json: cannot unmarshal " + found + " into Go value of type " + type);
  }

  /** Text past a limit of YAML fails the render, at the line of the call. */
  private static Object bounded(Supplier<Object> read) {
    try {
      return read.get();
    } catch (WeirException e) {
      throw new GoError(WeirException.messageOf(e));
    }
  }

  private static Object asMap(Supplier<Object> read) {
    return orElse(read, problem -> new GoMap().put("Error", problem));
  }

  private static Object asList(Supplier<Object> read) {
    return orElse(read, problem -> GoList.copyOf(LIST, List.of(problem)));
  }

  private static Object orElse(Supplier<Object> work, Function<String, Object> fallback) {
    try {
      return work.get();
    } catch (GoError e) {
      return fallback.apply(e.getMessage());
    }
  }
}
