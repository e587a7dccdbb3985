package dev.weir.values.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A tree whose index is in memory. Its blobs may still load lazily, as Git's do. */
public final class MemoryTree implements Tree {
  private static final Comparator<Entry> BY_NAME =
      Comparator.comparing(Entry::name, TreePath.BYTE_ORDER);

  private final Map<String, Blob> files;
  private final Map<String, List<Entry>> directories = new HashMap<>();

  /** Takes files by their clean paths; the directories are those that the paths imply. */
  public MemoryTree(Map<String, Blob> files) {
    // Map.copyOf takes seconds for many paths that differ little, as their hashes crowd together.
    this.files = new HashMap<>(files);
    directories.put("", new ArrayList<>());
    this.files.forEach((path, blob) ->
        add(path, new Entry(TreePath.name(path), false, blob instanceof BrokenLink)));
    directories.keySet().forEach(this::dropFileAt);
    directories.replaceAll((_, entries) -> {
      entries.sort(BY_NAME);
      return List.copyOf(entries);
    });
  }

  public static MemoryTree ofText(Map<String, String> files) {
    Map<String, Blob> blobs = new HashMap<>();
    files.forEach((path, text) -> blobs.put(path, Blob.of(text.getBytes(UTF_8))));
    return new MemoryTree(blobs);
  }

  /** The files of any tree by their paths, in no order, which spares sorting them. */
  static Map<String, Blob> filesOf(Tree tree) {
    return tree instanceof MemoryTree memory
        ? Collections.unmodifiableMap(memory.files)
        : tree.filesUnder("");
  }

  /** Lists an entry in its directory, and each directory that is new in the one above it. */
  private void add(String file, Entry entry) {
    Entry next = entry;
    for (String up = TreePath.parent(file); ; up = TreePath.parent(up)) {
      List<Entry> siblings = directories.computeIfAbsent(up, _ -> new ArrayList<>());
      boolean isNew = siblings.isEmpty() && !up.isEmpty();
      siblings.add(next);
      if (!isNew) {
        return;
      }
      next = new Entry(TreePath.name(up), true);
    }
  }

  /**
   * A forged commit can give a file the name of a directory. Only one of them can be listed, and a
   * tree must hold nothing that its listings, and so its tarball, do not show.
   */
  private void dropFileAt(String directory) {
    if (files.remove(directory) != null) {
      Objects.requireNonNull(directories.get(TreePath.parent(directory)))
          .removeIf(entry -> !entry.directory() && entry.name().equals(TreePath.name(directory)));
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
