package dev.weir.entry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.clients.git.LocalRepository;
import dev.weir.engines.kustomize.Kustomize;
import dev.weir.features.preview.Snapshot;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.BrokenLink;
import dev.weir.values.tree.FileBlob;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The checkout that holds a cluster's folder, at any revision. */
final class Checkout implements AutoCloseable {
  private static final Pattern SPEC_PATH =
      Pattern.compile("\\b(?:path:\\s*[\"']?|from:\\s*[\"']@[\\w-]+/)([\\w./-]+)");

  private static final Pattern UPWARDS = Pattern.compile("(?:\\.\\./){1,30}");

  private final Path folder;
  private final Path root;
  private final Optional<Path> gitRoot;
  private final Optional<LocalRepository> git;
  private final Map<String, Path> overrides;
  private final Limits limits;
  private final Map<Path, Tree> outside = new HashMap<>();

  /**
   * Finds the root unless one is given.
   *
   * @param overrides folders that take the place of sources
   */
  Checkout(Path typed, Optional<Path> givenRoot, Map<String, Path> overrides, Limits limits) {
    this.folder = LocalDirectory.of(typed, limits).real();
    this.gitRoot = upFrom(folder).filter(up -> Files.exists(up.resolve(".git"))).findFirst();
    this.root =
        givenRoot
            .map(given -> LocalDirectory.of(given, limits).real())
            .orElseGet(() -> guessRoot(limits));
    if (!folder.startsWith(root)) {
      throw new WeirException(typed + " is not below --root " + root);
    }
    this.git = gitRoot.filter(root::startsWith).map(top -> new LocalRepository(top, limits));
    this.overrides = overrides;
    this.limits = limits;
  }

  private static Stream<Path> upFrom(Path start) {
    return Stream.iterate(start, Objects::nonNull, Path::getParent);
  }

  /** The folder from which most of the entry's paths lead somewhere; in a tie, the usual one. */
  private Path guessRoot(Limits limits) {
    List<String> paths =
        FileBlob.treeOf(folder, limits).filesUnder("").entrySet().stream()
            .filter(file -> file.getKey().endsWith(".yaml") || file.getKey().endsWith(".yml"))
            .filter(file -> !(file.getValue() instanceof BrokenLink))
            .map(file -> new String(file.getValue().bytes(), UTF_8))
            .filter(text -> text.contains(".fluxcd.io/v"))
            .flatMap(text -> SPEC_PATH.matcher(text).results().map(match -> match.group(1)))
            .filter(path -> !path.startsWith("/") && !TreePath.confine(path).isEmpty())
            .map(TreePath::confine)
            .toList();
    Path usual = gitRoot.orElseGet(() -> enclosing(folder, limits));
    Stream<Path> others =
        upFrom(folder)
            .filter(up -> up.getParent() != null && gitRoot.map(up::startsWith).orElse(true));
    return Stream.concat(Stream.of(usual), others)
        .max(
            Comparator.comparingLong(
                up -> paths.stream().filter(path -> Files.isDirectory(up.resolve(path))).count()))
        .orElse(usual);
  }

  /** Without Git: the lowest folder that no kustomization in it leads out of. */
  private static Path enclosing(Path start, Limits limits) {
    Path top = start;
    for (Map.Entry<String, Blob> file : FileBlob.treeOf(start, limits).filesUnder("").entrySet()) {
      if (Kustomize.FILE_NAMES.contains(TreePath.name(file.getKey()))
          && !(file.getValue() instanceof BrokenLink)) {
        for (Matcher ups = UPWARDS.matcher(new String(file.getValue().bytes(), UTF_8));
            ups.find(); ) {
          Path reached =
              start.resolve(TreePath.parent(file.getKey())).resolve(ups.group()).normalize();
          top = top.startsWith(reached) && reached.getParent() != null ? reached : top;
        }
      }
    }
    return top.equals(start) ? start : enclosing(top, limits);
  }

  Snapshot workingTree() {
    Snapshot snapshot =
        git.map(repository -> snapshot(repository.workingTree(), gitRoot.orElseThrow()))
            .orElseGet(() -> snapshot(FileBlob.treeOf(root, limits), root));
    boolean ignored = git.isPresent() && !snapshot.checkout().isDirectory(snapshot.entry());
    return ignored ? snapshot(FileBlob.treeOf(root, limits), root) : snapshot;
  }

  Snapshot at(String revision) {
    LocalRepository repository =
        git.orElseThrow(() ->
            new WeirException(
                root + " is in no Git checkout, so it has no revision \"" + revision + "\""));
    return snapshot(repository.treeOf(revision), gitRoot.orElseThrow());
  }

  /** The commit of each submodule, in a revision or else in the working tree. */
  Map<String, String> submodules(Optional<String> revision) {
    return git.map(repository -> repository.submodules(revision)).orElse(Map.of());
  }

  /** An override inside the checkout is read at the same revision. */
  private Snapshot snapshot(Tree files, Path top) {
    Map<String, Tree> trees = new HashMap<>();
    overrides.forEach((source, path) -> {
      boolean tracked =
          path.startsWith(top)
              && upFrom(path)
                  .takeWhile(up -> !up.equals(top))
                  .noneMatch(up -> Files.exists(up.resolve(".git")));
      Tree inside = tracked ? below(files, top.relativize(path)) : new MemoryTree(Map.of());
      boolean found = !inside.list("").orElse(List.of()).isEmpty();
      trees.put(
          source,
          found ? inside : outside.computeIfAbsent(path, _ -> FileBlob.treeOf(path, limits)));
    });
    return new Snapshot(
        below(files, top.relativize(root)), root.relativize(folder).toString(), trees);
  }

  private static Tree below(Tree tree, Path folder) {
    return folder.toString().isEmpty() ? tree : new MemoryTree(tree.filesUnder(folder.toString()));
  }

  @Override
  public void close() {
    git.ifPresent(LocalRepository::close);
  }
}
