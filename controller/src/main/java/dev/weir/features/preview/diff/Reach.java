package dev.weir.features.preview.diff;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engines.kustomize.Kustomize;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.BrokenLink;
import dev.weir.values.tree.Glob;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files that a build may read, for one that cannot be run. They are found in the text of the
 * files, which need not parse, so there may be more than the build would read.
 */
final class Reach {
  private static final Pattern COMMENT = Pattern.compile("(?m)(^|[ \\t])#.*");
  private static final Pattern WORD = Pattern.compile("[^\\s\"',=\\[\\]{}:]+");
  private static final Pattern UPWARDS = Pattern.compile("\\.\\./[^\\s\"',\\]}]*");
  private static final Pattern NAME = Pattern.compile("\\bname\"?: *[\"']?([\\w.-]+)");

  /** A variable, its placeholder, or a capture or template of a generator or a ResourceSet. */
  private static final Pattern UNKNOWN =
      Pattern.compile("\\$\\{[^}\\n]*}|UNRESOLVED_\\w+|<<[^>\\n]*>>|\\{\\w+}");

  private static final Pattern SOURCE_PATH =
      Pattern.compile("\\b(?:(?:path|chart)\"?: *[\"']?|from\"?: *[\"']@[\\w-]+/)([\\w./*@+-]+)");

  private final Tree tree;
  private final boolean followsOwners;
  private final Set<String> seen = new HashSet<>();
  private final Deque<String> pending = new ArrayDeque<>();
  private final Map<String, String> fingerprints = new HashMap<>();
  private final Set<String> names = new HashSet<>();

  /** With {@code followsOwners}, the paths of the Flux objects among the files count too. */
  Reach(Tree tree, boolean followsOwners) {
    this.tree = tree;
    this.followsOwners = followsOwners;
  }

  /** Adds a file or a folder, named from the top of the source. */
  Reach from(String path) {
    pending.addAll(matching(UNKNOWN.matcher(path).replaceAll("*")));
    return drained();
  }

  /** Adds what the Flux objects in a YAML text refer to. */
  Reach fromOwnersIn(String yaml) {
    followOwners(yaml);
    return drained();
  }

  /** The paths that only one of the two has, or has with another content. */
  List<String> differencesFrom(Reach other) {
    return Stream.concat(fingerprints.keySet().stream(), other.fingerprints.keySet().stream())
        .distinct()
        .filter(path -> !Objects.equals(fingerprints.get(path), other.fingerprints.get(path)))
        .sorted()
        .toList();
  }

  /** Whether one of the Flux objects may refer to an object of this name. */
  boolean mentions(String name) {
    return names.contains(name);
  }

  private Reach drained() {
    while (!pending.isEmpty()) {
      String path = pending.remove();
      if (seen.add(path)) {
        tree.list(path)
            .ifPresentOrElse(
                entries -> folder(path, entries),
                () -> tree.file(path).ifPresent(blob -> file(path, blob)));
      }
    }
    return this;
  }

  private void folder(String path, List<Tree.Entry> entries) {
    List<String> all = entries.stream().map(Tree.Entry::name).toList();
    boolean chart = all.contains("Chart.yaml");
    boolean listed = all.stream().anyMatch(Kustomize.FILE_NAMES::contains);
    if (chart) {
      tree.filesUnder(path).keySet().forEach(file -> pending.add(TreePath.join(path, file)));
      return;
    }
    entries.stream()
        .filter(entry ->
            listed
                ? Kustomize.FILE_NAMES.contains(entry.name())
                : entry.directory() || isYaml(entry.name()))
        .forEach(entry -> pending.add(TreePath.join(path, entry.name())));
  }

  private void file(String path, Blob blob) {
    fingerprints.put(path, blob.fingerprint());
    String name = TreePath.name(path);
    if (blob instanceof BrokenLink || !(isYaml(name) || Kustomize.FILE_NAMES.contains(name))) {
      return;
    }
    String text = COMMENT.matcher(new String(blob.bytes(), UTF_8)).replaceAll("");
    String folder = tree.realFolderOf(path);
    if (Kustomize.FILE_NAMES.contains(name)) {
      Stream.concat(
              found(WORD, text, 0),
              text.lines().map(line -> line.replaceAll("^[\\s\"'-]+|[\"']", "").strip()))
          .filter(word -> !word.isEmpty() && !word.startsWith("/"))
          .forEach(word -> TreePath.resolve(folder, word).ifPresent(pending::add));
    } else if (name.equals("Chart.yaml")) {
      found(UPWARDS, text, 0).forEach(up -> TreePath.resolve(folder, up).ifPresent(pending::add));
    }
    if (followsOwners) {
      Stream.of(text.split("(?m)^---", -1))
          .filter(document -> document.contains(".fluxcd.io") || document.contains("ResourceSet"))
          .forEach(this::followOwners);
    }
  }

  private void followOwners(String yaml) {
    String text = UNKNOWN.matcher(yaml).replaceAll("*");
    found(NAME, text, 1).forEach(names::add);
    // The top itself is most often a URL's path among values, or the top of another source.
    List<String> folders =
        found(SOURCE_PATH, text, 1)
            .flatMap(path -> matching(path).stream())
            .filter(path -> !path.isEmpty())
            .toList();
    pending.addAll(folders);
    // A Kustomization's components start at its path.
    found(UPWARDS, text, 0)
        .forEach(
            up -> folders.forEach(folder -> TreePath.resolve(folder, up).ifPresent(pending::add)));
  }

  private List<String> matching(String pattern) {
    List<String> paths = List.of("");
    for (String segment : TreePath.confine(pattern).split("/", -1)) {
      paths = paths.stream().flatMap(folder -> below(folder, segment)).toList();
    }
    return paths;
  }

  private Stream<String> below(String folder, String segment) {
    if (!segment.contains("*")) {
      return Stream.of(segment.isEmpty() ? folder : TreePath.join(folder, segment));
    }
    return tree.list(folder).orElse(List.of()).stream()
        .filter(entry -> entry.directory() || isYaml(entry.name()))
        .filter(entry -> Glob.matches(segment, entry.name()))
        .map(entry -> TreePath.join(folder, entry.name()));
  }

  private static Stream<String> found(Pattern pattern, String text, int group) {
    return pattern.matcher(text).results().map(match -> match.group(group));
  }

  private static boolean isYaml(String name) {
    return name.endsWith(".yaml") || name.endsWith(".yml");
  }
}
