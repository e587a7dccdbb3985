package dev.weir.services.deploy;

import dev.weir.values.manifest.ObjectId;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The order in which objects are applied, and in reverse pruned. */
public final class ApplyOrder {
  private static final List<String> FIRST =
      List.of(
          "CustomResourceDefinition",
          "Namespace",
          "ClusterRole",
          "ClusterClass",
          "RuntimeClass",
          "PriorityClass",
          "StorageClass",
          "VolumeSnapshotClass",
          "IngressClass",
          "GatewayClass",
          "ClusterRoleBinding",
          "ResourceQuota",
          "ServiceAccount",
          "Role",
          "RoleBinding",
          "ConfigMap",
          "Secret",
          "Service",
          "LimitRange",
          // Before the owners that it selects, whose first change would otherwise pass it.
          "DeployPolicy",
          "Deployment",
          "StatefulSet",
          "CronJob",
          "PodDisruptionBudget");
  private static final List<String> LAST =
      List.of("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration");

  public static final Comparator<ObjectId> BY_KIND =
      Comparator.<ObjectId>comparingInt(id -> rank(id.kind()))
          .thenComparing(ObjectId::group)
          .thenComparing(ObjectId::kind)
          .thenComparing(ObjectId::namespace)
          .thenComparing(ObjectId::name);

  /** Each stage is finished before the next is dry-run. */
  enum Stage {
    DEFINITIONS,
    CLASSES,
    CUSTOM,
    REST;

    boolean isAwaited() {
      return this == DEFINITIONS || this == CLASSES;
    }
  }

  private ApplyOrder() {}

  /** The custom kinds are written as {@code group/Kind}, or {@code Kind} for the core group. */
  static Stage stageOf(ObjectId id, Set<String> customKinds) {
    if (id.isCrd() || id.is("", "Namespace") || id.is("rbac.authorization.k8s.io", "ClusterRole")) {
      return Stage.DEFINITIONS;
    }
    if (id.kind().endsWith("Class")) {
      return Stage.CLASSES;
    }
    return customKinds.contains(id.group().isEmpty() ? id.kind() : id.group() + "/" + id.kind())
        ? Stage.CUSTOM
        : Stage.REST;
  }

  /**
   * Splits sorted objects into waves, each of which may be sent in parallel: what workloads use,
   * then the bindings and Secrets, which may need their role or account to exist, then the
   * workloads, then the webhooks, which could otherwise block their own server.
   */
  public static <T> List<List<T>> waves(List<T> sorted, Function<T, ObjectId> id) {
    return List.copyOf(
        sorted.stream()
            .collect(
                Collectors.groupingBy(
                    item -> wave(id.apply(item).kind()), TreeMap::new, Collectors.toList()))
            .values());
  }

  /** Whether it is of the last wave. */
  public static boolean isWebhook(ObjectId id) {
    return LAST.contains(id.kind());
  }

  private static int wave(String kind) {
    int rank = rank(kind);
    if (kind.endsWith("RoleBinding") || kind.equals("Secret")) {
      return 2;
    }
    return rank <= rank("Namespace")
        ? 0
        : rank < rank("Deployment") ? 1 : rank <= FIRST.size() ? 3 : 4;
  }

  private static int rank(String kind) {
    int first = FIRST.indexOf(kind);
    return first >= 0 ? first : FIRST.size() + 1 + LAST.indexOf(kind);
  }
}
