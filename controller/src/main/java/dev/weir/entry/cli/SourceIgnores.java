package dev.weir.entry.cli;

import dev.weir.engines.kustomize.Kustomize;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.DiskTree;
import dev.weir.values.tree.IgnoreRules;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A checkout whose listings lack the files that its source would ignore, so that a folder without a
 * kustomization gives the same objects offline as in the cluster.
 */
record SourceIgnores(DiskTree tree, String root) implements Tree {

  /**
   * The source's root is that of the Git checkout, or else as far up as {@code spec.path} is deep.
   */
  static Tree applyTo(LocalDirectory directory, @Nullable String specPath) {
    DiskTree tree = directory.tree();
    for (String folder = directory.path(); !folder.isEmpty(); folder = TreePath.parent(folder)) {
      if (tree.isDirectory(folder + "/.git") || tree.file(folder + "/.git").isPresent()) {
        return new SourceIgnores(tree, folder);
      }
    }
    String path = directory.path();
    String inside = "/" + TreePath.confine(specPath == null ? "" : specPath);
    return new SourceIgnores(
        tree, path.endsWith(inside) ? path.substring(0, path.length() - inside.length()) : path);
  }

  @Override
  public Optional<List<Entry>> list(String path) {
    if (!(path + "/").startsWith(root + "/")) {
      return tree.list(path);
    }
    String folder = TreePath.confine(path.substring(root.length()));
    IgnoreRules rules = rulesFor(folder);
    return tree.list(path)
        .map(entries ->
            entries.stream()
                .filter(entry ->
                    entry.directory() || !rules.ignores(TreePath.join(folder, entry.name())))
                .map(entry ->
                    brokenLink(TreePath.join(path, entry.name())).isPresent()
                        ? new Entry(entry.name(), false, true)
                        : entry)
                .toList());
  }

  /**
   * Only the files on the way down can matter, and reading no others spares a walk of the checkout.
   */
  private IgnoreRules rulesFor(String folder) {
    Map<String, Blob> files = new HashMap<>();
    for (String above = folder; ; above = TreePath.parent(above)) {
      String file = TreePath.join(above, IgnoreRules.FILE);
      tree.file(TreePath.join(root, file)).ifPresent(blob -> files.put(file, blob));
      if (above.isEmpty()) {
        return IgnoreRules.ofSource(new MemoryTree(files), null);
      }
    }
  }

  @Override
  public Optional<Blob> file(String path) {
    String name = TreePath.name(path);
    // Flux's own build still reads an ignored file that is named; only the scan passes over it.
    boolean hidden =
        Kustomize.FILE_NAMES.contains(name)
            && list(TreePath.parent(path))
                .filter(entries -> entries.stream().noneMatch(entry -> entry.name().equals(name)))
                .isPresent();
    return hidden ? Optional.empty() : tree.file(path).or(() -> brokenLink(path));
  }

  /** A link that dangles stays in the tree as it does in a source, so that a scan fails on it. */
  private Optional<Blob> brokenLink(String path) {
    if (!TreePath.isWithin(path, root)) {
      return Optional.empty();
    }
    String inside = TreePath.confine(path.substring(root.length()));
    return tree.danglingLink(path)
        .map(link -> {
          boolean external =
              link.target().startsWith("/")
                  || TreePath.resolve(TreePath.parent(inside), link.target()).isEmpty();
          return link.broken(inside, "leads nowhere", external);
        });
  }

  @Override
  public boolean isDirectory(String path) {
    return tree.isDirectory(path);
  }
}
