package dev.weir.services.desired;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.values.fault.Limit;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.BrokenLink;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects that the files of a failed build seem to define. A broken file may be the very one
 * that an object has just moved into, so its text is searched.
 */
public final class Mentions implements Predicate<ObjectId> {
  private static final Pattern KIND = Pattern.compile("kind\"?:\\s*[\"']?(\\w+)");
  private static final Pattern NAME = Pattern.compile("name\"?:\\s*[\"']?([\\w.:-]+)");

  private final Supplier<Stream<Blob>> files;
  private final boolean affixed;
  private @Nullable Map<String, Set<String>> namesByKind;

  private Mentions(Supplier<Stream<Blob>> files, boolean affixed) {
    this.files = files;
    this.affixed = affixed;
  }

  /** By a folder and some other files. A build may add a prefix or a suffix to their names. */
  public static Mentions inFolder(Tree tree, @Nullable String path, List<String> otherFiles) {
    return new Mentions(
        () ->
            Stream.concat(
                tree.filesUnder(TreePath.confine(Objects.toString(path, ""))).values().stream(),
                otherFiles.stream().flatMap(file -> tree.file(file).stream())),
        true);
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
    Set<String> names = namesByKind.getOrDefault(id.kind(), Set.of());
    String dashed = "-" + id.name() + "-";
    return affixed
        ? names.stream().anyMatch(name -> dashed.contains("-" + name + "-"))
        : names.contains(id.name());
  }

  private Map<String, Set<String>> search() {
    Map<String, Set<String>> names = new HashMap<>();
    files
        .get()
        .filter(file -> !(file instanceof BrokenLink))
        .filter(file -> file.size() <= Limit.FILE_BYTES.defaultValue())
        .map(file -> new String(file.bytes(), UTF_8))
        .forEach(text -> {
          List<String> found = NAME.matcher(text).results().map(name -> name.group(1)).toList();
          KIND.matcher(text)
              .results()
              .map(kind -> kind.group(1))
              .distinct()
              .forEach(kind -> names.computeIfAbsent(kind, _ -> new HashSet<>()).addAll(found));
        });
    return names;
  }
}
