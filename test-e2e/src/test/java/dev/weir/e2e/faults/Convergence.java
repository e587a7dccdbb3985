package dev.weir.e2e.faults;

import static dev.weir.e2e.faults.Repository.ROOT;
import static dev.weir.e2e.faults.Repository.kindOf;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.faults.Repository.Owner;
import dev.weir.e2e.faults.Repository.OwnerType;
import dev.weir.e2e.harness.LiveObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Lists how a cluster differs from Git. It has converged when all that Git wants is there, with its
 * owner's labels and in that inventory alone, and all else is held or was allowed to stay.
 */
final class Convergence {
  private final Repository repository;
  private final ClusterState cluster;
  private final String sha;
  private final List<String> differences = new ArrayList<>();

  private Convergence(Repository repository, ClusterState cluster, String sha) {
    this.repository = repository;
    this.cluster = cluster;
    this.sha = sha;
  }

  /** {@code mayStay} are the objects that may be left behind, in no inventory. */
  static List<String> differences(
      Repository repository, ClusterState cluster, String sha, Set<String> mayStay) {
    Convergence check = new Convergence(repository, cluster, sha);
    repository.ownerById().forEach(check::checkWanted);
    check.checkOwner(ROOT);
    repository.owners().keySet().forEach(check::checkOwner);
    check.checkUnwanted(mayStay);
    return check.differences;
  }

  private void checkWanted(String id, String owner) {
    if (!cluster.has(id) || cluster.isTerminating(id)) {
      differences.add(id + " is missing or being deleted");
      return;
    }
    if (repository.objects().containsKey(id)) {
      expect(id + "'s value", cluster.contentOf(id), repository.objects().get(id).value());
    }
    // An earlier owner's stamp may stay, since another field manager has set it.
    if (repository.stamps().containsKey(owner)) {
      expect(
          id + "'s stamp",
          cluster.text(id, "/metadata/annotations/stamp"),
          repository.stamps().get(owner));
    }
    if (!cluster.labelledOwnersOf(id).contains(owner)) {
      differences.add(id + "'s labels name " + cluster.labelledOwnersOf(id) + ", not " + owner);
    }
    if (!Set.of(cluster.uidOf(owner)).containsAll(cluster.ownerReferencesOf(id))) {
      differences.add(id + " has an owner reference to another than " + owner);
    }
  }

  private void checkOwner(String id) {
    JsonNode live = cluster.objects().get(id);
    if (live == null) {
      differences.add("the owner " + id + " is missing");
      return;
    }
    if (!LiveObject.has(live, "Ready", "True")
        || is(live, "PrunePending")
        || is(live, "ChangeHeld")) {
      differences.add(id + " has not finished: " + live.at("/status/conditions"));
    }
    expect(id + "'s PruneHeld", is(live, "PruneHeld"), cluster.holds().containsKey(id));
    Set<String> inventory = new TreeSet<>(repository.inventoryOf(id));
    inventory.addAll(cluster.heldBy(id));
    expect(id + "'s inventory", cluster.inventoryOf(id), inventory);
    cluster.heldBy(id).stream()
        .filter(held -> repository.wants(held) || !cluster.has(held))
        .forEach(held -> differences.add(id + " holds " + held + ", which is wanted or gone"));
    if (kindOf(id).equals("Kustomization")) {
      expect(
          id + "'s revision", cluster.text(id, "/status/lastAppliedRevision"), "main@sha1:" + sha);
    } else if (kindOf(id).equals("HelmRelease")) {
      Owner owner = repository.owners().get(id);
      expect(id + "'s release", cluster.text(id, "/status/history/0/name"), owner.releaseName());
      expect(
          id + "'s chart",
          cluster.text(id, "/status/history/0/chartVersion"),
          owner.type() == OwnerType.CHART ? "1.0.0+" + sha.substring(0, 12) : "1.0.0");
    }
  }

  private void checkUnwanted(Set<String> mayStay) {
    Set<String> held = cluster.held(repository);
    Set<String> releases = new TreeSet<>(cluster.releases());
    for (String id : cluster.objects().keySet()) {
      releases.remove(cluster.text(id, "/spec/releaseName"));
      if (repository.wants(id)) {
        continue;
      }
      if (cluster.isTerminating(id)) {
        differences.add(id + " is still being deleted: " + cluster.objects().get(id).at("/status"));
      } else if (held.contains(id)) {
        // A held owner cannot follow Git any more, and may still have an earlier release.
        releases.remove(cluster.text(id, "/status/history/0/name"));
      } else if (!mayStay.contains(id) || !cluster.listing(id).isEmpty()) {
        differences.add(id + " is neither wanted nor held; it is listed by " + cluster.listing(id));
      } else if (!cluster.ownerReferencesOf(id).isEmpty()) {
        differences.add(id + " was left with an owner reference, which would have it deleted");
      }
    }
    expect("the Helm releases without a HelmRelease", releases, Set.of());
  }

  private void expect(String what, Object actual, Object wanted) {
    if (!actual.equals(wanted)) {
      differences.add(what + ": " + actual + " instead of " + wanted);
    }
  }

  private static boolean is(JsonNode live, String condition) {
    return LiveObject.condition(live, condition).path("status").asText().equals("True");
  }
}
