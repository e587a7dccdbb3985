package dev.weir.clients.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.values.fault.Hints;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import okhttp3.Request;

/**
 * Which kinds a cluster serves. Hits are cached; a miss asks again, since CRDs come at any time.
 */
public final class Discovery {
  private static final String AGGREGATED =
      "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";

  /** The aliases are the short names that kubectl takes, such as {@code deploy}. */
  private record Listing(
      String etag, List<ResourceType> types, Map<ResourceType, List<String>> aliases) {}

  private final Transport transport;
  private final Map<String, Listing> listings = new ConcurrentHashMap<>();
  private final Map<String, Map<String, ResourceType>> byApiVersion = new ConcurrentHashMap<>();
  private final Map<String, CompletableFuture<Boolean>> asking = new ConcurrentHashMap<>();

  Discovery(Transport transport) {
    this.transport = transport;
  }

  public Optional<ResourceType> find(String apiVersion, String kind) {
    return cached(apiVersion, kind).or(() -> ask(apiVersion, kind));
  }

  /**
   * Runs that start together miss together, and the first answer serves them all. If it does not,
   * they ask side by side: in turns, a server that is down would cost the sum of their timeouts.
   */
  private Optional<ResourceType> ask(String apiVersion, String kind) {
    CompletableFuture<Boolean> own = new CompletableFuture<>();
    try {
      Optional.ofNullable(asking.putIfAbsent(apiVersion, own)).ifPresent(CompletableFuture::join);
      return cached(apiVersion, kind).or(() -> Optional.ofNullable(refresh(apiVersion).get(kind)));
    } finally {
      asking.remove(apiVersion, own);
      own.complete(true);
    }
  }

  private Optional<ResourceType> cached(String apiVersion, String kind) {
    return Optional.ofNullable(byApiVersion.getOrDefault(apiVersion, Map.of()).get(kind));
  }

  /** The kind, or an error that says it is not served. */
  public ResourceType require(String apiVersion, String kind) {
    return find(apiVersion, kind)
        .orElseThrow(() ->
            new KubeException(
                404,
                KubeJson.object()
                    .put(
                        "message",
                        "no matches for kind \"%s\" in version \"%s\"%s: is its CRD installed?"
                            .formatted(
                                kind,
                                apiVersion,
                                Hints.didYouMean(
                                    kind,
                                    byApiVersion.getOrDefault(apiVersion, Map.of()).keySet())))));
  }

  /** The kind at any version that is served now, the preferred one first. Never from the cache. */
  public Optional<ResourceType> findAnyVersion(String group, String kind) {
    List<String> versions =
        group.isEmpty()
            ? List.of("v1")
            : read(List.of("apis", group)).path("versions").findValuesAsText("groupVersion");
    return versions.stream()
        .map(version -> refresh(version).get(kind))
        .filter(Objects::nonNull)
        .findFirst();
  }

  /** Every kind at every version, in two requests whose answers are empty if nothing changed. */
  public List<ResourceType> all() {
    return Stream.of("api", "apis").flatMap(root -> listing(root).types().stream()).toList();
  }

  /** The short names of a kind that {@link #all} has given. */
  public List<String> shortNamesOf(ResourceType type) {
    return listings.values().stream()
        .flatMap(listing -> listing.aliases().getOrDefault(type, List.of()).stream())
        .toList();
  }

  private Listing listing(String root) {
    Listing known = listings.get(root);
    Request.Builder request = transport.request(List.of(root)).header("Accept", AGGREGATED);
    Transport.Tagged answer =
        transport.sendTagged(
            (known == null ? request : request.header("If-None-Match", known.etag())).build());
    if (known != null && answer.body().isEmpty()) {
      return known;
    }
    List<ResourceType> types = new ArrayList<>();
    Map<ResourceType, List<String>> aliases = new HashMap<>();
    for (JsonNode group : answer.body().path("items")) {
      for (JsonNode version : group.path("versions")) {
        for (JsonNode resource : version.path("resources")) {
          types.add(
              new ResourceType(
                  group.path("metadata").path("name").asText(""),
                  version.path("version").asText(),
                  resource.path("responseKind").path("kind").asText(),
                  resource.path("resource").asText(),
                  resource.path("scope").asText().equals("Namespaced")));
          if (resource.has("shortNames")) {
            aliases.put(
                types.getLast(),
                resource.get("shortNames").valueStream().map(JsonNode::asText).toList());
          }
        }
      }
    }
    Listing listing = new Listing(answer.etag(), types, aliases);
    listings.put(root, listing);
    return listing;
  }

  /** Drops what is cached for an API version, whose CRD may have been replaced. */
  public void forget(String apiVersion) {
    byApiVersion.remove(apiVersion);
  }

  private Map<String, ResourceType> refresh(String apiVersion) {
    String group = ObjectId.groupOf(apiVersion);
    String version = ObjectId.versionOf(apiVersion);
    Map<String, ResourceType> types = new HashMap<>();
    for (JsonNode resource :
        read(group.isEmpty() ? List.of("api", version) : List.of("apis", group, version))
            .path("resources")) {
      String plural = resource.path("name").asText();
      String kind = resource.path("kind").asText();
      if (!plural.contains("/")) {
        types.put(
            kind,
            new ResourceType(
                group, version, kind, plural, resource.path("namespaced").asBoolean()));
      }
    }
    if (types.isEmpty()) {
      forget(apiVersion);
    } else {
      byApiVersion.put(apiVersion, types);
    }
    return types;
  }

  private JsonNode read(List<String> path) {
    try {
      return transport.send(transport.request(path).build());
    } catch (KubeException e) {
      if (e.isNotFound()) {
        return MissingNode.getInstance();
      }
      throw e;
    }
  }
}
