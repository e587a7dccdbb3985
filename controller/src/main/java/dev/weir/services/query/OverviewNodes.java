package dev.weir.services.query;

import dev.weir.engines.dependency.DependsOn;
import dev.weir.engines.dependency.KnownKind;
import dev.weir.engines.plan.Owner;
import dev.weir.services.query.Overview.Node;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Makes the nodes of an overview, and keeps each while its object and its state stay the same. All
 * that a node tells of other objects is in its own object, so it shows a viewer nothing new.
 */
final class OverviewNodes {
  private IdentityHashMap<FluxObject, Node> last = new IdentityHashMap<>();
  private List<KnownKind> lastKinds = List.of();

  List<Node> of(List<ClusterStatus.Item> items, Snapshot snapshot, List<KnownKind> kinds) {
    IdentityHashMap<FluxObject, Node> before =
        kinds.equals(lastKinds) ? last : new IdentityHashMap<>();
    IdentityHashMap<FluxObject, Node> made = new IdentityHashMap<>(items.size());
    List<Node> nodes = new ArrayList<>(items.size());
    for (ClusterStatus.Item item : items) {
      FluxObject object = snapshot.find(item.object()).orElseThrow();
      Node node = before.get(object);
      if (node == null || node.state() != item.state()) {
        node = nodeOf(item, object, kinds);
      }
      made.put(object, node);
      nodes.add(node);
    }
    last = made;
    lastKinds = kinds;
    return nodes;
  }

  private static Node nodeOf(ClusterStatus.Item item, FluxObject object, List<KnownKind> kinds) {
    return new Node(
        item.object(),
        item.state(),
        Owner.of(item.object()).isPresent() || object.isInstance(),
        item.revision(),
        object.sources(),
        DependsOn.besideOwner(object.json(), () -> kinds),
        Owner.namedBy(object.json()).stream().map(Owner::id).findFirst(),
        object.inventory().stream()
            .map(entry -> entry.id().namespace())
            .filter(name -> !name.isEmpty())
            .distinct()
            .toList());
  }
}
