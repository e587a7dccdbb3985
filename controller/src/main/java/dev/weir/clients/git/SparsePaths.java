package dev.weir.clients.git;

import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.Links;
import dev.weir.values.tree.SymbolicLink;
import dev.weir.values.tree.TreePath;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What a walk of a commit takes: the directories that were asked for, and the targets of links that
 * lead out of them.
 *
 * <p>The targets share the budget of links, which is half of each limit. One that does not fit is
 * given up and refunded, and the links to it are broken. It never fails the source.
 */
final class SparsePaths {
  private record Cost(long entries, long bytes) {
    static final Cost NONE = new Cost(0, 0);

    Cost plus(Cost other) {
      return new Cost(entries + other.entries, bytes + other.bytes);
    }

    Cost minus(Cost other) {
      return new Cost(entries - other.entries, bytes - other.bytes);
    }
  }

  private final List<String> directories;
  private final boolean takesAll;
  private final Limits limits;
  private final NavigableSet<String> targets = new TreeSet<>();
  private final Map<String, Limit> givenUp = new HashMap<>();

  // These are of the current walk.
  private final Map<String, Cost> costs = new HashMap<>();
  private Cost total = Cost.NONE;
  private long steps;
  private boolean gaveUp;

  /** No directories means all. */
  SparsePaths(List<String> directories, Limits limits) {
    this.directories = directories.isEmpty() ? List.of("") : directories;
    this.takesAll = this.directories.contains("");
    this.limits = limits;
  }

  void startWalk() {
    costs.clear();
    total = Cost.NONE;
    steps = 0;
    gaveUp = false;
  }

  /** Whether a path is in one of the directories, or on the way to one. */
  boolean isAskedFor(String path) {
    return takesAll
        || directories.stream().anyMatch(directory -> TreePath.overlap(path, directory));
  }

  boolean isWanted(String path) {
    return isAskedFor(path) || targetAbove(path).isPresent() || !targetsBelow(path).isEmpty();
  }

  /** Counts an entry of a folder that only links led to; false if that is no longer wanted. */
  boolean stepInto(String folder) {
    boolean wanted = isWanted(folder);
    steps += wanted ? 1 : 0;
    return wanted;
  }

  /** Charges a wanted path that was not asked for; false if it does not fit. */
  boolean charge(String path, long bytes) {
    Optional<String> target = targetAbove(path);
    if (steps / 2 > limits.get(Limit.ENTRIES)) {
      Stream.concat(target.stream(), List.copyOf(targetsBelow(path)).stream())
          .forEach(each -> giveUp(each, Limit.ENTRIES));
      return false;
    }
    if (target.isEmpty()) {
      return true;
    }
    Cost cost = new Cost(1, bytes);
    costs.merge(target.get(), cost, Cost::plus);
    total = total.plus(cost);
    boolean tooMany = total.entries > limits.get(Limit.ENTRIES) / 2;
    if (tooMany || total.bytes > limits.get(Limit.UNPACKED_BYTES) / 2) {
      giveUp(target.get(), tooMany ? Limit.ENTRIES : Limit.UNPACKED_BYTES);
      return false;
    }
    return true;
  }

  /** Targets inside it go too, as the walk may have passed over them. The next one takes them. */
  private void giveUp(String target, Limit limit) {
    targets.remove(target);
    targetsBelow(target).clear();
    givenUp.put(target, limit);
    total = total.minus(costs.getOrDefault(target, Cost.NONE));
    costs.remove(target);
    gaveUp = true;
  }

  /** Adds what the links among the files of a walk lead to. Tells whether to walk again. */
  boolean wantTargetsOf(Map<String, Blob> files) {
    List<String> more =
        files.entrySet().stream()
            .filter(file -> file.getValue() instanceof SymbolicLink && isWanted(file.getKey()))
            .flatMap(file -> missingTarget(file.getKey(), file.getValue()).stream())
            .filter(target -> !givenUp.containsKey(target))
            .toList();
    return targets.addAll(more) || gaveUp;
  }

  /** A link to what the last walk did not take whole must not be copied in part. */
  Blob brokenIfLeftOut(String path, Blob blob) {
    Optional<String> target = missingTarget(path, blob);
    if (target.isEmpty() || !(blob instanceof SymbolicLink link)) {
      return blob;
    }
    Limit limit = givenUp.get(target.get());
    return link.broken(
        path,
        limit == null
            ? "leads out of the sparse checkout through too many links"
            : Links.tooLargeFor(limit, limits),
        false);
  }

  private Optional<String> missingTarget(String path, Blob blob) {
    if (!(blob instanceof SymbolicLink link) || link.target().startsWith("/")) {
      return Optional.empty();
    }
    return TreePath.resolve(TreePath.parent(path), link.target())
        .filter(target -> !TreePath.isWithin(path, target) && targetAbove(target).isEmpty())
        .filter(target -> directories.stream().noneMatch(top -> TreePath.isWithin(target, top)));
  }

  /** The outermost target that is the path or holds it. */
  private Optional<String> targetAbove(String path) {
    return Stream.iterate(path, up -> !up.isEmpty(), TreePath::parent)
        .filter(targets::contains)
        .reduce((_, outer) -> outer);
  }

  private NavigableSet<String> targetsBelow(String path) {
    // "0" follows "/".
    return targets.subSet(path + "/", true, path + "0", false);
  }
}
