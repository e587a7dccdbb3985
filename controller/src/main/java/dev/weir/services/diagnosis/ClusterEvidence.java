package dev.weir.services.diagnosis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.diagnosis.Evidence;
import dev.weir.values.manifest.LabelSelector;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The reads of one lookup. A forbidden one finds nothing; any other failure is thrown. */
final class ClusterEvidence implements Evidence {
  private static final int MOST_LISTED = 1000;
  private static final int MOST_EVENTS = 100;

  private final KubeClient kube;
  private final Map<Kind, String> forbidden = new EnumMap<>(Kind.class);

  ClusterEvidence(KubeClient kube) {
    this.kube = kube;
  }

  Optional<String> missingRight() {
    return forbidden.values().stream().findFirst();
  }

  @Override
  public Optional<JsonNode> get(Kind kind, String namespace, String name) {
    return ifAllowed("get", kind, () -> kube.get(typeOf(kind).ref(namespace, name)).stream())
        .findFirst();
  }

  @Override
  public Stream<JsonNode> list(Kind kind, String namespace, LabelSelector selector) {
    Query query = Query.all(typeOf(kind), namespace).labelled(selector.toString());
    return ifAllowed("list", kind, () -> kube.stream(query, "")).limit(MOST_LISTED);
  }

  @Override
  public Stream<JsonNode> listMetadata(Kind kind, String namespace, LabelSelector selector) {
    Query query = Query.all(typeOf(kind), namespace).labelled(selector.toString()).onlyMetadata();
    return ifAllowed("list", kind, () -> kube.stream(query, "")).limit(MOST_LISTED);
  }

  @Override
  public List<JsonNode> eventsOf(JsonNode object) {
    Query query = Query.all(ResourceType.EVENT, object.at("/metadata/namespace").asText());
    String about = "involvedObject.uid=" + KubeJson.uidOf(object);
    return ifAllowed("list", Kind.EVENT, () -> kube.stream(query, about))
        .limit(MOST_EVENTS)
        .toList();
  }

  private Stream<JsonNode> ifAllowed(
      String verb, Kind kind, Supplier<Stream<? extends JsonNode>> read) {
    try {
      return read.get().map(JsonNode.class::cast);
    } catch (KubeException e) {
      if (!e.isForbidden()) {
        throw e;
      }
      forbidden.putIfAbsent(kind, verb + " " + kind.plural);
      return Stream.empty();
    }
  }

  private static ResourceType typeOf(Kind kind) {
    return new ResourceType(kind.group, "v1", kind.kind, kind.plural, true);
  }
}
