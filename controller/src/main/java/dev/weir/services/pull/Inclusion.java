package dev.weir.services.pull;

import dev.weir.api.source.GitInclude;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.BrokenLink;
import dev.weir.values.tree.Links;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.tree.SymbolicLink;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import java.util.Map;
import java.util.Objects;

/** One entry of a GitRepository's {@code include}. */
public final class Inclusion {
  private Inclusion() {}

  /** The tree with the included files of the other, to which its links may lead. */
  public static Tree add(Tree tree, GitInclude include, Tree other, Limits limits) {
    String name = include.repository().name();
    String from = TreePath.confine(Objects.toString(include.fromPath(), ""));
    String toPath = Objects.toString(include.toPath(), "");
    String to = TreePath.confine(toPath.isEmpty() ? name : toPath);
    Map<String, Blob> files = Links.asWritten(tree);
    // A link at toPath stands in for the include in a developer's checkout. One above it becomes a
    // folder, which keeps what the link led to.
    for (String up = to; !up.isEmpty(); up = TreePath.parent(up)) {
      String link = up;
      if (files.get(link) instanceof SymbolicLink || files.get(link) instanceof BrokenLink) {
        files.remove(link);
        if (!link.equals(to)) {
          BrokenLink.refuseInPlaceOfFolder(tree, link);
          tree.filesUnder(link).forEach((path, blob) -> files.put(TreePath.join(link, path), blob));
        }
      }
    }
    String failure = "failed to include '%s': ".formatted(name);
    boolean taken =
        new MemoryTree(files).isDirectory(to) || (files.containsKey(to) && other.isDirectory(from));
    for (String up = TreePath.parent(to); !up.isEmpty(); up = TreePath.parent(up)) {
      taken |= files.containsKey(up);
    }
    if (taken) {
      throw new WeirException(failure + "toPath \"%s\" exists already".formatted(to));
    }
    BrokenLink.refuseOnTheWayTo(other, from);
    if (!other.isDirectory(from) && other.file(from).isEmpty()) {
      throw new WeirException(failure + "its artifact has no fromPath \"%s\"".formatted(from));
    }
    other.file(from).ifPresent(blob -> files.put(to, blob));
    other.filesUnder(from).forEach((path, blob) -> files.put(TreePath.join(to, path), blob));
    limits.check(Limit.ENTRIES, files.size(), "spec.include");
    limits.check(
        Limit.UNPACKED_BYTES, files.values().stream().mapToLong(Blob::size).sum(), "spec.include");
    return Links.extended(tree, files, to, limits);
  }
}
