package dev.weir.values.tree;

import dev.weir.values.fault.WeirException;

/**
 * A symbolic link that cannot be followed. It stands where a file would, so only a build that needs
 * it fails, and that build names it.
 *
 * @param problem the whole message for whoever reads it
 * @param external whether it is absolute or leaves the source, like Nix's {@code result}
 */
public record BrokenLink(String problem, boolean external) implements Blob {
  /** Fails if the path, or a folder on the way to it, is such a link. */
  public static void refuseOnTheWayTo(Tree tree, String path) {
    for (String up = path; !up.isEmpty() && !tree.isDirectory(up); up = TreePath.parent(up)) {
      if (tree.file(up).orElse(null) instanceof BrokenLink link) {
        throw link.failure();
      }
    }
  }

  /**
   * Fails if a walk that would enter a folder at this path finds a broken link there. Its name does
   * not tell what it led to, and passing over a folder prunes its objects. An external link is let
   * through: no commit can make it lead to a file.
   */
  public static void refuseInPlaceOfFolder(Tree tree, String path) {
    if (tree.file(path).orElse(null) instanceof BrokenLink link && !link.external) {
      throw link.failure();
    }
  }

  public WeirException failure() {
    return new WeirException(problem);
  }

  @Override
  public String id() {
    return Digests.sha256("link\0" + problem);
  }

  @Override
  public long size() {
    return 0;
  }

  @Override
  public boolean executable() {
    return false;
  }

  @Override
  public byte[] bytes() {
    throw failure();
  }
}
