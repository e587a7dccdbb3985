package dev.weir.values.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A link as a source holds it, to be given to {@link Links#follow}. No build ever sees one. */
public record SymbolicLink(String target) implements Blob {
  /** The link whose target is the content of a blob, as in Git. */
  public static SymbolicLink storedIn(Blob blob) {
    return new SymbolicLink(blob.size() > TreePath.LONGEST ? "" : new String(blob.bytes(), UTF_8));
  }

  /** This link, at a path, once it is known that it cannot be followed. */
  public BrokenLink broken(String path, String reason, boolean external) {
    return new BrokenLink(
        "%s: the symbolic link to \"%s\" %s; correct or remove it".formatted(path, target, reason),
        external);
  }

  @Override
  public String id() {
    return Digests.sha256("link\0" + target);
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
    throw new IllegalStateException("the symbolic link to \"" + target + "\" was not followed");
  }
}
