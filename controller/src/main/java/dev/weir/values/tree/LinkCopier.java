package dev.weir.values.tree;

import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.tree.LinkResolver.DeadEnd;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Puts in the place of each link a copy of what it leads to. One instance makes one tree.
 *
 * <p>Links to folders of links multiply, so copies have a budget: half of what the limits leave, so
 * that the result still fits after an include, and with its directories in a tarball. A link is
 * copied whole or is broken, and only a whole copy is charged. The steps that were taken are
 * counted apart, and bound the time.
 */
final class LinkCopier {
  private final Map<String, Blob> written;
  private final List<String> folders;
  private final Limits limits;
  private final LinkResolver resolver;
  private final Map<String, Blob> files = new HashMap<>();
  private long entriesLeft;
  private long bytesLeft;
  private long stepsLeft;

  LinkCopier(Map<String, Blob> written, List<String> folders, Limits limits) {
    this.written = written;
    this.folders = folders;
    this.limits = limits;
    this.resolver = new LinkResolver(written);
  }

  Tree copyAll(IgnoreRules ignored) {
    SortedMap<String, SymbolicLink> links = new TreeMap<>(TreePath.BYTE_ORDER);
    written.forEach((path, blob) -> {
      if (isKept(path, blob, ignored)) {
        files.put(path, blob);
        if (blob instanceof SymbolicLink link) {
          links.put(path, link);
        }
      }
    });
    entriesLeft = Math.max(0, limits.get(Limit.ENTRIES) - files.size()) / 2;
    bytesLeft = limits.get(Limit.UNPACKED_BYTES) / 2;
    stepsLeft = 2 * Math.min(limits.get(Limit.ENTRIES), Integer.MAX_VALUE);
    // Each link first gets an equal share, so that small ones never wait behind those that
    // multiply.
    long share = entriesLeft / Math.max(1, links.size());
    links.entrySet().removeIf(link -> replace(link.getKey(), link.getValue(), ignored, share));
    links.forEach((path, link) -> replace(path, link, ignored, stepsLeft));
    return new MemoryTree(files);
  }

  private boolean isKept(String path, Blob blob, IgnoreRules ignored) {
    return Links.shows(folders, path, blob) && !ignored.leavesOut(path, blob);
  }

  /** Whether the link was copied within so many steps. If not, it is left broken. */
  private boolean replace(String path, SymbolicLink link, IgnoreRules ignored, long steps) {
    Attempt attempt = new Attempt(steps);
    try {
      attempt.copy(path, path, ignored);
    } catch (TooMuch e) {
      files.put(path, link.broken(path, e.reason, false));
      return false;
    } finally {
      stepsLeft -= attempt.steps;
    }
    files.remove(path);
    files.putAll(attempt.copies);
    entriesLeft -= attempt.entries;
    bytesLeft -= attempt.bytes;
    return true;
  }

  /** The copy of one link, with those inside it. */
  private final class Attempt {
    private final Map<String, Blob> copies = new HashMap<>();

    /** The real folders that are being copied. */
    private final List<String> above = new ArrayList<>();

    private final long mostSteps;
    private long steps;
    private long entries;
    private long bytes;

    Attempt(long mostSteps) {
      this.mostSteps = mostSteps;
    }

    /** Puts at {@code shown} what stands at {@code entry}. */
    void copy(String entry, String shown, IgnoreRules ignored) {
      if (shown.length() > TreePath.LONGEST) {
        throw new TooMuch("gives a path that is too long");
      }
      String real = entry;
      if (written.get(entry) instanceof SymbolicLink link) {
        try {
          real = resolver.realPath(entry);
          refuseLoop(entry, real);
        } catch (DeadEnd e) {
          put(shown, e.of(entry, link), ignored);
          return;
        }
      }
      switch (written.get(real)) {
        case null -> copyFolder(real, shown, ignored);
        case BrokenLink broken -> put(shown, broken, ignored);
        case Blob file ->
            put(
                shown,
                LinkedFile.of(file, TreePath.parent(shown), TreePath.parent(entry)),
                ignored);
      }
    }

    private void copyFolder(String real, String shown, IgnoreRules ignored) {
      if (folders.stream().noneMatch(top -> TreePath.overlap(shown, top))
          || ignored.ignoresFolder(shown)) {
        return;
      }
      spend(0);
      IgnoreRules inside =
          ignored.entering(shown, () -> resolver.file(TreePath.join(real, IgnoreRules.FILE)));
      above.add(real);
      for (Tree.Entry child : resolver.list(real)) {
        if (++steps > mostSteps) {
          throw tooMuch(Limit.ENTRIES);
        }
        copy(TreePath.join(real, child.name()), TreePath.join(shown, child.name()), inside);
      }
      above.removeLast();
    }

    private void put(String shown, Blob file, IgnoreRules ignored) {
      if (isKept(shown, file, ignored)) {
        spend(file.size());
        copies.put(shown, file);
      }
    }

    private void refuseLoop(String link, String real) {
      if (TreePath.isWithin(link, real)
          || above.stream().anyMatch(folder -> TreePath.isWithin(folder, real))) {
        throw DeadEnd.loop();
      }
    }

    /** A link's own entry is counted already, as one of the source's. */
    private void spend(long size) {
      if (!above.isEmpty() && ++entries > entriesLeft) {
        throw tooMuch(Limit.ENTRIES);
      }
      bytes += size;
      if (bytes > bytesLeft) {
        throw tooMuch(Limit.UNPACKED_BYTES);
      }
    }

    private TooMuch tooMuch(Limit limit) {
      return new TooMuch(Links.tooLargeFor(limit, limits));
    }
  }

  /** Ends the copy of the outermost link, so that no folder is left with half of its files. */
  private static final class TooMuch extends RuntimeException {
    private final String reason;

    TooMuch(String reason) {
      super(reason, null, false, false);
      this.reason = reason;
    }
  }
}
