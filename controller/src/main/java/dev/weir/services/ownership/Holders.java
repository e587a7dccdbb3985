package dev.weir.services.ownership;

import dev.weir.api.helm.HelmRelease;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.Inventory;
import dev.weir.api.meta.Resource;
import dev.weir.api.stack.Instance;
import dev.weir.api.stack.Stack;
import dev.weir.engines.plan.DesiredState;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnershipIndex;
import dev.weir.services.cluster.Target;
import dev.weir.services.desired.Rendered;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the owners that an object's labels name still want it, for one who would write it.
 */
final class Holders {
  private final Owners owners;
  private final Target target;
  private final Outlooks outlooks;
  private final Set<Owner> asked = new HashSet<>();

  Holders(Owners owners, Target target) {
    this.owners = owners;
    this.target = target;
    this.outlooks = owners.newOutlooks(owners.newSourceGraph(Map.of()), Map.of());
  }

  OwnershipIndex indexOf(List<Owner> holders, ObjectId id, String cluster) {
    return new OwnershipIndex(
        holders.stream()
            .filter(asked::add)
            .flatMap(holder -> entryOf(holder, id, cluster).stream())
            .toList());
  }

  private Optional<OwnershipIndex.Entry> entryOf(Owner holder, ObjectId id, String cluster) {
    Owners.observe(target.run(), holder);
    if (Subject.kindOf(holder.id()).isEmpty()) {
      return outlooks.instancesOf(holder.kind()).stream()
          .filter(instance -> cluster.isEmpty() && Key.of(instance.metadata()).equals(holder.key()))
          .findFirst()
          .map(instance ->
              entryOf(
                  holder,
                  id,
                  instance,
                  instance.status().inventory(),
                  () -> outlookOf(holder, instance)));
    }
    // If the holder does not have the object we take it, so the cache, which may lag, cannot say
    // no.
    Optional<Subject> cached = owners.find(holder);
    return cached
        .filter(subject -> owners.idsOf(subject.inventory()).contains(id))
        .or(() -> owners.read(holder))
        .filter(subject -> holder.isRelease() || subject.cluster().equals(cluster))
        .map(subject ->
            entryOf(
                holder,
                id,
                subject.object(),
                subject.inventory(),
                () ->
                    switch (subject.object()) {
                      // It is so new that the cache lacks it. A run follows once it is there.
                      case Kustomization _ when cached.isEmpty() ->
                          new Outlook.Known(
                              new Rendered(DesiredState.Known.of(List.of(id)), List.of()));
                      case Kustomization kustomization -> outlooks.of(subject, kustomization, true);
                      case HelmRelease release -> outlooks.of(subject, release, true);
                      default -> new Outlook.AsInventory();
                    }));
  }

  private Outlook outlookOf(Owner owner, Instance instance) {
    return owners.stackOf(instance.status().stack()).stream()
        .flatMap(stack -> outlooks.of(stack, (Stack) stack.object(), List.of()).stream())
        .filter(child -> child.owner().equals(owner))
        .map(Outlooks.Child::outlook)
        .findFirst()
        .orElse(new Outlook.AsInventory());
  }

  /**
   * An owner that is going, or whose parent has dropped it and holds its prune, yields to others.
   */
  private OwnershipIndex.Entry entryOf(
      Owner owner,
      ObjectId id,
      Resource object,
      @Nullable Inventory inventory,
      Supplier<Outlook> outlook) {
    List<Owner> parents = Owner.namedBy(object.metadata());
    DesiredState state =
        object.metadata().deletionTimestamp() != null
                || indexOf(parents, owner.id(), "").isGivenUp(parents, owner.id())
            ? DesiredState.NOTHING
            : outlook.get() instanceof Outlook.Known known
                ? known.objects().state()
                : new DesiredState.Applied();
    Set<ObjectId> listed = owners.idsOf(inventory);
    OwnershipIndex.Entry entry = new OwnershipIndex.Entry(owner, state, listed);
    if (!Subject.handsOverItself(object)) {
      return entry;
    }
    boolean isDropped = new OwnershipIndex(List.of(entry)).isGivenUp(List.of(owner), id);
    return new OwnershipIndex.Entry(
        owner, isDropped ? DesiredState.Known.keptByGates(id) : new DesiredState.Applied(), listed);
  }
}
