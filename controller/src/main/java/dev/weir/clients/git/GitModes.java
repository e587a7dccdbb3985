package dev.weir.clients.git;

import dev.weir.values.tree.Blob;
import dev.weir.values.tree.SymbolicLink;
import org.eclipse.jgit.lib.FileMode;

/** What the mode of an entry in Git says of its blob. */
final class GitModes {
  private GitModes() {}

  static boolean isFileOrLink(int mode) {
    return (mode & FileMode.TYPE_MASK) == FileMode.TYPE_FILE || FileMode.SYMLINK.equals(mode);
  }

  static Blob fileOrLink(int mode, Blob blob) {
    return FileMode.SYMLINK.equals(mode) ? SymbolicLink.storedIn(blob) : blob;
  }
}
