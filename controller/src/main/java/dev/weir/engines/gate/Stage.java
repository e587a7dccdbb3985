package dev.weir.engines.gate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One cluster, as a {@link Promotion} reads it. A method that cannot find out throws. */
public interface Stage {
  /** Whether it is the cluster of the owner that waits. */
  boolean isLocal();

  /** Whether it answers from a cache, which may lag and has no workloads. */
  boolean isCached();

  /** Whether an object of an inventory may be the instance of a Stack, and so is worth reading. */
  boolean mayBeInstance(ObjectId id);

  /** An owner, a source or a workload. */
  Optional<JsonNode> get(ObjectId id);

  /** Whether a HelmRelease has deployed what its {@code valuesFrom} holds now. */
  boolean hasDeployedValues(JsonNode release);

  List<JsonNode> podsOf(JsonNode workload);

  /** The repositories whose revisions a source offers, in a spelling that compares equal. */
  Set<String> repositoriesOf(JsonNode source);

  /** The cluster that an owner's {@code kubeConfig} names; empty if the policy may not use that. */
  Optional<Stage> targetOf(JsonNode owner);
}
