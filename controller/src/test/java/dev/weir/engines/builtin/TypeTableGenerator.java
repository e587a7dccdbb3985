package dev.weir.engines.builtin;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Prints {@code types.txt}, given folders with the Go modules that define Kubernetes' types. It
 * reads them as text, which gofmt keeps regular, and needs nothing but the JDK. See
 * docs/contributing.md.
 */
final class TypeTableGenerator {
  /** Kinds that were removed by this minor version, the oldest that Weir runs on, get no fields. */
  private static final int OLDEST_KUBERNETES = 33;

  private static final String LEGEND =
      """
      # Written by TypeTableGenerator; see docs/contributing.md. Do not edit.
      # A line is a struct and its fields. A struct's name without an apiVersion has that of its line.
      # Before a type: * pointer, [] list, {} map.
      # After it: ! no omitempty, so Go writes it even if empty; ~ server-side apply merges its parts.
      # A line with @ is a kind, and the minor versions of Kubernetes that added and removed it, or 0.
      """;

  /** Go's own types, and those that write their JSON themselves. */
  private static final Map<String, String> SCALARS =
      Map.ofEntries(
          Map.entry("string", "string"),
          Map.entry("[]byte", "bytes"),
          Map.entry("bool", "boolean"),
          Map.entry("int32", "number"),
          Map.entry("int64", "number"),
          Map.entry("k8s.io/apimachinery/pkg/api/resource.Quantity", "quantity"),
          Map.entry("k8s.io/apimachinery/pkg/util/intstr.IntOrString", "intorstring"),
          Map.entry("k8s.io/apimachinery/pkg/runtime.RawExtension", "opaque"),
          Map.entry("k8s.io/apimachinery/pkg/apis/meta/v1.FieldsV1", "opaque"),
          Map.entry("k8s.io/apimachinery/pkg/apis/meta/v1.Duration", "opaque"),
          Map.entry("k8s.io/apimachinery/pkg/apis/meta/v1.Time", "opaque"),
          Map.entry("k8s.io/apimachinery/pkg/apis/meta/v1.MicroTime", "opaque"));

  private static final Pattern DECLARATION =
      Pattern.compile("(?ms)^type (\\w+) (?:= )?(?:struct \\{$(.*?)^}|(struct ?\\{}|\\S+))");
  private static final Pattern FIELD =
      Pattern.compile("(?m)^\\t(?:\\w+ +)?([\\w.*\\[\\]]+) +`[^`]*json:\"(\\w*)([^\"]*)\"");
  private static final Pattern WRAPPER = Pattern.compile("(\\*|\\[]|map\\[[\\w.]+])(.+)");
  private static final Pattern IMPORT = Pattern.compile("(?m)^(?:import |\\t)(\\w+ )?\"(.+)\"$");

  /**
   * One {@code type} of Go.
   *
   * @param comments all text between the declaration before it and this one
   * @param body the fields of a struct, or else the type that this one renames
   */
  private record Declaration(
      String goPackage,
      String name,
      String comments,
      boolean isStruct,
      String body,
      Map<String, String> imports) {}

  private final Map<String, Path> modules = new TreeMap<>();
  private final Map<String, Map<String, Declaration>> packages = new HashMap<>();
  private final Map<String, String> lines = new TreeMap<>();

  private TypeTableGenerator(List<Path> folders) {
    for (Path folder : folders) {
      modules.put(find("(?m)^module (\\S+)", read(folder.resolve("go.mod"))).orElseThrow(), folder);
    }
  }

  public static void main(String[] folders) {
    System.out.print(tableOf(Stream.of(folders).map(Path::of).toList()));
  }

  static String tableOf(List<Path> folders) {
    TypeTableGenerator generator = new TypeTableGenerator(folders);
    generator.modules.forEach(generator::addKinds);
    return folders.stream()
            .map(folder -> folder.getFileName().toString())
            .collect(Collectors.joining(", ", "# Facts about the Go types of ", ".\n"))
        + LEGEND
        + String.join("\n", generator.lines.values())
        + "\n";
  }

  private void addKinds(String module, Path root) {
    for (Path file : filesIn(root, Integer.MAX_VALUE)) {
      Path folder = Objects.requireNonNull(file.getParent());
      if (file.endsWith("register.go") && folder.getFileName().toString().matches("v\\d.*")) {
        declarationsOf(module + "/" + root.relativize(folder)).values().stream()
            .filter(TypeTableGenerator::isStoredKind)
            .forEach(kind -> addKind(kind, folder));
      }
    }
  }

  private static boolean isStoredKind(Declaration type) {
    return type.comments().contains("// +genclient\n")
        && find("\\+genclient:(noVerbs|onlyVerbs)", type.comments()).isEmpty();
  }

  private void addKind(Declaration kind, Path folder) {
    int removed = minorOf("Removed", kind, folder);
    String name = "@" + apiVersionOf(kind.goPackage()) + "." + kind.name();
    lines.put(name, name + " " + minorOf("Introduced", kind, folder) + " " + removed);
    if (removed == 0 || removed > OLDEST_KUBERNETES) {
      addStruct(kind);
    }
  }

  private static int minorOf(String event, Declaration kind, Path folder) {
    Path lifecycle = folder.resolve("zz_generated.prerelease-lifecycle.go");
    return find(
            "\\*" + kind.name() + "\\) APILifecycle" + event + ".*\\s+return 1, (\\d+)",
            Files.exists(lifecycle) ? read(lifecycle) : "")
        .map(Integer::parseInt)
        .orElse(0);
  }

