package dev.weir.entry.cli;

import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.DiskTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A directory named on the command line, in a tree of the whole file system so that {@code ..} may
 * lead anywhere.
 */
record LocalDirectory(DiskTree tree, Path typed, Path real) {
  static LocalDirectory of(Path typed, Limits limits) {
    if (Files.isRegularFile(typed)) {
      throw new WeirException(typed + ": is a file; name the directory that holds it");
    }
    try {
      Path real = typed.toRealPath();
      return new LocalDirectory(new DiskTree(real.getRoot(), limits), typed, real);
    } catch (IOException e) {
      throw new WeirException(typed + ": no such directory", e);
    }
  }

  /** Its path in the tree. */
  String path() {
    return real.toString().substring(1);
  }

  /** A path of the tree as the user would type it. */
  String show(String path) {
    String shown = typed.resolve(real.relativize(Path.of("/", path))).normalize().toString();
    return shown.isEmpty() ? "." : shown;
  }
}
