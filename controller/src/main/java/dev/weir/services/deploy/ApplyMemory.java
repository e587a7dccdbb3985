package dev.weir.services.deploy;

import dev.weir.services.desired.DesiredObject;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.memory.HeapSize;
import java.util.Collection;
import java.util.List;

/** Holds the memory that one run takes to apply its objects, stage by stage. */
final class ApplyMemory {
  /**
   * The manifest, the live object and the answer to the write; the last two with managed fields.
   */
  private static final int TREES_PER_OBJECT = 4;

  private final ReconcileContext run;
  private long kept;

  ApplyMemory(ReconcileContext run) {
    this.run = run;
  }

  /** Waits for room to plan and write the objects of a stage, which are all in memory at once. */
  void plan(List<DesiredObject> objects) {
    hold(kept + TREES_PER_OBJECT * objects.stream().mapToLong(DesiredObject::treeSize).sum());
  }

  /** After a stage only the live objects stay, for the health check. */
  void keepOnly(Collection<Change> changes) {
    kept +=
        changes.stream().flatMap(change -> change.live().stream()).mapToLong(HeapSize::of).sum();
    hold(kept);
  }

  private void hold(long bytes) {
    run.memoryBudget()
        .hold("applying the objects of " + run.kind().kind() + "/" + run.key(), bytes);
  }
}
