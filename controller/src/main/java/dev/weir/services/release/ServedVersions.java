package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.clients.kube.Discovery;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.plan.ObjectReader;
import dev.weir.services.cluster.ClusterReader;
import dev.weir.services.cluster.Target;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/**
 * Fits the objects of a stored revision to the API versions that the cluster serves now.
 *
 * <p>Without a conversion webhook, a CRD's versions differ in nothing but their name, so such an
 * object gets a version that is served. Only the server could convert any other, and it no longer
 * knows the old version, so that object is left as it is.
 */
final class ServedVersions {
  private final Discovery discovery;
  private final ClusterReader cluster;
  private final String namespace;
  private final Map<String, Optional<String>> versions = new HashMap<>();
  private final List<ObjectRef> untouched = new ArrayList<>();
  private final TreeSet<String> notes = new TreeSet<>();

  ServedVersions(Target target, Release release) {
    this.discovery = target.kube().discovery();
    this.cluster = target.newReader();
    this.namespace = release.namespace();
  }

  /** The objects that can be written. It changes their bodies. */
  List<Manifest> writable(List<Manifest> stored) {
    return stored.stream().filter(this::fit).toList();
  }

  /** The same for a write that gets one try, so the cache of versions is not trusted. */
  List<Manifest> writableNow(List<Manifest> stored) {
    stored.stream()
        .filter(object -> !object.id().isBuiltIn())
        .forEach(object -> discovery.forget(object.apiVersion()));
    return writable(stored).stream().filter(object -> !dropsStoredVersion(object)).toList();
  }

  /** The objects that were left out although their kind is served. */
  List<ObjectRef> untouched() {
    return untouched;
  }

  /** A line for each object that was left out; empty if none was. */
  String notes() {
    return String.join("\n", notes);
  }

  /** Whether an object was left out because no version of its kind is served. */
  boolean lacksKind() {
    return notes.size() > untouched.size();
  }

  private boolean fit(Manifest object) {
    ObjectId id = object.id();
    Optional<String> served =
        versions.computeIfAbsent(object.apiVersion() + "/" + id.kind(), _ -> versionFor(object));
    served.ifPresentOrElse(
        version -> object.body().put("apiVersion", version),
        () -> leave(object, "the cluster no longer serves it as " + object.apiVersion()));
    return served.isPresent();
  }

  private Optional<String> versionFor(Manifest object) {
    ObjectId id = object.id();
    if (discovery.find(object.apiVersion(), id.kind()).isPresent()) {
      return Optional.of(object.apiVersion());
    }
    return discovery
        .findAnyVersion(id.group(), id.kind())
        .filter(type ->
            crd(type.plural() + "." + type.group())
                .at("/spec/conversion/strategy")
                .asText()
                .equals("None"))
        .map(ResourceType::apiVersion);
  }

  /** The server refuses a CRD that lacks a version in which it has stored objects. */
  private boolean dropsStoredVersion(Manifest object) {
    if (!object.id().isCrd()) {
      return false;
    }
    List<JsonNode> listed =
        object
            .body()
            .at("/spec/versions")
            .valueStream()
            .map(version -> version.path("name"))
            .toList();
    Optional<JsonNode> dropped =
        crd(object.id().name())
            .at("/status/storedVersions")
            .valueStream()
            .filter(version -> !listed.contains(version))
            .findFirst();
    dropped.ifPresent(
        version -> leave(object, "it has since stored objects as " + version.asText()));
    return dropped.isPresent();
  }

  private JsonNode crd(String name) {
    try {
      return cluster
          .get(ResourceType.CRD.ref("", name).id())
          .map(JsonNode.class::cast)
          .orElse(MissingNode.getInstance());
    } catch (ObjectReader.UnreadableException _) {
      return MissingNode.getInstance();
    }
  }

  private void leave(Manifest object, String why) {
    ObjectId id =
        object.id().namespace().isEmpty() ? object.id().inNamespace(namespace) : object.id();
    Optional<ObjectRef> ref = cluster.refOf(id);
    if (notes.add(ref.map(ObjectRef::id).orElse(object.id()) + ": " + why)) {
      ref.ifPresent(untouched::add);
    }
  }
}
