package dev.weir.features.preview.diff;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.features.preview.Address;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.RenderedObject;
import dev.weir.features.preview.diff.ObjectChange.Action;
import java.util.List;
import java.util.Optional;

/** Adds to a change what a reviewer asks first: which images change, and whether pods restart. */
record Highlights(Baseline before, Hierarchy after) {
  ObjectChange on(ObjectChange change, OwnerNode unit, RenderedObject item) {
    if (change.action() == Action.PRUNED) {
      return change;
    }
    Address address = unit.addressOf(item);
    boolean exists = before.objects(unit.target()).get(item.id()).isPresent();
    Optional<JsonNode> was =
        exists ? before.shown(address, unit) : Optional.of(MissingNode.getInstance());
    boolean anew = exists && change.action() == Action.CREATED;
    List<String> restart =
        anew && Restarts.hasPods(item.shown())
            ? List.of("re-created")
            : Restarts.causesOf(exists ? change.fields() : List.of(), item.shown());
    return change.with(
        isRendered(address, after)
            ? List.of()
            : ImageChange.among(change.fields(), was, item.shown()),
        restart);
  }

  /** The images in a release's values count only where its workloads cannot show them. */
  static boolean isRendered(Address owner, Hierarchy hierarchy) {
    OwnerNode unit = hierarchy.units().get(owner);
    return unit != null && unit.output().rendered();
  }
}
