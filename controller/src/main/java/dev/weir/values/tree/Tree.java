package dev.weir.values.tree;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * An immutable tree of files. Paths are relative and clean, as {@link TreePath} makes them; the
 * root is the empty path. No path leads out of a tree.
 */
public interface Tree {
  /**
   * One name in a directory.
   *
   * @param brokenLink tells of a {@link BrokenLink} without a read, on which a build would then
   *     depend
   */
  record Entry(String name, boolean directory, boolean brokenLink) {
    public Entry(String name, boolean directory) {
      this(name, directory, false);
    }
  }

  Optional<Blob> file(String path);

  /** The entries of a directory in byte order of their names; empty if it is not a directory. */
  Optional<List<Entry>> list(String path);

  default boolean isDirectory(String path) {
    return list(path).isPresent();
  }

  /**
   * Where the folder of a file really is, if a symbolic link led to it. A {@code ..} in the file
   * starts there, as on a disk. If that folder is not in the tree, it is the one in the path.
   */
  default String realFolderOf(String file) {
    String shown = TreePath.parent(file);
    if (!(file(file).orElse(null) instanceof LinkedFile linked)) {
      return shown;
    }
    return TreePath.resolve(shown, linked.folder())
        .filter(real ->
            file(TreePath.join(real, TreePath.name(file)))
                .filter(original -> original.id().equals(linked.id()))
                .isPresent())
        .orElse(shown);
  }

  /** Every file below a directory, by its path relative to that directory. */
  default SortedMap<String, Blob> filesUnder(String directory) {
    SortedMap<String, Blob> files = new TreeMap<>(TreePath.BYTE_ORDER);
    collect(directory, "", files);
    return files;
  }

  private void collect(String directory, String prefix, SortedMap<String, Blob> files) {
    for (Entry entry : list(directory).orElse(List.of())) {
      String path = TreePath.join(directory, entry.name());
      String relative = TreePath.join(prefix, entry.name());
      if (entry.directory()) {
        collect(path, relative, files);
      } else {
        file(path).ifPresent(blob -> files.put(relative, blob));
      }
    }
  }
}
