package dev.weir.engines.plan;

import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;

/** Finds what would be lost with an object that Git cannot bring back. */
interface DataRule {
  List<DataRule> ALL =
      List.of(new VolumeRule(), new NamespaceRule(), new CrdRule(), new DependencyRule());

  /** Completes "it ...", as in "holds data". It reads the cluster only for the kinds it knows. */
  Optional<String> riskOf(ObjectId id, Cascade cascade);
}
