package dev.weir.features.preview.diff;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.Inventory;
import dev.weir.clients.kube.KubeException;
import dev.weir.engines.build.Sealed;
import dev.weir.engines.release.Marks;
import dev.weir.features.preview.Address;
import dev.weir.features.preview.Finding;
import dev.weir.features.preview.RenderedObject;
import dev.weir.features.preview.LiveCluster;
import dev.weir.features.preview.Masked;
import dev.weir.features.preview.Masking;
import dev.weir.features.preview.OwnerNode;
import dev.weir.services.apply.DataKinds;
import dev.weir.services.apply.InventoryEntry;
import dev.weir.services.apply.Refusals;
import dev.weir.services.cluster.Owner;
import dev.weir.services.prune.Holdings;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A cluster as it is. The API server says, by a dry run, what each object would become. */
public final class LiveBaseline implements Baseline {
  private final LiveCluster cluster;
  private final Holdings holdings;

  public LiveBaseline(LiveCluster cluster) {
    this.cluster = cluster;
    this.holdings = Holdings.of(cluster.kube());
  }

  @Override
  public Versions versionsOf(OwnerNode owner, RenderedObject item) {
    // A hook is made anew each time, so what the cluster has of it tells nothing.
    if (item.role() == RenderedObject.Role.HOOK) {
      return new Versions(Optional.of(item.shown()), item.shown());
    }
    Optional<ObjectNode> live = cluster.get(item.id());
    ObjectNode body = item.body().deepCopy();
    live.ifPresent(found -> keepUnknowable(body, item.rerolled(), found));
    if (live.filter(found -> !owner.isRelease() && owner.owner().type().isExempt(found))
        .isPresent()) {
      return new Versions(Optional.of(item.shown()), item.shown());
    }
    try {
      Optional<JsonNode> result =
          item.isSealed() && live.isEmpty() ? Optional.empty() : dryRun(owner, body);
      return live.isEmpty() || result.isEmpty()
          ? new Versions(live.map(_ -> item.shown()), item.shown())
          : new Versions(
              Optional.of(masked(live.get(), owner, item)), masked(result.get(), owner, item));
    } catch (KubeException refusal) {
      if (refusal.isNotFound() && live.isEmpty()) {
        // Its namespace has yet to be created.
        return new Versions(Optional.empty(), item.shown());
      }
      if (live.isPresent()
          && Refusals.isImmutableField(refusal)
          && isForced(owner, body, live.get())) {
        return new Versions(Optional.of(item.shown()), item.shown(), true);
      }
      throw new WeirException(
          item.origin(), item.label() + " fails the dry run: " + reasonOf(refusal, item));
    }
  }

  /** Empty where the object's kind has yet to be created. */
  private Optional<JsonNode> dryRun(OwnerNode owner, ObjectNode body) {
    ObjectId id = ObjectId.of(body);
    try {
      return cluster
          .kube()
          .discovery()
          .find(body.path("apiVersion").asText(), id.kind())
          .map(type ->
              cluster
                  .kube()
                  .dryRun()
                  .apply(
                      type.ref(id.namespace(), id.name()),
                      body,
                      owner.owner().type().fieldManager()));
    } catch (KubeException refusal) {
      if (!owner.isRelease() && !Refusals.dropUnknownFields(refusal, body).isEmpty()) {
        return dryRun(owner, body);
      }
      throw refusal;
    }
  }

  private static boolean isForced(OwnerNode owner, JsonNode body, JsonNode live) {
    return !owner.isRelease()
        && (Stream.of(body, live)
                .anyMatch(object -> owner.owner().type().controls(object, "force", "enabled"))
            || (owner.spec().path("force").asBoolean()
                && !DataKinds.mayHoldData(ObjectId.of(live))));
  }

  /**
   * The server quotes what it refuses, so of an object with Secret values only fields are named.
   */
  private static String reasonOf(KubeException refusal, RenderedObject item) {
    return item.shown().equals(item.body())
        ? WeirException.messageOf(refusal)
        : refusal.reason()
            + " "
            + refusal.causes().stream().map(cause -> cause.path("field").asText()).toList();
  }

