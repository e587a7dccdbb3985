package dev.weir.features.preview;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.policy.DeployPolicy;
import dev.weir.engines.gate.Policy;
import dev.weir.engines.installation.ControllerDeployment;
import dev.weir.services.cluster.ClusterReader;
import dev.weir.values.manifest.ObjectId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads DeployPolicies as the controller would. A policy's reach depends on the namespace that Weir
 * runs in, which is that of its Deployment: rendered, given or in the cluster.
 */
public final class DeployPolicies {
  /**
   * A policy, read.
   *
   * @param isAssumed whether it can be read only on the assumption that Weir runs in its namespace
   */
  public record Reading(Policy policy, boolean isAssumed) {}

  private final Hierarchy hierarchy;
  private final List<RenderedObject> given;
  private final Optional<LiveCluster> live;
  private final Map<String, Optional<String>> namespaces = new HashMap<>();

  public DeployPolicies(
      Hierarchy hierarchy, List<RenderedObject> given, Optional<LiveCluster> live) {
    this.hierarchy = hierarchy;
    this.given = given;
    this.live = live;
  }

  public static boolean isPolicy(ObjectId id) {
    return id.is(DeployPolicy.KIND.group(), DeployPolicy.KIND.kind());
  }

  /** Whether a variable that the preview does not know is in it. */
  public static boolean isUnresolved(JsonNode policy) {
    return Configs.holdsPlaceholder(policy.path("spec"))
        || policy.path("spec").toString().contains("${");
  }

  /** Those that were given with {@code --with}. */
  public List<RenderedObject> given() {
    return given.stream().filter(item -> isPolicy(item.id())).toList();
  }

  /** The rendered owners of a cluster, as an {@link Address} names it. */
  public List<ObjectId> ownersIn(String cluster) {
    return hierarchy.objects().keySet().stream()
        .filter(address -> address.cluster().equals(cluster))
        .map(Address::id)
        .filter(id -> Policy.OWNER_KINDS.contains(id.kind()))
        .toList();
  }

  /** Takes the cluster that the policy is in, as an {@link Address} names it. */
  public Reading read(String cluster, JsonNode object) {
    Optional<String> known = namespaces.computeIfAbsent(cluster, this::findWeir);
    Policy policy = Policy.of(object, known.orElse(Entry.FLUX_SYSTEM));
    if (known.isEmpty() && policy.problem().isPresent()) {
      Policy wide = Policy.of(object, policy.key().namespace());
      return new Reading(wide.problem().isEmpty() ? wide : policy, wide.problem().isEmpty());
    }
    return new Reading(policy, false);
  }

  private Optional<String> findWeir(String cluster) {
    Stream<RenderedObject> rendered =
        hierarchy.units().values().stream()
            .filter(unit -> unit.target().equals(cluster))
            .flatMap(unit -> unit.output().items().stream());
    return namespaceAmong(
            Stream.concat(rendered, given.stream().filter(_ -> cluster.isEmpty()))
                .map(RenderedObject::body)
                .toList())
        .or(() ->
            live.filter(_ -> cluster.isEmpty())
                .map(found ->
                    new ClusterReader(found.kube())
                        .listWhole(
                            "apps/v1",
                            "Deployment",
                            "",
                            "app.kubernetes.io/name=" + ControllerDeployment.WEIR))
                .flatMap(DeployPolicies::namespaceAmong));
  }

  private static Optional<String> namespaceAmong(List<? extends JsonNode> objects) {
    return ControllerDeployment.ofWeir(objects).stream()
        .map(weir -> weir.id().namespace())
        .findFirst();
  }
}
