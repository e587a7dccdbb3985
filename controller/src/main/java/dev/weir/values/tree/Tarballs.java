package dev.weir.values.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.memory.MemoryMeter;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/** Trees to and from gzipped tar archives. Nothing is ever unpacked to disk. */
public final class Tarballs {
  private static final int BYTES_PER_FILE = 400;
  private static final int BUFFER = 1 << 16;

  /** Room for the headers, long name and padding of one entry. */
  private static final int ENTRY_OVERHEAD = 1 << 16;

  private Tarballs() {}

  public static Tree read(byte[] archive, Limits limits, String name) {
    return read(new ByteArrayInputStream(archive), limits, name);
  }

  /**
   * Reads the files of an archive and closes it. Symbolic links are followed inside it, and special
   * files left out; hard links and names that point outside are refused.
   *
   * @param name what messages call the archive
   */
  public static Tree read(InputStream archive, Limits limits, String name) {
    Map<String, Blob> files = new HashMap<>();
    Map<String, Blob> links = new HashMap<>();
    try (archive;
        Metered inflated = new Metered(new GZIPInputStream(archive, BUFFER));
        TarArchiveInputStream tar = new TarArchiveInputStream(inflated, UTF_8.name())) {
      long entries = 0;
      long unpacked = 0;
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        unpacked += entry.getRealSize() + LinkNotes.sizeOf(entry);
        limits.check(Limit.ENTRIES, ++entries, name);
        limits.check(Limit.UNPACKED_BYTES, Math.max(unpacked, entry.getRealSize()), name);
        inflated.allowance = entry.getSize() + ENTRY_OVERHEAD;
        String path = pathOf(entry, name);
        if (isRegular(entry) && !path.isEmpty()) {
          files.put(path, LinkNotes.fileOf(entry, blob(tar, entry, limits, name + ": " + path)));
        } else if (entry.isSymbolicLink() && !path.isEmpty()) {
          links.put(path, SymbolicLink.storedIn(Blob.of(entry.getLinkName().getBytes(UTF_8))));
        } else if (entry.isDirectory()) {
          LinkNotes.linkIn(entry)
              .ifPresent(link -> links.put(TreePath.join(path, link.getKey()), link.getValue()));
        }
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new WeirException(
          name + ": not a valid gzipped tar archive: " + WeirException.messageOf(e), e);
    }
    addLinks(files, links);
    refuseFilesBelowFiles(files, name);
    return Links.follow(files, limits);
  }

  /** Nothing is unpacked through a link: an entry at its path or below it takes its place. */
  private static void addLinks(Map<String, Blob> files, Map<String, Blob> links) {
    if (links.isEmpty()) {
      return;
    }
    links.forEach(files::putIfAbsent);
    for (String file : List.copyOf(files.keySet())) {
      for (String up = TreePath.parent(file); !up.isEmpty(); up = TreePath.parent(up)) {
        if (files.get(up) instanceof SymbolicLink || files.get(up) instanceof BrokenLink) {
          files.remove(up);
        }
      }
    }
  }

  private static boolean isRegular(TarArchiveEntry entry) {
    byte type = entry.getLinkFlag();
    return !entry.isDirectory()
        && (type == TarConstants.LF_NORMAL
            || type == TarConstants.LF_OLDNORM
            || type == TarConstants.LF_GNUTYPE_SPARSE);
  }

  private static String pathOf(TarArchiveEntry entry, String archive) {
    String name = entry.getName();
    if (name.length() > TreePath.LONGEST) {
      throw new WeirException(archive + ": the name of an entry is too long");
    }
    if (entry.isLink()) {
      throw new WeirException("%s: \"%s\" is a hard link".formatted(archive, name));
    }
    if (name.startsWith("/") || name.contains("\\") || ("/" + name + "/").contains("/../")) {
      throw new WeirException(
          "%s: \"%s\" is not a plain relative file name".formatted(archive, name));
    }
    return TreePath.confine(name);
  }

  private static Blob blob(InputStream content, TarArchiveEntry entry, Limits limits, String name)
      throws IOException {
    boolean executable = (entry.getMode() & 0111) != 0;
    if (entry.getRealSize() <= limits.get(Limit.FILE_BYTES)) {
      MemoryMeter meter = MemoryMeter.current();
      meter.reading(entry.getName(), entry.getRealSize());
      meter.take(BYTES_PER_FILE + entry.getRealSize());
      // The file is read in pieces, which are then joined.
      meter.needRoom(entry.getRealSize());
      return Blob.of(content.readAllBytes(), executable);
    }
    MessageDigest digest = Digests.newSha256();
    content.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
    String id = HexFormat.of().formatHex(digest.digest());
    return new TooLarge(id, entry.getRealSize(), executable, limits, name);
  }

  /** A large file that no build reads, such as a video, must not spoil the rest of a source. */
  private record TooLarge(String id, long size, boolean executable, Limits limits, String name)
      implements Blob {
    @Override
    public byte[] bytes() {
      throw limits.exceeded(Limit.FILE_BYTES, name);
    }
  }

  private static void refuseFilesBelowFiles(Map<String, Blob> files, String archive) {
    for (String file : files.keySet()) {
      for (String up = TreePath.parent(file); !up.isEmpty(); up = TreePath.parent(up)) {
        if (files.containsKey(up)) {
          throw new WeirException(
              "%s: \"%s\" is both a file and a directory".formatted(archive, up));
        }
      }
    }
  }

  /** The tar reader holds a long name or PAX header whole before it shows us the entry. */
  private static final class Metered extends InputStream {
    private final InputStream in;
    private long allowance = ENTRY_OVERHEAD;

    Metered(InputStream in) {
      this.in = in;
    }

    @Override
    public int read() throws IOException {
      spend(1);
      return in.read();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = in.read(buffer, offset, length);
      spend(Math.max(count, 0));
      return count;
    }

    private void spend(int count) throws IOException {
      allowance -= count;
      if (allowance < 0) {
        throw new IOException("the header of an entry is too long");
      }
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }

  public static byte[] write(Tree tree) {
    MemoryMeter meter = MemoryMeter.current();
    ByteArrayOutputStream out =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int offset, int length) {
            // The buffer doubles as it grows, and is copied at the end.
            meter.needRoom(3L * (size() + length));
            super.write(bytes, offset, length);
          }
        };
    try {
      write(tree, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    meter.take(out.size());
    return out.toByteArray();
  }

  /**
   * Writes a tree and closes the stream. Equal trees give equal bytes, and must go on doing so in
   * later versions: a generated artifact's revision is their digest.
   */
  public static void write(Tree tree, OutputStream out) throws IOException {
    write(TarEntry.allOf(tree), out);
  }

  static void write(List<TarEntry> entries, OutputStream out) throws IOException {
    GzipParameters gzip = new GzipParameters();
    // Every commit waits for its tarball, which rarely leaves the pod.
    gzip.setCompressionLevel(Deflater.BEST_SPEED);
    gzip.setBufferSize(BUFFER);
    try (TarArchiveOutputStream tar =
        TarEntry.newArchive(
            new BufferedOutputStream(new GzipCompressorOutputStream(out, gzip), BUFFER))) {
      for (TarEntry entry : entries) {
        entry.writeTo(tar);
      }
    }
  }
}