  /** Takes from the cluster what is random or encrypted here. */
  private static void keepUnknowable(JsonNode body, JsonNode rerolled, JsonNode live) {
    for (Map.Entry<String, JsonNode> entry : body.properties()) {
      JsonNode actual = live.path(entry.getKey());
      if (isUnknowable(entry.getValue(), rerolled.path(entry.getKey())) && actual.isValueNode()) {
        entry.setValue(actual);
      } else {
        keepUnknowable(entry.getValue(), rerolled.path(entry.getKey()), actual);
      }
    }
    for (int i = 0; body instanceof ArrayNode list && i < list.size(); i++) {
      if (isUnknowable(list.get(i), rerolled.path(i)) && live.path(i).isValueNode()) {
        list.set(i, live.path(i));
      } else {
        keepUnknowable(list.get(i), rerolled.path(i), live.path(i));
      }
    }
  }

  private static boolean isUnknowable(JsonNode value, JsonNode rerolled) {
    return value.isValueNode() && (value instanceof Sealed || !value.equals(rerolled));
  }

  /**
   * The cluster does not say which of its values came from a Secret. So for an owner that reads
   * any, only the values that the render shows are shown.
   */
  private JsonNode masked(JsonNode object, OwnerNode owner, RenderedObject item) {
    ObjectNode copy = object.deepCopy();
    copy.remove("status");
    if (copy.at("/metadata/annotations") instanceof ObjectNode annotations) {
      annotations.remove(Masking.LAST_APPLIED);
    }
    Set<String> harmless = new HashSet<>();
    addLeaves(item.shown(), harmless);
    harmless.add(copy.path("kind").asText());
    return Masking.ofSecret(
        mayHoldSecrets(owner, object) ? (ObjectNode) Masking.allBut(copy, harmless) : copy);
  }

  private boolean mayHoldSecrets(OwnerNode owner, JsonNode object) {
    return owner.output().readsSecrets() || cameFromSecrets(object, new HashSet<>());
  }

  /** Whether the object's present owner, or one above it, reads Secrets. */
  private boolean cameFromSecrets(JsonNode object, Set<ObjectId> seen) {
    return Stream.of(Owner.Type.KUSTOMIZATION, Owner.Type.HELM_RELEASE)
        .flatMap(type -> type.holderOf(object).stream())
        .filter(holder -> seen.add(holder.id()))
        .flatMap(holder -> cluster.get(holder.id()).stream())
        .anyMatch(holder ->
            holder.path("spec").has("decryption")
                || Stream.of("/spec/valuesFrom", "/spec/postBuild/substituteFrom")
                    .flatMap(list -> holder.at(list).valueStream())
                    .anyMatch(reference -> reference.path("kind").asText().equals("Secret"))
                || cameFromSecrets(holder, seen));
  }

  private static void addLeaves(JsonNode node, Set<String> leaves) {
    if (node.isValueNode() && !(node instanceof Masked)) {
      leaves.add(node.asText());
    }
    node.forEach(child -> addLeaves(child, leaves));
  }

  @Override
  public Holdings holdings(String name) {
    return holdings;
  }

  @Override
  public List<ObjectId> inventoryOf(Address owner) {
    return cluster.get(owner.id()).stream()
        .map(live -> live.at("/status/inventory"))
        .filter(JsonNode::isObject)
        .flatMap(
            inventory -> InventoryEntry.listOf(ApiJson.decode(inventory, Inventory.class)).stream())
        .map(InventoryEntry::id)
        // Helm deletes a templated CRD, which has its marks, but none from crds/.
        .filter(id ->
            !(id.isCrd() && owner.id().kind().equals(Owner.Type.HELM_RELEASE.kind()))
                || cluster.get(id).flatMap(Marks::on).isPresent())
        .toList();
  }

  @Override
  public String labelOf(Address address) {
    return address.toString();
  }

  @Override
  public Optional<JsonNode> shown(Address address, OwnerNode heir) {
    return cluster
        .get(address.id())
        .filter(object -> !mayHoldSecrets(heir, object))
        .map(Masking::ofSecret);
  }

  @Override
  public Optional<OwnerNode> unit(Address owner) {
    return Optional.empty();
  }

  @Override
  public boolean reaches(String name) {
    return name.isEmpty();
  }

  @Override
  public List<Finding> findings() {
    return List.of();
  }
}
