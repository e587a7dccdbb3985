package dev.weir.engines.plan;

import dev.weir.values.manifest.ObjectId;
import java.util.Comparator;
import java.util.Optional;

/** A CRD takes along every object of its kind. */
final class CrdRule implements DataRule {
  @Override
  public Optional<String> riskOf(ObjectId id, Cascade cascade) {
    return Optional.of(id).filter(ObjectId::isCrd).flatMap(cascade.cluster()::get).stream()
        .flatMap(crd ->
            cascade
                .cluster()
                .list(crd.at("/spec/group").asText(), crd.at("/spec/names/kind").asText(), "")
                .stream())
        .filter(object -> cascade.isLostWith(id, object))
        .map(object -> "defines " + ObjectId.of(object) + ", which is not being pruned")
        .min(Comparator.naturalOrder());
  }
}
