package dev.weir.engines.plan;

import dev.weir.values.manifest.ObjectId;
import java.util.Optional;

/** A claim or a volume holds data, and a StatefulSet can be set to delete its claims. */
final class VolumeRule implements DataRule {
  @Override
  public Optional<String> riskOf(ObjectId id, Cascade cascade) {
    if (DataKinds.isVolume(id)) {
      return Optional.of("holds data");
    }
    return Optional.of(id)
        .filter(DataKinds::isStatefulSet)
        .flatMap(cascade.cluster()::get)
        .map(live -> live.path("spec"))
        .filter(spec ->
            !spec.path("volumeClaimTemplates").isEmpty()
                && spec.at("/persistentVolumeClaimRetentionPolicy/whenDeleted")
                    .asText()
                    .equals("Delete"))
        .map(_ -> "deletes its volume claims");
  }
}
