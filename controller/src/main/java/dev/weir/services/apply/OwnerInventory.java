package dev.weir.services.apply;

import dev.weir.api.meta.Inventory;
import dev.weir.services.runtime.ReconcileContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An owner's {@code status.inventory} during a run. An object is put on record before it is
 * written, so that neither a failure nor a crash can leave one that nothing will ever prune.
 */
public final class OwnerInventory {
  private final ReconcileContext run;
  private final List<InventoryEntry> before;
  private final Map<String, InventoryEntry> entries = new LinkedHashMap<>();

  public OwnerInventory(ReconcileContext run, @Nullable Inventory stored) {
    this.run = run;
    this.before = InventoryEntry.listOf(stored);
    before.forEach(entry -> entries.put(entry.text(), entry));
  }

  /** The inventory as the run found it. */
  public List<InventoryEntry> before() {
    return before;
  }

  /** Adds objects that are about to be written, and stores the status. */
  void record(List<InventoryEntry> upcoming) {
    upcoming.forEach(entry -> entries.putIfAbsent(entry.text(), entry));
    run.status().set("inventory", InventoryEntry.inventoryOf(entries.values()));
    run.publish();
  }

  /** Sets the inventory to what was applied, followed by what is still to be pruned. */
  public void close(ChangeSet applied, List<InventoryEntry> unpruned) {
    entries.clear();
    Stream.concat(
            applied.changes().stream().map(change -> InventoryEntry.of(change.ref())),
            unpruned.stream())
        .forEach(entry -> entries.putIfAbsent(entry.text(), entry));
    run.status().set("inventory", InventoryEntry.inventoryOf(entries.values()));
  }
}
