package dev.weir.values.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file on disk, read once and only when asked for. Its id is Git's, so it shares caches with a
 * commit's.
 */
public final class FileBlob implements Blob {
  private final Path file;
  private final Limits limits;
  private byte @Nullable [] bytes;
  private @Nullable String id;

  public FileBlob(Path file, Limits limits) {
    this.file = file;
    this.limits = limits;
  }

  /** The files below a folder, as a source has them: with links followed, and no {@code .git}. */
  public static Tree treeOf(Path folder, Limits limits) {
    Map<String, Blob> files = new HashMap<>();
    collect(folder, "", files, limits);
    return Links.follow(files, limits);
  }

  /** The symbolic link at a path on disk. */
  public static SymbolicLink linkAt(Path link) throws IOException {
    return new SymbolicLink(Files.readSymbolicLink(link).toString());
  }

  private static void collect(Path folder, String prefix, Map<String, Blob> files, Limits limits) {
    try (Stream<Path> children = Files.list(folder)) {
      for (Path child : children.toList()) {
        String path = TreePath.join(prefix, child.getFileName().toString());
        if (Files.isRegularFile(child, LinkOption.NOFOLLOW_LINKS)) {
          files.put(path, new FileBlob(child, limits));
        } else if (Files.isSymbolicLink(child)) {
          files.put(path, linkAt(child));
        } else if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS) && !child.endsWith(".git")) {
          collect(child, path, files, limits);
        }
        limits.check(Limit.ENTRIES, files.size(), folder);
      }
    } catch (IOException e) {
      throw new WeirException(folder + ": cannot be listed: " + e.getClass().getSimpleName(), e);
    }
  }

  @Override
  public synchronized String id() {
    if (id == null) {
      try {
        MessageDigest sha1 = MessageDigest.getInstance("SHA-1");
        sha1.update(("blob " + bytes().length + "\0").getBytes(UTF_8));
        id = HexFormat.of().formatHex(sha1.digest(bytes()));
      } catch (NoSuchAlgorithmException e) {
        throw new IllegalStateException("every JVM has SHA-1", e);
      }
    }
    return id;
  }

  @Override
  public synchronized long size() {
    return bytes == null ? file.toFile().length() : bytes.length;
  }

  @Override
  public boolean executable() {
    return Files.isExecutable(file);
  }

  @Override
  public synchronized byte[] bytes() {
    if (bytes == null) {
      try {
        limits.check(Limit.FILE_BYTES, Files.size(file), file);
        bytes = Files.readAllBytes(file);
      } catch (IOException e) {
        throw new WeirException(file + ": cannot be read: " + e.getClass().getSimpleName(), e);
      }
    }
    return bytes;
  }
}
