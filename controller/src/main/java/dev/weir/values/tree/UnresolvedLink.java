package dev.weir.values.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.values.fault.WeirException;
import java.util.Optional;

/**
 * A symbolic link that leads to no file of its tree. It stands where a file would, so only a build
 * that reads it fails, and that build names it.
 *
 * @param target as it was written
 * @param problem the whole message for whoever reads it
 */
public record UnresolvedLink(String target, String problem) implements Blob {
  /** A link as a source holds it, to be given to {@link Links#follow}. */
  public static UnresolvedLink to(String target) {
    return new UnresolvedLink(target, "the symbolic link to \"" + target + "\" was not followed");
  }

  /** The link whose target is the content of a blob, as in Git. */
  public static UnresolvedLink storedIn(Blob blob) {
    return to(blob.size() > TreePath.LONGEST ? "" : new String(blob.bytes(), UTF_8));
  }

  /** Fails if the path, or a folder on the way to it, is such a link. */
  public static void refuseOnTheWayTo(Tree tree, String path) {
    for (String up = path; !up.isEmpty() && !tree.isDirectory(up); up = TreePath.parent(up)) {
      if (tree.file(up).orElse(null) instanceof UnresolvedLink link) {
        throw link.failure();
      }
    }
  }

  /** The link at a path, if it may stand for a folder: its name has no extension. */
  public static Optional<UnresolvedLink> inPlaceOfFolder(Tree tree, String path) {
    return !TreePath.name(path).matches("(?s).*\\.\\p{Alpha}\\w*")
            && tree.file(path).orElse(null) instanceof UnresolvedLink link
        ? Optional.of(link)
        : Optional.empty();
  }

  /** Fails if a walk that wants a folder at this path would pass over a link. */
  public static void refuseInPlaceOfFolder(Tree tree, String path) {
    inPlaceOfFolder(tree, path)
        .ifPresent(link -> {
          throw link.failure();
        });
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
