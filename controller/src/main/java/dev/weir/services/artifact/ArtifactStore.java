package dev.weir.services.artifact;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.api.source.Artifact;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Digests;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The artifacts of this process, on disk. They are disposable: a source rebuilds a lost one. */
public final class ArtifactStore {
  private static final String NAME = "[A-Za-z0-9][A-Za-z0-9._+:~@=-]*";
  private static final Pattern PATH = Pattern.compile("(" + NAME + "/){3}" + NAME);

  /** Superseded files stay for a while, for consumers that are about to download them. */
  public record Retention(Duration ttl, int records) {}

  /** Writes the bytes of an artifact. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;

    /** As an artifact's status has it. */
    default String digest() {
      MessageDigest hash = Digests.newSha256();
      try {
        writeTo(new DigestOutputStream(OutputStream.nullOutputStream(), hash));
      } catch (IOException e) {
        throw new WeirException("cannot read the files: " + WeirException.messageOf(e), e);
      }
      return "sha256:" + HexFormat.of().formatHex(hash.digest());
    }
  }

  /** A file whose size and time are still these need not be hashed again. */
  private record Seal(String digest, long size, FileTime modified) {}

  private record Produced(String digest, Tree tree) {}

  private final Path root;
  private final String address;
  private final Retention retention;
  private final Map<Path, Seal> seals = new ConcurrentHashMap<>();
  private final Map<String, Produced> producedByDirectory = new ConcurrentHashMap<>();
  private final LastTarballs tarballs;
  private final Map<String, View> viewByDirectory = new ConcurrentHashMap<>();
  private final Map<String, Runnable> rebuilders = new ConcurrentHashMap<>();
  private final Cache<String, Tree> equalTrees = Caffeine.newBuilder().weakValues().build();

  /**
   * @param address the host and port under which others reach the {@link ArtifactServer}
   */
  public ArtifactStore(Path root, String address, Retention retention) {
    this.root = root.toAbsolutePath();
    this.tarballs = new LastTarballs(this.root);
    this.address = address;
    this.retention = retention;
  }

  /** Stores a tree as a tarball, and keeps the tree itself for consumers in this process. */
  public Artifact putTree(
      ArtifactDirectory directory,
      String file,
      String revision,
      Map<String, String> metadata,
      Tree tree) {
    Artifact artifact = putTarball(directory, file, revision, metadata, tree);
    Produced last = producedByDirectory.get(directory.path());
    if (last != null && last.digest().equals(artifact.digest())) {
      // The old tree may read from a repository that was lost with the file.
      equalTrees.invalidate(artifact.digest());
    }
    Tree shared = equalTrees.get(artifact.digest(), _ -> tree);
    producedByDirectory.put(directory.path(), new Produced(artifact.digest(), shared));
    return artifact;
  }

  /** Stores a tree as a tarball. What it shares with the directory's last is copied from that. */
  public Artifact putTarball(
      ArtifactDirectory directory,
      String file,
      String revision,
      Map<String, String> metadata,
      Tree tree) {
    return tarballs.write(
        directory, tree, content -> put(directory, file, revision, metadata, content));
  }

  /** Puts a tree in service with no file, under a revision that is its digest. */
  public Artifact putView(ArtifactDirectory directory, Tree tree) {
    View view = View.of(tree, viewByDirectory.get(directory.path()), directory, this::urlOf);
    viewByDirectory.put(directory.path(), view);
    return view.artifact();
  }

  /** What {@link #putView} gave for this artifact's files, if they are in service. */
  public Optional<Artifact> viewed(Artifact artifact) {
    return viewOf(artifact).map(View::artifact);
  }

  Optional<View> viewAt(String path) {
    return Optional.ofNullable(viewByDirectory.get(TreePath.parent(path)))
        .filter(view -> view.artifact().path().equals(path));
  }

  Optional<View> viewOf(Artifact artifact) {
    return viewAt(artifact.path())
        .filter(view -> view.artifact().digest().equals(artifact.digest()));
  }

  /** Stores a file. It appears whole or not at all. */
  public Artifact put(
      ArtifactDirectory directory,
      String file,
      String revision,
      Map<String, String> metadata,
      Content content) {
    String path = directory.path() + "/" + file;
    Path target =
        locate(path)
            .orElseThrow(() -> new WeirException("\"%s\" cannot name an artifact".formatted(file)));
    Path partial = target.resolveSibling(".partial");
    try {
      Files.createDirectories(root.resolve(directory.path()));
      MessageDigest hash = Digests.newSha256();
      try (OutputStream out = new DigestOutputStream(Files.newOutputStream(partial), hash)) {
        content.writeTo(out);
      }
      Seal seal = new Seal(digest(hash), Files.size(partial), Files.getLastModifiedTime(partial));
      Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
      seals.put(target, seal);
      String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
      return new Artifact(seal.digest(), now, metadata, path, revision, seal.size(), urlOf(path));
    } catch (IOException e) {
      throw failure("write " + path, e);
    } finally {
      partial.toFile().delete();
    }
  }

  /** Room for a download whose name is not known yet. It goes with the superseded artifacts. */
  public Path scratch(ArtifactDirectory directory) throws IOException {
    return Files.createDirectories(root.resolve(directory.path())).resolve(".download");
  }

  /** Whether the file is here and intact. */
  public boolean holds(Artifact artifact) {
    return fileOf(artifact).isPresent();
  }

  /**
   * Whether its source has stored another since, so that the status which names it has gone back in
   * time. The file's own time would not tell: another leader may have gone back to it on purpose.
   */
  public boolean hasSuccessor(Artifact artifact) {
    Optional<Path> file = locate(artifact.path());
    try {
      // The status has whole seconds.
      return file.isPresent()
          && hasNewerBeside(
              file.get(), Instant.parse(artifact.lastUpdateTime()).plusSeconds(1).toEpochMilli());
    } catch (IOException | DateTimeParseException _) {
      return false;
    }
  }

  /** The artifact under the address of this process. */
  public Artifact readdressed(Artifact a) {
    return new Artifact(
        a.digest(),
        a.lastUpdateTime(),
        a.metadata(),
        a.path(),
        a.revision(),
        a.size(),
        urlOf(a.path()));
  }

  /** Gives the artifact a second name that stays the same, and returns its URL. */
  public String link(Artifact artifact, String alias) {
    String path = TreePath.join(TreePath.parent(artifact.path()), alias);
    Path link = root.resolve(path);
    Path target = Path.of(TreePath.name(artifact.path()));
    try {
      if (!Files.isSymbolicLink(link) || !Files.readSymbolicLink(link).equals(target)) {
        Path partial = link.resolveSibling(".link");
        Files.deleteIfExists(partial);
        Files.move(Files.createSymbolicLink(partial, target), link, StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw failure("link " + path, e);
    }
    return urlOf(path);
  }

  /** Removes the files beside the current one that are too old or too many. */
  public void collect(Artifact current) {
    Path kept = root.resolve(current.path());
    Instant oldest = Instant.now().minus(retention.ttl());
    try {
      List<Path> others =
          files(root.resolve(TreePath.parent(current.path()))).stream()
              .filter(file -> !file.equals(kept) && !Files.isSymbolicLink(file))
              .sorted(
                  Comparator.<Path>comparingLong(file -> file.toFile().lastModified()).reversed())
              .toList();
      for (int i = 0; i < others.size(); i++) {
        Path file = others.get(i);
        if (i + 1 >= retention.records()
            || Files.getLastModifiedTime(file).toInstant().isBefore(oldest)) {
          delete(file);
        }
      }
    } catch (IOException e) {
      throw failure("remove the old artifacts beside " + current.path(), e);
    }
  }

  /** Names whom to tell when a consumer finds an artifact of this directory missing. */
  public void whenLost(ArtifactDirectory directory, Runnable rebuild) {
    rebuilders.put(directory.path(), rebuild);
  }

  void reportLost(Artifact artifact) {
    rebuilders.getOrDefault(TreePath.parent(artifact.path()), () -> {}).run();
  }

  public void remove(ArtifactDirectory directory) {
    rebuilders.remove(directory.path());
    producedByDirectory.remove(directory.path());
    tarballs.forget(directory);
    viewByDirectory.remove(directory.path());
    Path folder = root.resolve(directory.path());
    try {
      for (Path file : files(folder)) {
        delete(file);
      }
      Files.deleteIfExists(folder);
    } catch (IOException e) {
      throw failure("remove " + directory.path(), e);
    }
  }

  Optional<Tree> treeOf(Artifact artifact) {
    return Optional.ofNullable(producedByDirectory.get(TreePath.parent(artifact.path())))
        .filter(produced -> produced.digest().equals(artifact.digest()) && holds(artifact))
        .map(Produced::tree)
        .or(() -> viewOf(artifact).map(View::tree));
  }

  /** The file, if it is here with the artifact's digest. */
  Optional<Path> fileOf(Artifact artifact) {
    return locate(artifact.path()).filter(file -> artifact.digest().equals(digestOf(file)));
  }

  boolean isOwn(Artifact artifact) {
    return artifact.url().equals(urlOf(artifact.path()));
  }

  /** Where a path from a status or a request would be, if it is an artifact's at all. */
  Optional<Path> locate(String path) {
    return PATH.matcher(path).matches() ? Optional.of(root.resolve(path)) : Optional.empty();
  }

  private String digestOf(Path file) {
    try {
      BasicFileAttributes now =
          Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      Seal seal = seals.get(file);
      if (seal == null && isSuperseded(file)) {
        return "none";
      }
      if (seal == null
          || seal.size() != now.size()
          || !seal.modified().equals(now.lastModifiedTime())) {
        MessageDigest hash = Digests.newSha256();
        try (InputStream in = Files.newInputStream(file)) {
          in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), hash));
        }
        seal = new Seal(digest(hash), now.size(), now.lastModifiedTime());
        seals.put(file, seal);
      }
      return seal.digest();
    } catch (IOException _) {
      seals.remove(file);
      return "none";
    }
  }

  /**
   * Of the files from before a restart only the newest counts. After an etcd restore a status names
   * an older one, and consumers must wait for a fetch, or they would roll a remote cluster back.
   */
  private static boolean isSuperseded(Path file) throws IOException {
    return hasNewerBeside(file, file.toFile().lastModified());
  }

  private static boolean hasNewerBeside(Path file, long written) throws IOException {
    return files(Objects.requireNonNull(file.getParent())).stream()
        .filter(other -> !other.equals(file))
        .filter(
            other -> other.getFileName().toString().matches(NAME) && !Files.isSymbolicLink(other))
        .anyMatch(other -> other.toFile().lastModified() > written);
  }

  private static String digest(MessageDigest hash) {
    return "sha256:" + HexFormat.of().formatHex(hash.digest());
  }

  private String urlOf(String path) {
    return "http://" + address + "/" + path;
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    } catch (NoSuchFileException _) {
      return List.of();
    }
  }

  private void delete(Path file) throws IOException {
    Files.deleteIfExists(file);
    seals.remove(file);
  }

  private static WeirException failure(String action, IOException cause) {
    return new WeirException("cannot %s under --storage-path: %s".formatted(action, cause), cause);
  }
}
