package dev.weir.values.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.jspecify.annotations.Nullable;

/**
 * A file or directory of a tree, as Weir writes it into a tar archive.
 *
 * @param blob null for a directory
 */
record TarEntry(String path, @Nullable Blob blob) {
  /** The entries of a tree, in the archive's order. */
  static List<TarEntry> allOf(Tree tree) {
    List<TarEntry> entries = new ArrayList<>();
    collect(tree, "", entries);
    return entries;
  }

  private static void collect(Tree tree, String directory, List<TarEntry> entries) {
    entries.add(new TarEntry(directory, null));
    for (Tree.Entry entry : tree.list(directory).orElse(List.of())) {
      String path = TreePath.join(directory, entry.name());
      if (entry.directory()) {
        collect(tree, path, entries);
      } else {
        tree.file(path).ifPresent(blob -> entries.add(new TarEntry(path, blob)));
      }
    }
  }

  /** Each entry has reached {@code out} whole by the time that it is written. */
  static TarArchiveOutputStream newArchive(OutputStream out) {
    TarArchiveOutputStream tar = new TarArchiveOutputStream(out, UTF_8.name());
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
    tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
    return tar;
  }

  /** About how many bytes it takes before compression. */
  long weight() {
    return TarConstants.DEFAULT_RCDSIZE + (blob == null ? 0 : blob.size());
  }

  /** Tells all that {@link #writeTo} depends on, without reading the file. */
  void describeTo(StringBuilder text) {
    text.append(path.length()).append(':').append(path);
    if (blob != null) {
      String content = blob.fingerprint();
      boolean flag = blob instanceof BrokenLink link ? link.external() : blob.executable();
      text.append(blob instanceof BrokenLink ? 'l' : 'f').append(flag ? 'x' : '-');
      text.append(content.length()).append(':').append(content);
    }
  }

  void writeTo(TarArchiveOutputStream tar) throws IOException {
    if (blob == null) {
      tar.putArchiveEntry(directoryHeader(path));
    } else if (blob instanceof BrokenLink link) {
      TarArchiveEntry note = directoryHeader(TreePath.parent(path));
      LinkNotes.add(note, TreePath.name(path), link);
      tar.putArchiveEntry(note);
    } else {
      int mode = blob.executable() ? 0700 : 0600;
      TarArchiveEntry header = header(path, TarConstants.LF_NORMAL, mode, blob.size());
      if (blob instanceof LinkedFile linked) {
        LinkNotes.add(header, linked);
      }
      tar.putArchiveEntry(header);
      blob.writeTo(tar);
    }
    tar.closeArchiveEntry();
  }

  private static TarArchiveEntry directoryHeader(String directory) {
    return header(directory.isEmpty() ? "." : directory, TarConstants.LF_DIR, 0750, 0);
  }

  private static TarArchiveEntry header(String name, byte type, int mode, long size) {
    TarArchiveEntry entry = new TarArchiveEntry(name, type);
    entry.setMode(mode);
    entry.setSize(size);
    entry.setModTime(0);
    entry.setNames("", "");
    return entry;
  }
}
