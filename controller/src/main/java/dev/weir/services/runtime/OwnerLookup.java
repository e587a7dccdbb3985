package dev.weir.services.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.dependency.KnownKind;
import dev.weir.engines.gate.WaitReason;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;

/**
 * Reads, for a dependant, the objects that this process caches anyway: owners and sources.
 *
 * @param observes whether any change of what is read asks for a run. Only one who waits observes,
 *     or each run of a dependency would set off all its dependants.
 */
record OwnerLookup(ReconcileContext run, boolean observes) {
  ObjectId self() {
    return new ObjectId(
        run.kind().group(), run.kind().kind(), run.key().namespace(), run.key().name());
  }

  Optional<Store<?>> storeOf(ObjectId id) {
    return run.shared().storeOf(id.group(), id.kind());
  }

  Optional<JsonNode> find(ObjectId id) {
    return storeOf(id)
        .flatMap(store -> {
          if (observes) {
            run.beforeNextRun(store.observeAll(keyOf(id), run.waker()::wake));
          }
          return store.json(keyOf(id));
        });
  }

  /**
   * As {@link #find}, and a run follows when the owner begins or ends to hold a change. To hear of
   * a beginning we would have to keep watching another shard, so that is left to the next run.
   */
  Optional<JsonNode> findDependency(ObjectId id) {
    storeOf(id)
        .filter(store -> !observes && store.stored(keyOf(id)).isPresent())
        .ifPresent(store -> run.beforeNextRun(store.observeHold(keyOf(id), run.waker()::wake)));
    return find(id);
  }

  /** Owners in a cycle would each hold for the next one for ever, so there that does not count. */
  boolean isHeld(JsonNode owner) {
    return DependencyState.holdOf(owner)
        .filter(reason ->
            !WaitReason.DEPENDENCY_HELD.is(reason)
                || !new DependencyCycles(run).leadsBack(ObjectId.of(owner)))
        .isPresent();
  }

  /** The kinds that Stacks define in this process. */
  List<KnownKind> instanceKinds() {
    return run.shared().cachedKinds().stream()
        .filter(kind -> kind.userDefined())
        .map(kind -> new KnownKind(kind.group(), kind.version(), kind.kind(), kind.namespaced()))
        .toList();
  }

  static Key keyOf(ObjectId id) {
    return new Key(id.namespace(), id.name());
  }
}
