package dev.weir.features.hydrate;

import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.DiskTree;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.Dialect;
import dev.weir.values.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** A checkout with the hydration layout. Paths are relative to its root. */
public final class Fleet {
  static final String PACKAGES = "packages";
  static final String OVERLAYS = "overlays";
  static final String RENDERED = "rendered";
  static final String MANIFESTS = "manifests";

  private final Path root;
  private final Limits limits;
  private final Tree tree;

  public Fleet(Path root, Limits limits) {
    this.tree = new DiskTree(root, limits);
    try {
      this.root = root.toRealPath();
    } catch (IOException e) {
      throw new WeirException(root + ": no such folder", e);
    }
    this.limits = limits;
  }

  Path root() {
    return root;
  }

  Limits limits() {
    return limits;
  }

  Yaml yaml() {
    return new Yaml(Dialect.KUSTOMIZE, limits);
  }

  /** The files, with links followed while they stay in the checkout. */
  Tree tree() {
    return tree;
  }

  /** The names of the visible folders in a folder. */
  List<String> folders(String directory) {
    return tree.list(directory).orElse(List.of()).stream()
        .filter(entry -> entry.directory() && !entry.name().startsWith("."))
        .map(Tree.Entry::name)
        .toList();
  }

  boolean isLink(String path) {
    return Files.isSymbolicLink(root.resolve(path));
  }

  /** The content of a regular file that is no link. */
  Optional<Blob> plainFile(String path) {
    return isLink(path) ? Optional.empty() : tree.file(path);
  }

  /** Refuses a folder to write in if the way to it leads through a link. */
  void requireNoLink(String directory) {
    for (String path = directory; !path.isEmpty(); path = TreePath.parent(path)) {
      if (isLink(path)) {
        throw new WeirException(
            path + ": is a symbolic link, and nothing is written through one; make it a folder");
      }
    }
  }

  /** Every file and link below a folder that is to be written in. No link is followed. */
  List<String> existing(String directory) {
    requireNoLink(directory);
    return tree.isDirectory(directory) ? walk(directory) : List.of();
  }

  /** The files of a package, by their paths in it. A link must lead to a file of the checkout. */
  SortedMap<String, Blob> read(String directory) {
    SortedMap<String, Blob> files = new TreeMap<>(TreePath.BYTE_ORDER);
    long bytes = 0;
    for (String path : walk(directory)) {
      Blob content =
          tree.file(path)
              .orElseThrow(() ->
                  new WeirException(
                      "%s: is not a file, nor a link to a file below %s".formatted(path, root)));
      bytes += content.size();
      limits.check(Limit.UNPACKED_BYTES, bytes, directory);
      files.put(directory.isEmpty() ? path : path.substring(directory.length() + 1), content);
    }
    return files;
  }

  private List<String> walk(String directory) {
    List<String> paths = new ArrayList<>();
    walk(directory, paths);
    return paths;
  }

  private void walk(String directory, List<String> paths) {
    for (Tree.Entry entry : tree.list(directory).orElse(List.of())) {
      String path = TreePath.join(directory, entry.name());
      if (entry.name().equalsIgnoreCase(".git")) {
        continue;
      }
      if (entry.directory() && !isLink(path)) {
        walk(path, paths);
      } else {
        paths.add(path);
        limits.check(Limit.ENTRIES, paths.size(), directory);
      }
    }
  }
}
