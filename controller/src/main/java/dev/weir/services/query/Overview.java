package dev.weir.services.query;

import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;

/**
 * How a cluster stands for one viewer, or what has changed since a version that they have.
 *
 * @param version to ask for the changes after this answer
 * @param whole whether {@code objects} has every object, and not only those that have changed
 * @param causes always all of them, the most urgent first
 * @param notes what could not be seen
 * @param stale whether the API server cannot be watched, so that this is how the cluster last stood
 */
public record Overview(
    String version,
    boolean whole,
    List<ClusterStatus.Row> causes,
    List<Node> objects,
    List<ObjectId> removed,
    List<String> notes,
    boolean stale) {

  /**
   * A source, an owner or another of Flux's objects, with its place among the others.
   *
   * @param owner whether it applies objects
   * @param revision what it has applied or offers; empty if nothing
   * @param parent the owner that applies it
   * @param namespaces those that it applies objects to
   */
  public record Node(
      ObjectId object,
      State state,
      boolean owner,
      String revision,
      List<ObjectId> sources,
      List<ObjectId> dependsOn,
      Optional<ObjectId> parent,
      List<String> namespaces) {}
}
