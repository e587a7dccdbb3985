package dev.weir.values.tree;

import dev.weir.values.tree.GzipPieces.Piece;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a tarball whose unchanged parts the next revision's can copy, with no file read or
 * compressed again.
 *
 * <p>The entries are cut into pieces by their own paths and sizes, and each piece is compressed on
 * its own. So a change touches only the piece that it is in, and a copied piece has the very bytes
 * that it would be given anew: equal trees give equal tarballs, whatever came before them.
 */
public final class PiecedTarball {
  /** Has nothing to copy. */
  public static final PiecedTarball NONE = new PiecedTarball(Map.of());

  /** A smaller tree is quickly compressed whole, by {@link Tarballs#write}. */
  private static final long SMALLEST_TREE = 1 << 20;

  private static final int AVERAGE_PIECE_BITS = 18;
  private static final long AVERAGE_PIECE = 1 << AVERAGE_PIECE_BITS;

  /** By a hash of their entries. */
  private final Map<String, Piece> pieces;

  private PiecedTarball(Map<String, Piece> pieces) {
    this.pieces = pieces;
  }

  /** Writes a tree with nothing to copy from. */
  public static PiecedTarball write(Tree tree, OutputStream out) throws IOException {
    return NONE.write(tree, out, null);
  }

  /**
   * Writes another tree, and takes from this tarball's file what they share. It fails if that file
   * is lost or damaged.
   */
  public PiecedTarball writeNext(Tree tree, OutputStream out, Path file) throws IOException {
    try (FileChannel own = FileChannel.open(file)) {
      return write(tree, out, own);
    }
  }

  public boolean hasPieces() {
    return !pieces.isEmpty();
  }

  private PiecedTarball write(Tree tree, OutputStream out, @Nullable FileChannel own)
      throws IOException {
    List<TarEntry> entries = TarEntry.allOf(tree);
    if (entries.stream().mapToLong(TarEntry::weight).sum() < SMALLEST_TREE) {
      Tarballs.write(entries, out);
      return NONE;
    }
    Map<String, Piece> written = new HashMap<>();
    try (GzipPieces gzip = new GzipPieces(out)) {
      TarArchiveOutputStream tar = TarEntry.newArchive(gzip);
      for (List<TarEntry> group : cut(entries)) {
        String key = keyOf(group);
        Piece known = pieces.get(key);
        if (known != null && own != null) {
          written.put(key, gzip.copy(known, own));
        } else {
          for (TarEntry entry : group) {
            entry.writeTo(tar);
          }
          written.put(key, gzip.endPiece());
        }
      }
      tar.finish();
      gzip.finish();
    }
    return new PiecedTarball(written);
  }

  /**
   * An entry ends a piece with a chance in proportion to its size, drawn from its path. A large
   * file is a piece of its own.
   */
  private static List<List<TarEntry>> cut(List<TarEntry> entries) {
    List<List<TarEntry>> groups = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= entries.size(); end++) {
      TarEntry last = entries.get(end - 1);
      // The golden ratio spreads the hashes of names that differ little.
      int draw = (last.path().hashCode() * 0x9e3779b9) >>> (Integer.SIZE - AVERAGE_PIECE_BITS);
      if (end == entries.size()
          || draw < last.weight()
          || entries.get(end).weight() >= AVERAGE_PIECE) {
        groups.add(entries.subList(start, end));
        start = end;
      }
    }
    return groups;
  }

  private static String keyOf(List<TarEntry> group) {
    StringBuilder text = new StringBuilder();
    group.forEach(entry -> entry.describeTo(text));
    return Digests.sha256(text.toString());
  }
}
