package dev.weir.features.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.values.manifest.ObjectId;
import java.io.IOException;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * The routes' records are the API, so a change to one must show in the pages' types. {@code make
 * console-types} runs {@link #main} to write them.
 */
final class ApiTypesTest {
  private static final Path FILE =
      Path.of(System.getProperty("weir.root", "."), "controller/console/src/api/types.ts");

  private final Map<String, Class<?>> owners = new HashMap<>();
  private final Map<String, String> declarations = new TreeMap<>();

  public static void main(String[] arguments) throws IOException {
    Files.writeString(FILE, new ApiTypesTest().source());
  }

  @Test
  void thePagesHaveTheTypesOfTheRoutes() throws IOException {
    assertThat(Files.readString(FILE)).as("run make console-types").isEqualTo(source());
  }

  private String source() {
    StringBuilder reads = new StringBuilder();
    StringBuilder writes = new StringBuilder();
    for (Route route : Routes.ALL) {
      String answer = nameOf(route.answer());
      route
          .body()
          .ifPresentOrElse(
              body ->
                  writes.append(
                      "  \"%s\": { body: %s; answer: %s };\n"
                          .formatted(route.path(), nameOf(body), answer)),
              () -> reads.append("  \"%s\": %s;\n".formatted(route.path(), answer)));
    }
    return """
    // The JSON of /api/v1/, written from the server's records by `make console-types`.

    /** Kind.group/namespace/name. The core group, and a namespace that there is not, are left out. */
    export type ObjectId = string;

    /** As in RFC 3339. */
    export type Instant = string;

    /** The answer to a GET of each path. */
    export interface Reads {
    %s}

    /** The body of a POST to each path, and its answer. */
    export interface Writes {
    %s}

    %s\
    """
        .formatted(reads, writes, String.join("\n", declarations.values()));
  }

  private String nameOf(AnnotatedType type) {
    if (type instanceof AnnotatedParameterizedType generic) {
      String last = nameOf(List.of(generic.getAnnotatedActualTypeArguments()).getLast());
      Object raw = ((ParameterizedType) type.getType()).getRawType();
      if (raw == Optional.class) {
        return last + " | null";
      }
      return raw == Map.class ? "Record<string, " + last + ">" : "Array<" + last + ">";
    }
    return nameOf((Class<?>) type.getType())
        + (type.isAnnotationPresent(Nullable.class) ? " | null" : "");
  }

  private String nameOf(Class<?> type) {
    if (type == String.class) {
      return "string";
    }
    if (type == boolean.class || type == Boolean.class) {
      return "boolean";
    }
    if (type.isPrimitive() || Number.class.isAssignableFrom(type)) {
      return "number";
    }
    if (type == ObjectId.class || type == Instant.class) {
      return type.getSimpleName();
    }
    String name = type.getName().replaceFirst(".*\\.", "").replace("$", "");
    Class<?> earlier = owners.putIfAbsent(name, type);
    if (earlier == null) {
      declarations.put(name, type.isEnum() ? enumeration(name, type) : record(name, type));
    } else {
      assertThat(type).as("two types of the API have one name").isEqualTo(earlier);
    }
    return name;
  }

  private static String enumeration(String name, Class<?> type) {
    return Stream.of(type.getEnumConstants())
        .map(value -> "\n  | " + new String(ConsoleJson.write(value), UTF_8))
        .collect(Collectors.joining("", "export type " + name + " =", ";\n"));
  }

  private String record(String name, Class<?> type) {
    assertThat(type.isRecord()).as(type + " is a record").isTrue();
    StringBuilder text = new StringBuilder("export interface " + name + " {\n");
    for (RecordComponent field : type.getRecordComponents()) {
      text.append("  %s: %s;\n".formatted(field.getName(), nameOf(field.getAnnotatedType())));
    }
    return text + "}\n";
  }
}
