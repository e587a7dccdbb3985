package dev.weir.values.tree;

import java.io.IOException;
import java.io.OutputStream;

/**
 * A file that was reached through a symbolic link.
 *
 * @param folder the way from the folder in which the file appears to where that folder really is,
 *     such as {@code ../../overlays/prod}; {@code .} if only the file itself is a link. It is
 *     relative so that it stays true when an include or a generator moves the files.
 */
public record LinkedFile(Blob content, String folder) implements Blob {
  /** For a file that appears in {@code shown}, which is another name for {@code real}. */
  static LinkedFile of(Blob file, String shown, String real) {
    String way = "";
    String shared = shown;
    while (!shared.isEmpty() && !TreePath.isWithin(real, shared)) {
      shared = TreePath.parent(shared);
      way = TreePath.join(way, "..");
    }
    way = TreePath.join(way, TreePath.confine(real.substring(shared.length())));
    return new LinkedFile(file, way.isEmpty() ? "." : way);
  }

  @Override
  public String id() {
    return content.id();
  }

  @Override
  public String fingerprint() {
    return id() + " in " + folder;
  }

  @Override
  public long size() {
    return content.size();
  }

  @Override
  public boolean executable() {
    return content.executable();
  }

  @Override
  public byte[] bytes() {
    return content.bytes();
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    content.writeTo(out);
  }
}
