package dev.weir.values.tree;

import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source with its symbolic links followed, without ever asking a disk.
 *
 * <p>A link to a file or a folder is replaced by {@link LinkedFile}s, so generators and tarballs
 * treat it as a copy. Any other link becomes a {@link BrokenLink} that says why. No link fails the
 * source itself.
 *
 * <p>The files are kept as they were written, and copied only when the tree is first read. So a
 * sparse checkout, includes and ignore rules come first, and what they leave out costs nothing.
 * Like other trees it is compared by identity, since trees are keys of caches.
 */
public final class Links implements Tree {
  private static final List<String> EVERYTHING = List.of("");

  private final Map<String, Blob> written;

  /** The folders that the tree shows. Other files are there only for links to lead to. */
  private final List<String> folders;

  private final Limits limits;
  private @Nullable Tree followed;

  private Links(Map<String, Blob> written, List<String> folders, Limits limits) {
    this.written = Collections.unmodifiableMap(new HashMap<>(written));
    this.folders = folders;
    this.limits = limits;
  }

  /** The tree of these files, in which each {@link SymbolicLink} is followed if it can be. */
  public static Tree follow(Map<String, Blob> files, Limits limits) {
    return files.values().stream().anyMatch(SymbolicLink.class::isInstance)
        ? new Links(files, EVERYTHING, limits)
        : new MemoryTree(files);
  }

  /** Only these folders of a tree, or all of it if there are none. Links may still lead out. */
  public static Tree sparse(Tree tree, List<String> folders, Limits limits) {
    if (folders.isEmpty()) {
      return tree;
    }
    Map<String, Blob> all = tree instanceof Links links ? links.written : MemoryTree.filesOf(tree);
    return new Links(all, folders.stream().map(TreePath::confine).toList(), limits);
  }

  /** The files and links that a tree shows, before any link is followed. */
  public static Map<String, Blob> asWritten(Tree tree) {
    if (!(tree instanceof Links links)) {
      return new HashMap<>(MemoryTree.filesOf(tree));
    }
    Map<String, Blob> files = new HashMap<>(links.written);
    files.entrySet().removeIf(file -> !shows(links.folders, file.getKey(), file.getValue()));
    return files;
  }

  /**
   * The tree after an include, to which its links may lead.
   *
   * @param files those of {@link #asWritten}, and the new ones at or below {@code added}
   */
  public static Tree extended(Tree tree, Map<String, Blob> files, String added, Limits limits) {
    if (!(tree instanceof Links links)) {
      return follow(files, limits);
    }
    Map<String, Blob> all = new HashMap<>(links.written);
    all.keySet().removeIf(path -> TreePath.overlap(path, added));
    all.putAll(files);
    return new Links(all, Stream.concat(links.folders.stream(), Stream.of(added)).toList(), limits);
  }

  /** Why a link is broken if what it leads to is more than links may take. */
  public static String tooLargeFor(Limit limit, Limits limits) {
    return "makes the source too large for %s (%d)".formatted(limit.flag(), limits.get(limit));
  }

  /** A link on the way to a folder counts as part of it. */
  static boolean shows(List<String> folders, String path, Blob blob) {
    boolean link = blob instanceof SymbolicLink || blob instanceof BrokenLink;
    return folders.stream()
        .anyMatch(top -> link ? TreePath.overlap(path, top) : TreePath.isWithin(path, top));
  }

  /** A tree of the ignore files alone, which can be had without copying a folder. */
  Tree ignoreFiles() {
    LinkResolver resolver = new LinkResolver(written);
    Map<String, Blob> files = new HashMap<>();
    written.forEach((path, blob) -> {
      if (TreePath.name(path).equals(IgnoreRules.FILE) && shows(folders, path, blob)) {
        resolver.file(path).ifPresent(file -> files.put(path, file));
      }
    });
    return new MemoryTree(files);
  }

  Tree without(IgnoreRules ignored) {
    return new LinkCopier(written, folders, limits).copyAll(ignored);
  }

  private synchronized Tree followed() {
    if (followed == null) {
      followed = without(IgnoreRules.parse(""));
    }
    return followed;
  }

  @Override
  public Optional<Blob> file(String path) {
    return followed().file(path);
  }

  @Override
  public Optional<List<Entry>> list(String path) {
    return followed().list(path);
  }
}
