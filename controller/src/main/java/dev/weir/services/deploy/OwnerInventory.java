package dev.weir.services.deploy;

import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.Inventory;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.manifest.InventoryEntry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An owner's {@code status.inventory} during a run. An object is put on record before it is
 * written, so that neither a failure nor a crash can leave one that nothing will ever prune. It
 * leaves only when a plan has settled it.
 */
public record OwnerInventory(ReconcileContext run) {
  public List<InventoryEntry> entries() {
    return InventoryEntry.listOf(ApiJson.decode(run.status().get("inventory"), Inventory.class));
  }

  /** Of entries that name one object, the first counts. */
  public void set(Stream<InventoryEntry> entries) {
    Map<String, InventoryEntry> distinct = new LinkedHashMap<>();
    entries.forEach(entry -> distinct.putIfAbsent(entry.text(), entry));
    run.status().set("inventory", InventoryEntry.inventoryOf(distinct.values()));
  }

  /** Adds objects that are about to be written, and stores the status. */
  void record(List<InventoryEntry> upcoming) {
    set(Stream.concat(entries().stream(), upcoming.stream()));
    run.publish();
  }
}
