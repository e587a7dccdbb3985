package dev.weir.services.ownership;

import dev.weir.api.meta.Inventory;
import dev.weir.api.meta.Resource;
import dev.weir.api.policy.DeployPolicy;
import dev.weir.api.stack.Instance;
import dev.weir.api.stack.Stack;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.services.cluster.Target;
import dev.weir.services.desired.Renderers;
import dev.weir.services.runtime.Controllers;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds, in the caches alone, the owners behind gates whose inventories list some objects. */
record GatedOwners(Owners owners, Controllers controllers) {
  private record Gated(Owner owner, String cluster, @Nullable Inventory inventory) {}

  Map<ObjectId, Owner> listing(Target target, Set<ObjectId> ids) {
    Map<ObjectId, Owner> found = new HashMap<>();
    if (ids.isEmpty() || controllers.store(DeployPolicy.KIND).keys().isEmpty()) {
      return found;
    }
    Stream.concat(subjects(), instances())
        .filter(
            gated -> gated.cluster.equals(target.cluster()) && !gated.owner.equals(target.owner()))
        .forEach(gated ->
            owners.idsOf(gated.inventory).stream()
                .filter(ids::contains)
                .forEach(id -> found.put(id, gated.owner)));
    return found;
  }

  private Stream<Gated> subjects() {
    return Subject.KINDS.stream()
        .<Resource>flatMap(kind -> controllers.store(kind).allShared().stream())
        .filter(Subject::isGated)
        .flatMap(object -> Renderers.attempt(() -> Subject.of(object)).stream())
        .map(subject -> new Gated(subject.owner(), subject.cluster(), subject.inventory()));
  }

  private Stream<Gated> instances() {
    return controllers.store(Stack.KIND).allShared().stream()
        .flatMap(stack -> Stream.ofNullable(stack.status().instanceKind()))
        .map(kindAndGroup -> kindAndGroup.split("\\.", 2))
        .filter(parts -> parts.length == 2)
        .flatMap(parts -> instancesOf(OwnerKind.ofStack(parts[1], parts[0])));
  }

  private Stream<Gated> instancesOf(OwnerKind kind) {
    return controllers.storeOf(kind.apiGroup(), kind.kind()).stream()
        .flatMap(store -> store.allShared().stream())
        .filter(object -> object instanceof Instance && Subject.isGated(object))
        .map(Instance.class::cast)
        .map(instance ->
            new Gated(
                new Owner(kind, Key.of(instance.metadata())), "", instance.status().inventory()));
  }
}
