package dev.weir.values.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** A tree whose index is in memory. Its blobs may still load lazily, as Git's do. */
public final class MemoryTree implements Tree {
  private final Map<String, Blob> files;
  private final Map<String, List<Entry>> directories = new HashMap<>();

  /** Takes files by their clean paths; the directories are those that the paths imply. */
  public MemoryTree(Map<String, Blob> files) {
    this.files = Map.copyOf(files);
    Map<String, SortedMap<String, Entry>> index = new HashMap<>();
    index.put("", new TreeMap<>(TreePath.BYTE_ORDER));
    files.forEach((path, blob) -> add(index, path, blob instanceof BrokenLink));
    index.forEach((path, entries) -> directories.put(path, List.copyOf(entries.values())));
  }

  public static MemoryTree ofText(Map<String, String> files) {
    Map<String, Blob> blobs = new HashMap<>();
    files.forEach((path, text) -> blobs.put(path, Blob.of(text.getBytes(UTF_8))));
    return new MemoryTree(blobs);
  }

  private static void add(Map<String, SortedMap<String, Entry>> index, String file, boolean link) {
    boolean directory = false;
    for (String path = file; !path.isEmpty(); path = TreePath.parent(path), directory = true) {
      Entry entry = new Entry(TreePath.name(path), directory, link && !directory);
      SortedMap<String, Entry> siblings =
          index.computeIfAbsent(TreePath.parent(path), _ -> new TreeMap<>(TreePath.BYTE_ORDER));
      if (siblings.put(entry.name(), entry) != null) {
        return;
      }
    }
  }

  @Override
  public Optional<Blob> file(String path) {
    return Optional.ofNullable(files.get(path));
  }

  @Override
  public Optional<List<Entry>> list(String path) {
    return Optional.ofNullable(directories.get(path));
  }
}
