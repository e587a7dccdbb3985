package dev.weir.engines.builtin;

import java.util.List;

/**
 * One version of a kind that Kubernetes has, or once had.
 *
 * @param added the first minor version of Kubernetes that serves it
 * @param removed the first that no longer does; 0 if none is planned
 */
public record BuiltInKind(String apiVersion, String kind, int added, int removed) {
  /** The minor version of the oldest Kubernetes that Weir runs on. */
  public static final int OLDEST_KUBERNETES = 33;

  /** That of the Kubernetes whose types the table has. */
  public static final int NEWEST_KUBERNETES = 36;

  /** The table leaves out CRDs, and Kubernetes has deleted the Go types of the others. */
  private static final List<BuiltInKind> BESIDE_THE_TABLE =
      List.of(
          new BuiltInKind("apiextensions.k8s.io/v1", "CustomResourceDefinition", 16, 0),
          new BuiltInKind("apiextensions.k8s.io/v1beta1", "CustomResourceDefinition", 7, 22),
          new BuiltInKind("autoscaling/v2beta1", "HorizontalPodAutoscaler", 8, 25),
          new BuiltInKind("autoscaling/v2beta2", "HorizontalPodAutoscaler", 12, 26),
          new BuiltInKind("policy/v1beta1", "PodSecurityPolicy", 10, 25));

  public static List<BuiltInKind> all() {
    List<BuiltInKind> kinds = TypeTable.kinds();
    kinds.addAll(BESIDE_THE_TABLE);
    return kinds;
  }

  public boolean isServedBy(int minor) {
    return added <= minor && (removed == 0 || minor < removed);
  }
}
