package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.release.Marks;
import dev.weir.services.cluster.Owner;
import java.util.Optional;
import java.util.stream.Stream;

/** A release and its HelmRelease, as the holder of objects. */
record ReleaseOwnership(Marks marks, Owner owner) {
  /**
   * Who else holds a live object, by its labels and annotations. A label that the release's own
   * manifest put there does not count.
   */
  Optional<String> rivalFor(JsonNode live, JsonNode manifest) {
    return Stream.of(Owner.Type.KUSTOMIZATION, Owner.Type.HELM_RELEASE)
        .filter(type -> !type.holderOf(live).equals(type.holderOf(manifest)))
        .flatMap(type -> type.holderOf(live).stream())
        .filter(holder -> !holder.equals(owner))
        .map(Owner::toString)
        .findFirst()
        .or(() -> Marks.on(live).filter(other -> !other.equals(marks)).map(Marks::toString));
  }

  /** An object that was never marked is someone else's too: the action failed before it. */
  boolean mayDelete(JsonNode live, JsonNode manifest) {
    return marks.areOn(live) && rivalFor(live, manifest).isEmpty();
  }
}
