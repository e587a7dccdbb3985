package dev.weir.features.preview.diff;

import java.util.List;

/**
 * What would happen to the objects of one owner, and what else a reviewer must know of it.
 *
 * @param waits whether none of it happens yet, for a reason among the notes
 */
public record OwnerChanges(
    String owner, List<String> notes, List<ObjectChange> objects, boolean waits) {
  OwnerChanges(String owner, List<String> notes, List<ObjectChange> objects) {
    this(owner, notes, objects, false);
  }

  public long count(ObjectChange.Action action) {
    return objects.stream().filter(change -> change.action() == action).count();
  }
}
