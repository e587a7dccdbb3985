package dev.weir.engines.chart;

import static dev.weir.engines.template.value.GoFunction.method;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.template.value.GoError;
import dev.weir.engines.template.value.GoList;
import dev.weir.engines.template.value.GoMap;
import dev.weir.engines.template.value.GoType;
import dev.weir.engines.template.value.Utf8;
import dev.weir.values.tree.BrokenLink;
import dev.weir.values.tree.LfsPointer;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.YamlWriter;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** {@code .Files}: a map from paths to bytes, with methods. */
final class FilesObject {
  private static final FilesObject WITHOUT_LINKS = new FilesObject(Map.of());

  /** The broken links by their paths. Asking for one is an error, where a missing file is empty. */
  private final Map<String, BrokenLink> links;

  private final GoType type;

  private FilesObject(Map<String, BrokenLink> links) {
    this.links = links;
    this.type =
        GoType.mapOf(GoType.BYTES)
            .named("engine.files")
            .withMethods(
                Map.of(
                    "Get",
                        method(
                            (self, args) -> Utf8.string(bytes(self, args.string(0))),
                            GoType.STRING),
                    "GetBytes", method((self, args) -> bytes(self, args.string(0)), GoType.STRING),
                    "Lines",
                        method((self, args) -> lines(bytes(self, args.string(0))), GoType.STRING),
                    "Glob",
                        method((self, args) -> glob((GoMap) self, args.string(0)), GoType.STRING),
                    "AsConfig",
                        method((self, _) ->
                            asYaml((GoMap) self, data -> Utf8.valid(Utf8.string(data)))),
                    "AsSecrets",
                        method((self, _) ->
                            asYaml((GoMap) self, Base64.getEncoder()::encodeToString))));
  }

  static GoMap of(List<ChartFile> files) {
    Map<String, BrokenLink> links = new TreeMap<>();
    files.forEach(file -> file.link().ifPresent(link -> links.put(file.name(), link)));
    GoMap map = new GoMap((links.isEmpty() ? WITHOUT_LINKS : new FilesObject(links)).type);
    files.stream()
        .filter(file -> file.link().isEmpty())
        .forEach(file -> map.put(file.name(), file.data()));
    return map;
  }

  private byte[] bytes(Object files, String path) {
    refuseLinks(link -> TreePath.isWithin(path, link));
    return ((GoMap) files).get(path) instanceof byte[] data
        ? LfsPointer.refuse(data, path)
        : new byte[0];
  }

  private void refuseLinks(Predicate<String> isAskedFor) {
    links.forEach((path, link) -> {
      if (isAskedFor.test(path)) {
        throw new GoError(link.problem());
      }
    });
  }

  /** Whether the folders that a pattern starts with match a path. */
  private static boolean leadsThrough(String pattern, String path) {
    List<String> names = List.of(pattern.split("/", -1));
    int depth = path.split("/", -1).length;
    return depth < names.size()
        && !names.getFirst().equals("**")
        && FileGlob.compile(String.join("/", names.subList(0, depth))).test(path);
  }

  private static GoList lines(byte[] data) {
    if (data.length == 0) {
      return GoList.strings(List.of());
    }
    int end = data[data.length - 1] == '\n' ? data.length - 1 : data.length;
    return GoList.strings(List.of(Utf8.string(data, 0, end).split("\n", -1)));
  }

  private GoMap glob(GoMap files, String pattern) {
    Predicate<String> matcher = FileGlob.compile(pattern);
    refuseLinks(link -> matcher.test(link) || leadsThrough(pattern, link));
    GoMap matches = new GoMap(type);
    files.entries().keySet().stream()
        .filter(matcher)
        .forEach(path -> matches.put(path, files.get(path)));
    return matches;
  }

  private String asYaml(GoMap files, Function<byte[], String> encoding) {
    ObjectNode byName = HelmValues.empty();
    for (String path : files.sortedKeys()) {
      byName.put(TreePath.name(path), encoding.apply(bytes(files, path)));
    }
    String yaml = YamlWriter.STANDARD.write(byName);
    return yaml.substring(0, yaml.length() - 1);
  }
}
