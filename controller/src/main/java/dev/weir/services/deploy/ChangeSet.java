package dev.weir.services.deploy;

import dev.weir.values.manifest.InventoryEntry;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What applying did to each object, in the order of applying. */
public record ChangeSet(List<Change> changes) {
  public boolean wroteAny() {
    return changes.stream().anyMatch(Change::wasWritten);
  }

  public Stream<InventoryEntry> entries() {
    return changes.stream().map(change -> change.ref().entry());
  }

  /** The notes of the objects with an action, a line each. */
  public String notesOf(Change.Action action) {
    return changes.stream()
        .filter(change -> change.action() == action)
        .map(Change::note)
        .collect(Collectors.joining("\n"));
  }
}
