package dev.weir.features.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.chart.Capabilities;
import dev.weir.engines.chart.KubeVersion;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.release.ReleasedObjects;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads a cluster for a preview. Each object is read once, so that the cluster seems to hold still.
 */
public final class LiveCluster {
  private final KubeClient kube;
  private final Memo<ObjectId, Optional<ObjectNode>> objects = new Memo<>();
  private final Memo<String, Capabilities> capabilities = new Memo<>();
  private final Memo<String, List<ResourceType>> types = new Memo<>();

  public LiveCluster(KubeClient kube) {
    this.kube = kube;
  }

  public KubeClient kube() {
    return kube;
  }

  public Optional<ObjectNode> get(ObjectId id) {
    return objects.get(
        id,
        () ->
            kube.discovery()
                .findAnyVersion(id.group(), id.kind())
                .filter(type -> !type.namespaced() || !id.namespace().isEmpty())
                .flatMap(type -> kube.get(type.ref(id.namespace(), id.name()))));
  }

  /** The objects of a HelmRelease. One that the user may not read counts as absent. */
  ReleasedObjects releasedBy(Owner owner, String namespace) {
    return id -> {
      try {
        return get(id.namespace().isEmpty() ? id.inNamespace(namespace) : id).filter(owner::holds);
      } catch (KubeException refusal) {
        if (!refusal.isForbidden()) {
          throw refusal;
        }
        return Optional.empty();
      }
    };
  }

  public List<ResourceType> types() {
    return types.get("", () -> kube.discovery().all());
  }

  public Capabilities capabilities() {
    return capabilities.get(
        "",
        () -> {
          JsonNode version = kube.read("version");
          return new Capabilities(
              KubeVersion.ofCluster(
                  version.path("gitVersion").asText(),
                  version.path("major").asText(),
                  version.path("minor").asText()),
              types().stream()
                  .flatMap(
                      type -> Stream.of(type.apiVersion(), type.apiVersion() + "/" + type.kind()))
                  .distinct()
                  .toList());
        });
  }

  /** Helm's {@code lookup}. */
  Optional<JsonNode> lookup(String apiVersion, String kind, String namespace, String name) {
    return kube.discovery()
        .find(apiVersion, kind)
        .flatMap(type -> {
          if (!name.isEmpty()) {
            return kube.get(type.ref(namespace, name));
          }
          ObjectNode list =
              KubeJson.object().put("apiVersion", apiVersion).put("kind", kind + "List");
          list.putArray("items").addAll(kube.list(Query.all(type, namespace)));
          return Optional.of(list);
        });
  }
}
