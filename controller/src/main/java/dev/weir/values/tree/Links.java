package dev.weir.values.tree;

import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Follows the symbolic links among the files of a source, without ever asking a disk.
 *
 * <p>A link to a file or a folder is replaced by {@link LinkedFile}s, so ignore rules, includes,
 * generators and tarballs treat it as a copy. Any other link stays an {@link UnresolvedLink} that
 * says why. No link fails the source itself.
 */
public final class Links {
  /** Linux's limit on the links in one path. */
  private static final int MOST_HOPS = 40;

  private final Map<String, Blob> written;
  private final Tree index;
  private final Limits limits;

  /**
   * Links to folders of links multiply. They may take half of what the limits leave, so that the
   * result still fits after an include, and with its directories in a tarball.
   */
  private long entriesLeft;

  private long bytesLeft;

  private Links(Map<String, Blob> written, Limits limits) {
    this.written = written;
    this.index = new MemoryTree(written);
    this.limits = limits;
    this.entriesLeft = (limits.get(Limit.ENTRIES) - written.size()) / 2;
    this.bytesLeft = limits.get(Limit.UNPACKED_BYTES) / 2;
  }

  /** The tree of these files, in which each {@link UnresolvedLink} is followed if it can be. */
  public static Tree follow(Map<String, Blob> files, Limits limits) {
    return files.values().stream().anyMatch(UnresolvedLink.class::isInstance)
        ? new Links(Map.copyOf(files), limits).followAll()
        : new MemoryTree(files);
  }

  /** The files that {@link #follow} made a tree from, for adding some that links may lead to. */
  public static Map<String, Blob> asWritten(Tree tree) {
    return new HashMap<>(
        tree instanceof Followed followed ? followed.written : tree.filesUnder(""));
  }

  private Tree followAll() {
    Map<String, Blob> files = new HashMap<>(written);
    SortedMap<String, UnresolvedLink> links = new TreeMap<>(TreePath.BYTE_ORDER);
    written.forEach((path, blob) -> {
      if (blob instanceof UnresolvedLink link) {
        links.put(path, link);
      }
    });
    links.forEach((path, link) -> {
      Map<String, Blob> copies = new HashMap<>();
      try {
        copy(path, path, new ArrayList<>(), copies);
        files.remove(path);
        files.putAll(copies);
      } catch (TooMuch e) {
        files.put(path, explained(path, link, e));
      }
    });
    return new Followed(new MemoryTree(files), written);
  }

  /**
   * Puts at {@code shown} what stands at {@code entry}.
   *
   * @param above the real folders that are being copied
   */
  private void copy(String entry, String shown, List<String> above, Map<String, Blob> copies) {
    String real = entry;
    if (written.get(entry) instanceof UnresolvedLink link) {
      try {
        real = realPath(entry);
        refuseLoop(entry, real, above);
      } catch (DeadEnd e) {
        spend(above, 0);
        copies.put(shown, explained(entry, link, e));
        return;
      }
    }
    Blob file = written.get(real);
    spend(above, file == null ? 0 : file.size());
    if (shown.length() > TreePath.LONGEST) {
      throw new TooMuch("gives a path that is too long");
    }
    if (file != null) {
      copies.put(shown, LinkedFile.of(file, TreePath.parent(shown), TreePath.parent(entry)));
      return;
    }
    above.add(real);
    for (Tree.Entry child : index.list(real).orElse(List.of())) {
      copy(TreePath.join(real, child.name()), TreePath.join(shown, child.name()), above, copies);
    }
    above.removeLast();
  }

  private static void refuseLoop(String link, String real, List<String> above) {
    if (TreePath.isWithin(link, real)
        || above.stream().anyMatch(folder -> TreePath.isWithin(folder, real))) {
      throw new DeadEnd("forms a loop");
    }
  }

  /** A link's own entry is counted already, as one of the source's. */
  private void spend(List<String> above, long bytes) {
    if (!above.isEmpty() && --entriesLeft < 0) {
      throw tooMuch(Limit.ENTRIES);
    }
    if (bytes > bytesLeft) {
      throw tooMuch(Limit.UNPACKED_BYTES);
    }
    bytesLeft -= bytes;
  }

  private TooMuch tooMuch(Limit limit) {
    return new TooMuch(
        "makes the source too large for %s (%d)".formatted(limit.flag(), limits.get(limit)));
  }

  /** The file or folder that a link ends at. As on a disk, {@code ..} comes after each link. */
  private String realPath(String link) {
    Deque<String> ahead = new ArrayDeque<>(List.of(TreePath.name(link)));
    String at = TreePath.parent(link);
    int hops = 0;
    while (!ahead.isEmpty()) {
      String name = ahead.pop();
      String next = TreePath.join(at, name);
      if (name.equals("..")) {
        if (at.isEmpty()) {
          throw new DeadEnd("leads out of the source");
        }
        at = TreePath.parent(at);
      } else if (written.get(next) instanceof UnresolvedLink step) {
        if (++hops > MOST_HOPS) {
          throw new DeadEnd("forms a loop");
        }
        namesIn(step.target()).reversed().forEach(ahead::push);
      } else if (index.isDirectory(next) || (ahead.isEmpty() && written.containsKey(next))) {
        at = next;
      } else {
        throw new DeadEnd("leads nowhere, as the source has no \"" + next + "\"");
      }
    }
    return at;
  }

  private static List<String> namesIn(String target) {
    if (target.startsWith("/")) {
      throw new DeadEnd("leads out of the source");
    }
    return Stream.of(target.split("/", -1))
        .filter(name -> !name.isEmpty() && !name.equals("."))
        .toList();
  }

  private static UnresolvedLink explained(String path, UnresolvedLink link, DeadEnd cause) {
    return new UnresolvedLink(
        link.target(),
        "%s: the symbolic link to \"%s\" %s; correct or remove it"
            .formatted(path, link.target(), cause.getMessage()));
  }

  /** Why one link cannot be followed. */
  private static class DeadEnd extends RuntimeException {
    DeadEnd(String reason) {
      super(reason, null, false, false);
    }
  }

  /** Ends the copy of the outermost link, so that no folder is left with half of its files. */
  private static final class TooMuch extends DeadEnd {
    TooMuch(String reason) {
      super(reason);
    }
  }

  /** Compared by identity, like other trees, since trees are keys of caches. */
  private static final class Followed implements Tree {
    private final Tree tree;
    private final Map<String, Blob> written;

    Followed(Tree tree, Map<String, Blob> written) {
      this.tree = tree;
      this.written = written;
    }

    @Override
    public Optional<Blob> file(String path) {
      return tree.file(path);
    }

    @Override
    public Optional<List<Entry>> list(String path) {
      return tree.list(path);
    }
  }
}
