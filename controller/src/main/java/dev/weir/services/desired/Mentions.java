package dev.weir.services.desired;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.values.fault.Limit;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.BrokenLink;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects that the files of a failed build seem to define. A broken file may be the very one
 * that an object has just moved into, so its text is searched.
 */
public final class Mentions implements Predicate<ObjectId> {
  private static final Pattern KIND = Pattern.compile("kind\"?:\\s*[\"']?(\\w+)");
  private static final Pattern NAME = Pattern.compile("name\"?:\\s*[\"']?([\\w.:-]+)");
  private static final Pattern KUSTOMIZATION =
      Pattern.compile("kustomization\\.ya?ml|Kustomization");

  /** A path that leaves its folder. The text is searched, since it may be what is broken. */
  private static final Pattern OUTWARD =
      Pattern.compile("(?<![\\w.])\\.\\.(?![\\w.])[^\\s\"',\\]}]*");

  private final Supplier<Stream<Blob>> files;
  private final boolean affixed;
  private @Nullable Map<String, List<Set<String>>> namesByKind;

  private Mentions(Supplier<Stream<Blob>> files, boolean affixed) {
    this.files = files;
    this.affixed = affixed;
  }

  /**
   * By some folders and files, and all that the kustomizations in them refer to, since a build that
   * ends early has not read that. A build may add a prefix or a suffix to their names.
   */
  public static Mentions reachedFrom(Tree tree, List<String> paths) {
    return new Mentions(() -> filesReachedFrom(tree, paths).stream(), true);
  }

  /** By exact names in any file of a source. */
  public static Mentions anywhere(Tree tree) {
    return new Mentions(() -> tree.filesUnder("").values().stream(), false);
  }

  @Override
  public synchronized boolean test(ObjectId id) {
    if (namesByKind == null) {
      namesByKind = search();
    }
    String dashed = "-" + id.name() + "-";
    return namesByKind.getOrDefault(id.kind(), List.of()).stream()
        .anyMatch(names ->
            affixed
                ? names.stream().anyMatch(name -> dashed.contains("-" + name + "-"))
                : names.contains(id.name()));
  }

  private static Collection<Blob> filesReachedFrom(Tree tree, List<String> paths) {
    Map<String, Blob> found = new HashMap<>();
    Set<String> seen = new HashSet<>(paths);
    for (Queue<String> due = new ArrayDeque<>(seen); !due.isEmpty(); ) {
      String path = due.remove();
      Map<String, Blob> files =
          tree.isDirectory(path)
              ? tree.filesUnder(path)
              : tree.file(path).map(file -> Map.of("", file)).orElse(Map.of());
      files.forEach((relative, file) -> {
        String name = TreePath.join(path, relative);
        if (found.putIfAbsent(name, file) == null
            && KUSTOMIZATION.matcher(TreePath.name(name)).matches()) {
          String folder = tree.realFolderOf(name);
          OUTWARD
              .matcher(textOf(file))
              .results()
              .flatMap(link -> TreePath.resolve(folder, link.group()).stream())
              .filter(seen::add)
              .forEach(due::add);
        }
      });
    }
    return found.values();
  }

  /** The kinds of a file share its names, or a bundle of CRDs would take their product. */
  private Map<String, List<Set<String>>> search() {
    Map<String, List<Set<String>>> names = new HashMap<>();
    files
        .get()
        .map(Mentions::textOf)
        .forEach(text -> {
          Set<String> found = valuesOf(NAME, text);
          valuesOf(KIND, text)
              .forEach(kind -> names.computeIfAbsent(kind, _ -> new ArrayList<>()).add(found));
        });
    return names;
  }

  private static Set<String> valuesOf(Pattern field, String text) {
    return field.matcher(text).results().map(value -> value.group(1)).collect(Collectors.toSet());
  }

  private static String textOf(Blob file) {
    return file instanceof BrokenLink || file.size() > Limit.FILE_BYTES.defaultValue()
        ? ""
        : new String(file.bytes(), UTF_8);
  }
}
