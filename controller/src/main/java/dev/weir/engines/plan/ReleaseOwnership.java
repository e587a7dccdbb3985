package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.release.Marks;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Tells the objects of a Helm release. Helm's annotations decide, since a release may outlive the
 * HelmRelease that made it.
 *
 * @param manifests gives the release's manifest of an object, or a missing node
 */
public record ReleaseOwnership(Owner owner, Marks marks, Function<ObjectId, JsonNode> manifests) {
  /** Who else holds a live object. A label from the release's own manifest does not count. */
  public Optional<String> otherHolderOf(JsonNode live) {
    List<Owner> written = Owner.namedBy(manifests.apply(ObjectId.of(live)));
    return owner.othersNamedBy(live).stream()
        .filter(holder -> !written.contains(holder))
        .map(Owner::toString)
        .findFirst()
        .or(() -> Marks.on(live).filter(other -> !other.equals(marks)).map(Marks::toString));
  }

  /** An object that was never annotated is not the release's: the action failed before it. */
  public boolean holds(JsonNode live) {
    return marks.areOn(live) && otherHolderOf(live).isEmpty();
  }
}
