package dev.weir.values.tree;

import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A folder on disk, for the offline commands. Each file is read once, so the tree holds still. A
 * symbolic link is followed only while it stays below the root.
 */
public final class DiskTree implements Tree {
  private final Path root;
  private final Limits limits;
  private final Map<String, Optional<Blob>> files = new ConcurrentHashMap<>();
  private final Map<String, Optional<List<Entry>>> directories = new ConcurrentHashMap<>();

  public DiskTree(Path root, Limits limits) {
    try {
      this.root = root.toRealPath();
    } catch (IOException e) {
      throw new WeirException(root + ": no such folder", e);
    }
    this.limits = limits;
  }

  @Override
  public Optional<Blob> file(String path) {
    return files.computeIfAbsent(
        path, _ -> locate(path).filter(Files::isRegularFile).map(real -> read(path, real)));
  }

  @Override
  public Optional<List<Entry>> list(String path) {
    return directories.computeIfAbsent(
        path, _ -> locate(path).filter(Files::isDirectory).map(real -> entries(path, real)));
  }

  /** The link at a path, if nothing stands where it leads. It is listed, but is no file. */
  public Optional<SymbolicLink> danglingLink(String path) {
    try {
      Path link = root.resolve(path);
      return Files.isSymbolicLink(link) && !Files.exists(link)
          ? Optional.of(FileBlob.linkAt(link))
          : Optional.empty();
    } catch (IOException | InvalidPathException _) {
      return Optional.empty();
    }
  }

  private Optional<Path> locate(String path) {
    try {
      return Optional.of(root.resolve(path).toRealPath()).filter(real -> real.startsWith(root));
    } catch (IOException | InvalidPathException _) {
      return Optional.empty();
    }
  }

  private Blob read(String path, Path real) {
    if (real.equals(root.resolve(path))) {
      return read(real);
    }
    String shown = TreePath.parent(path);
    return LinkedFile.of(
        read(real), shown, locate(shown).map(at -> root.relativize(at).toString()).orElse(shown));
  }

  private Blob read(Path file) {
    try {
      limits.check(Limit.FILE_BYTES, Files.size(file), file);
      return Blob.of(Files.readAllBytes(file), Files.isExecutable(file));
    } catch (IOException e) {
      throw new WeirException(file + ": cannot be read: " + e.getClass().getSimpleName(), e);
    }
  }

  private List<Entry> entries(String path, Path directory) {
    try (Stream<Path> children = Files.list(directory)) {
      return children
          .map(child ->
              new Entry(
                  child.getFileName().toString(), Files.isDirectory(child) && !loops(child, path)))
          .sorted(Comparator.comparing(Entry::name, TreePath.BYTE_ORDER))
          .toList();
    } catch (IOException e) {
      throw new WeirException(directory + ": cannot be listed: " + e.getClass().getSimpleName(), e);
    }
  }

  /** A link to a folder on the way to it is listed as no directory, so that a walk ends there. */
  private boolean loops(Path child, String parent) {
    if (!Files.isSymbolicLink(child)) {
      return false;
    }
    return locate(root.relativize(child).toString())
        .filter(target ->
            Stream.iterate(parent, up -> !up.isEmpty(), TreePath::parent)
                    .flatMap(up -> locate(up).stream())
                    .anyMatch(up -> up.startsWith(target))
                || target.equals(root))
        .isPresent();
  }
}