  private String addStruct(Declaration struct) {
    String apiVersion = apiVersionOf(struct.goPackage());
    String name = apiVersion + "." + struct.name();
    if (lines.putIfAbsent(name, name) == null) {
      String fields = String.join(" ", fieldsOf(struct));
      String ownPackage = "(?<=[:*\\]}])" + Pattern.quote(apiVersion + ".");
      lines.put(name, (name + " " + fields.replaceAll(ownPackage, "")).strip());
    }
    return name;
  }

  private List<String> fieldsOf(Declaration struct) {
    if (!struct.isStruct()) {
      return fieldsOf(resolve(struct.body(), struct));
    }
    List<String> fields = new ArrayList<>();
    Matcher field = FIELD.matcher(struct.body());
    for (int from = 0; field.find(); from = field.end()) {
      String type = field.group(1);
      String name = field.group(2);
      if (name.isEmpty()) {
        fields.addAll(fieldsOf(resolve(type, struct)));
      } else if (!(name.equals("status") && isStoredKind(struct))) {
        String comments = struct.body().substring(from, field.start());
        fields.add(
            name
                + ":"
                + typeOf(type, struct)
                + (field.group(3).contains("omitempty") ? "" : "!")
                + (merges(type, comments, struct) ? "~" : ""));
      }
    }
    return fields;
  }

  private String typeOf(String type, Declaration user) {
    String scalar = SCALARS.getOrDefault(type, SCALARS.get(qualified(type, user)));
    Matcher wrapper = WRAPPER.matcher(type);
    if (scalar != null) {
      return scalar;
    }
    if (wrapper.matches()) {
      return wrapper.group(1).replaceAll("map.*", "{}") + typeOf(wrapper.group(2), user);
    }
    Declaration declared = resolve(type, user);
    return declared.isStruct() ? addStruct(declared) : typeOf(declared.body(), declared);
  }

  /** A list is replaced whole unless a marker says otherwise. With the rest it is the reverse. */
  private boolean merges(String type, String comments, Declaration user) {
    String bare = type.replace("*", "");
    if (SCALARS.containsKey(bare) || SCALARS.containsKey(qualified(bare, user))) {
      return false;
    }
    Optional<String> marker = find("\\+(?:k8s:)?(?:list|map|struct)Type=(\\w+)", comments);
    if (marker.isPresent()) {
      return !marker.get().equals("atomic");
    }
    if (WRAPPER.matcher(bare).matches()) {
      return bare.startsWith("map");
    }
    Declaration declared = resolve(bare, user);
    return declared.isStruct()
        ? !declared.comments().contains("+structType=atomic")
        : merges(declared.body(), declared.comments(), declared);
  }

  private static String qualified(String type, Declaration user) {
    int dot = type.indexOf('.');
    return dot < 0
        ? user.goPackage() + "." + type
        : user.imports().get(type.substring(0, dot)) + type.substring(dot);
  }

  private Declaration resolve(String type, Declaration user) {
    String name = qualified(type, user);
    int dot = name.lastIndexOf('.');
    return Objects.requireNonNull(
        declarationsOf(name.substring(0, dot)).get(name.substring(dot + 1)), name);
  }

  private Map<String, Declaration> declarationsOf(String goPackage) {
    return packages.computeIfAbsent(
        goPackage,
        _ ->
            filesIn(folderOf(goPackage), 1).stream()
                .filter(file -> file.toString().matches(".*(?<!_test|\\.pb)\\.go"))
                .flatMap(file -> declarationsIn(goPackage, read(file)).stream())
                .collect(Collectors.toMap(Declaration::name, type -> type, (one, _) -> one)));
  }

  private static List<Declaration> declarationsIn(String goPackage, String source) {
    Map<String, String> imports = new HashMap<>();
    IMPORT
        .matcher(source)
        .results()
        .forEach(line ->
            imports.put(
                line.group(1) == null ? lastPartOf(line.group(2)) : line.group(1).strip(),
                line.group(2)));
    List<Declaration> all = new ArrayList<>();
    Matcher type = DECLARATION.matcher(source);
    for (int from = 0; type.find(); from = type.end()) {
      String body = Objects.requireNonNullElse(type.group(2), type.group(3));
      boolean isStruct = type.group(2) != null || body.startsWith("struct");
      String comments = source.substring(from, type.start());
      all.add(new Declaration(goPackage, type.group(1), comments, isStruct, body, imports));
    }
    return all;
  }

  private String apiVersionOf(String goPackage) {
    String register = read(folderOf(goPackage).resolve("register.go"));
    String group = find("GroupName = \"(.*)\"", register).orElseThrow();
    return (group.isEmpty() ? "" : group + "/") + lastPartOf(goPackage);
  }

  private Path folderOf(String goPackage) {
    return modules.entrySet().stream()
        .filter(module -> goPackage.startsWith(module.getKey() + "/"))
        .map(module -> module.getValue().resolve(goPackage.substring(module.getKey().length() + 1)))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("no folder given holds " + goPackage));
  }

  private static String lastPartOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private static Optional<String> find(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().findFirst().map(hit -> hit.group(1));
  }

  private static List<Path> filesIn(Path folder, int depth) {
    try (Stream<Path> files = Files.walk(folder, depth)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
