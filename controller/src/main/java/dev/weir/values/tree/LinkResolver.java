package dev.weir.values.tree;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds where the symbolic links among a source's files end. */
final class LinkResolver {
  /** Linux's limit on the links in one path. */
  private static final int MOST_HOPS = 40;

  private final Map<String, Blob> written;
  private @Nullable Tree index;

  LinkResolver(Map<String, Blob> written) {
    this.written = written;
  }

  /** It is made only once a link is followed, since it takes long for a large source. */
  private Tree index() {
    if (index == null) {
      index = new MemoryTree(written);
    }
    return index;
  }

  List<Tree.Entry> list(String folder) {
    return index().list(folder).orElse(List.of());
  }

  /** The file at a path or at the end of its link, or else a {@link BrokenLink}; not a folder. */
  Optional<Blob> file(String path) {
    if (!(written.get(path) instanceof SymbolicLink link)) {
      return Optional.ofNullable(written.get(path));
    }
    try {
      return index().file(realPath(path));
    } catch (DeadEnd e) {
      return Optional.of(e.of(path, link));
    }
  }

  /** The file or folder that a link ends at. As on a disk, {@code ..} comes after each link. */
  String realPath(String link) {
    Deque<String> ahead = new ArrayDeque<>(List.of(TreePath.name(link)));
    String at = TreePath.parent(link);
    int hops = 0;
    while (!ahead.isEmpty()) {
      String name = ahead.pop();
      String next = TreePath.join(at, name);
      if (name.equals("..")) {
        if (at.isEmpty()) {
          throw DeadEnd.outside();
        }
        at = TreePath.parent(at);
      } else if (written.get(next) instanceof SymbolicLink step) {
        if (++hops > MOST_HOPS) {
          throw DeadEnd.loop();
        }
        namesIn(step.target()).reversed().forEach(ahead::push);
      } else if (written.get(next) instanceof BrokenLink step) {
        throw new DeadEnd("leads to " + step.problem().split("; correct", 2)[0], step.external());
      } else if (index().isDirectory(next) || (ahead.isEmpty() && written.containsKey(next))) {
        at = next;
      } else {
        throw new DeadEnd("leads nowhere, as the source has no \"" + next + "\"", false);
      }
    }
    return at;
  }

  private static List<String> namesIn(String target) {
    if (target.startsWith("/")) {
      throw DeadEnd.outside();
    }
    return Stream.of(target.split("/", -1))
        .filter(name -> !name.isEmpty() && !name.equals("."))
        .toList();
  }

  /** Why one link cannot be followed. */
  static final class DeadEnd extends RuntimeException {
    private final String reason;
    private final boolean external;

    DeadEnd(String reason, boolean external) {
      super(reason, null, false, false);
      this.reason = reason;
      this.external = external;
    }

    static DeadEnd outside() {
      return new DeadEnd("leads out of the source", true);
    }

    static DeadEnd loop() {
      return new DeadEnd("forms a loop", false);
    }

    BrokenLink of(String path, SymbolicLink link) {
      return link.broken(path, reason, external);
    }
  }
}
