package dev.weir.e2e.faults;

import static dev.weir.e2e.faults.Repository.kindOf;
import static dev.weir.e2e.faults.Repository.nameOf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.kustomization.Apps;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * One reading of a sandbox's owners, ConfigMaps, claims and Holds, by the ids of {@link
 * Repository}.
 *
 * @param holds those of prunes, by their owner
 * @param changes the specs of the Holds that have a whole change waiting, by their owner
 * @param releases the names that Helm's Secrets have
 */
record ClusterState(
    NavigableMap<String, JsonNode> objects,
    NavigableMap<String, Hold> holds,
    NavigableMap<String, JsonNode> changes,
    Set<String> releases) {
  record Hold(String token, Set<String> objects) {}

  /** {@code kinds} are named as {@link dev.weir.e2e.harness.Kube} takes them. */
  static ClusterState read(Sandbox sandbox, List<String> kinds) {
    NavigableMap<String, JsonNode> objects = new TreeMap<>();
    for (String kind : kinds) {
      for (JsonNode object : sandbox.list(kind)) {
        objects.put(nameOf(kind) + "/" + object.at("/metadata/name").asText(), object);
      }
    }
    NavigableMap<String, Hold> holds = new TreeMap<>();
    NavigableMap<String, JsonNode> changes = new TreeMap<>();
    for (JsonNode hold : sandbox.list("weir.dev/v1alpha1/Hold")) {
      if (hold.path("spec").has("change")) {
        changes.put(ownerOf(hold.path("spec")), hold.path("spec"));
        continue;
      }
      holds.put(
          ownerOf(hold.path("spec")),
          new Hold(
              hold.at("/spec/token").asText(),
              hold.at("/spec/objects").findValuesAsText("object").stream()
                  .map(ClusterState::withoutNamespace)
                  .collect(Collectors.toCollection(TreeSet::new))));
    }
    // In a real cluster, the garbage collector would remove the Hold of an owner that is gone.
    holds.keySet().retainAll(objects.keySet());
    Set<String> releases = new TreeSet<>();
    sandbox.list("Secret").stream()
        .filter(secret -> secret.at("/metadata/labels/owner").asText().equals("helm"))
        .forEach(secret -> releases.add(secret.at("/metadata/labels/name").asText()));
    return new ClusterState(objects, holds, changes, releases);
  }

  /** The id of the owner that the spec of a Hold or an Approval names. */
  static String ownerOf(JsonNode spec) {
    return spec.at("/owner/kind").asText() + "/" + spec.at("/owner/name").asText();
  }

  /** Turns {@code Kind/namespace/name} into an id. */
  static String withoutNamespace(String object) {
    return kindOf(object) + "/" + nameOf(object);
  }

  boolean has(String id) {
    return objects.containsKey(id);
  }

  /** The text at a JSON pointer; empty if it or the object is absent. */
  String text(String id, String pointer) {
    return has(id) ? objects.get(id).at(pointer).asText() : "";
  }

  String uidOf(String id) {
    return text(id, "/metadata/uid");
  }

  boolean isTerminating(String id) {
    return !text(id, "/metadata/deletionTimestamp").isEmpty();
  }

  boolean asksToBeKept(String id) {
    return text(id, "/metadata/annotations/helm.sh~1resource-policy").equals("keep");
  }

  /** What an edit in Git changes: an object's value, or an owner's spec. */
  String contentOf(String id) {
    return switch (kindOf(id)) {
      case "ConfigMap" -> text(id, "/data/key");
      case Repository.CLAIM -> text(id, "/metadata/annotations/" + RepositoryFiles.CLAIM_VALUE);
      default -> has(id) ? objects.get(id).path("spec").toString() : "";
    };
  }

  Set<String> inventoryOf(String owner) {
    Set<String> ids = new TreeSet<>();
    if (has(owner)) {
      for (String entry : Apps.inventory(objects.get(owner))) {
        String[] parts = entry.split("_", -1);
        ids.add(parts[3] + "/" + parts[1]);
      }
    }
    return ids;
  }

  /** The owners whose inventory has an id. */
  List<String> listing(String id) {
    return objects.keySet().stream().filter(owner -> inventoryOf(owner).contains(id)).toList();
  }

  /** The owners that an object's labels name. */
  Set<String> labelledOwnersOf(String id) {
    return labelledOwnersOf(objects.getOrDefault(id, MissingNode.getInstance()));
  }

  static Set<String> labelledOwnersOf(JsonNode object) {
    JsonNode labels = object.at("/metadata/labels");
    Set<String> owners =
        new TreeSet<>(
            List.of(
                "Kustomization/" + object.at(Apps.OWNER_LABEL).asText(),
                "HelmRelease/" + labels.path("helm.toolkit.fluxcd.io/name").asText(),
                labels.path("stack.weir.dev/kind").asText()
                    + "/"
                    + labels.path("stack.weir.dev/name").asText()));
    owners.removeIf(owner -> owner.endsWith("/"));
    return owners;
  }

  /** The UIDs of the objects with which a garbage collector would delete this one. */
  List<String> ownerReferencesOf(String id) {
    return objects.get(id).at("/metadata/ownerReferences").findValuesAsText("uid");
  }

  Set<String> heldBy(String owner) {
    return holds.containsKey(owner) ? holds.get(owner).objects() : Set.of();
  }

  /** What the Holds list, and what is behind that, as far as Git no longer wants it. */
  Set<String> held(Repository repository) {
    return withAllBehind(
        holds.values().stream().flatMap(hold -> hold.objects().stream()).toList(), repository);
  }

  /** These ids and what their inventories lead to, without what has moved elsewhere in Git. */
  Set<String> withAllBehind(Collection<String> ids, Repository repository) {
    Set<String> all = new TreeSet<>();
    ids.forEach(id -> collect(id, repository, all));
    return all;
  }

  /** Each inventory and Hold, for a failure's message. */
  @Override
  public String toString() {
    Map<String, Set<String>> inventories = new TreeMap<>();
    objects.keySet().forEach(id -> inventories.put(id, inventoryOf(id)));
    inventories.values().removeIf(Set::isEmpty);
    return "Inventories: "
        + inventories
        + "\nHolds: "
        + holds
        + "\nChanges: "
        + changes.entrySet().stream()
            .map(change -> change.getKey() + " " + change.getValue().path("summary"))
            .toList();
  }

  private void collect(String id, Repository repository, Set<String> all) {
    if (has(id) && !repository.wants(id) && all.add(id)) {
      inventoryOf(id).forEach(child -> collect(child, repository, all));
    }
  }
}
