package dev.weir.services.query;

import dev.weir.services.query.Overview.Node;
import dev.weir.values.manifest.ObjectId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.regex.Pattern;

/**
 * One viewer's latest overview, and the version in which each of its nodes last changed. So it can
 * give the changes after any version with no copy of that version.
 */
final class OverviewVersions {
  /** Whoever has missed more removals than these gets the whole overview. */
  static final int MOST_REMOVED = 2000;

  private static final Pattern NUMBER = Pattern.compile("[1-9][0-9]{0,17}");

  private record Stamped(Node node, long changed) {}

  private final String prefix;
  private final SequencedMap<ObjectId, Long> removed = new LinkedHashMap<>();
  private SequencedMap<ObjectId, Stamped> nodes = new LinkedHashMap<>();
  private List<ClusterStatus.Row> causes = List.of();
  private List<String> notes = List.of();
  private boolean stale;
  private long latest;
  private long oldest = 1;

  /** {@code series} tells these versions from those of another viewer, or of an earlier process. */
  OverviewVersions(String series) {
    this.prefix = series + "-";
  }

  /** Takes the present state. If that differs from the last, it makes a version and says so. */
  boolean update(
      List<ClusterStatus.Row> newCauses,
      List<Node> newNodes,
      List<String> newNotes,
      boolean newStale) {
    long next = latest + 1;
    boolean differs =
        latest == 0 || !causes.equals(newCauses) || !notes.equals(newNotes) || stale != newStale;
    SequencedMap<ObjectId, Stamped> before = nodes;
    nodes = LinkedHashMap.newLinkedHashMap(newNodes.size());
    for (Node node : newNodes) {
      Stamped known = before.remove(node.object());
      if (known == null || !known.node().equals(node)) {
        known = new Stamped(node, next);
        removed.remove(node.object());
        differs = true;
      }
      nodes.put(node.object(), known);
    }
    before.keySet().forEach(id -> removed.put(id, next));
    while (removed.size() > MOST_REMOVED) {
      oldest = removed.pollFirstEntry().getValue();
    }
    if (!differs && before.isEmpty()) {
      return false;
    }
    causes = newCauses;
    notes = newNotes;
    stale = newStale;
    latest = next;
    return true;
  }

  /** The changes after a version, or everything if that version is not known. */
  Overview after(String version) {
    String number = version.startsWith(prefix) ? version.substring(prefix.length()) : "";
    long had = NUMBER.matcher(number).matches() ? Long.parseLong(number) : 0;
    if (had == latest) {
      return new Overview(version, false, causes, List.of(), List.of(), notes, stale);
    }
    boolean whole = had < oldest || had > latest;
    return new Overview(
        prefix + latest,
        whole,
        causes,
        nodes.values().stream()
            .filter(each -> whole || each.changed() > had)
            .map(Stamped::node)
            .toList(),
        removed.entrySet().stream()
            .filter(each -> !whole && each.getValue() > had)
            .map(each -> each.getKey())
            .toList(),
        notes,
        stale);
  }
}
