package dev.weir.e2e.faults;

import static dev.weir.e2e.faults.Repository.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.faults.RandomChanges.Feature;
import dev.weir.e2e.faults.Repository.OwnerType;
import dev.weir.e2e.harness.Sandbox;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Random histories over Kustomizations, HelmReleases and Stack instances. Set -Dweir.seed and
 * -Dweir.rounds to search further.
 */
class ModelTest {
  private static final int ROUNDS = Integer.getInteger("weir.rounds", 25);
  private static final int GATED_ROUNDS = Integer.getInteger("weir.rounds", 6);

  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final Random pace = new Random(Long.getLong("weir.seed", 1));
  private Simulation simulation;
  private Repository repository;
  private Runnable beforeCommit = () -> {};
  private Runnable afterCommit = () -> {};

  /** All that each owner has had in any commit. */
  private final Map<String, Set<String>> everOwned = new HashMap<>();

  private final Map<String, String> claimUids = new HashMap<>();
  private final Set<String> approved = new TreeSet<>();

  @Test
  void randomCommitsDriftAndRestartsLoseAndOrphanNothing() {
    // The guard is off so that it cannot hide a wrong delete.
    sandbox.startOwnWeir("--prune-guard=false", "--max-retry-delay=2s");
    prepare(Feature.BROKEN_OWNERS);
    simulation.run(() -> {
      for (int round = 0; round < ROUNDS; round++) {
        commitInABurst();
        assertThat(simulation.settle().holds()).isEmpty();
        assertNothingWantedWasDeleted();
      }
      assertThat(simulation.deleteRequestsSince(0)).isNotEmpty();
    });
  }

  @Test
  void noRandomHistoryLosesAClaimThatWasNotApproved() {
    sandbox.startOwnWeir("--max-retry-delay=2s");
    prepare(Feature.BROKEN_OWNERS, Feature.CLAIMS);
    simulation.run(() -> {
      ClusterState cluster = checked(simulation.settle());
      for (int round = 0; round < ROUNDS; round++) {
        commitInABurst();
        cluster = checked(simulation.settle());
        // The other Holds have to last through the next commits and restarts.
        while (!holders(cluster).isEmpty() && simulation.chance.nextBoolean()) {
          cluster = approve(simulation.pick(holders(cluster)), cluster);
        }
        if (pace.nextInt(3) == 0) {
          cluster = deleteAnOwnerByHand(cluster);
        }
      }
      while (!holders(cluster).isEmpty()) {
        cluster = approve(holders(cluster).getFirst(), cluster);
      }
      deleteTheRootByHand();
    });
  }

  @Test
  void nothingUnapprovedOrOutsideItsWindowIsEverWritten() {
    sandbox.startOwnWeir("--prune-guard=false", "--max-retry-delay=2s");
    prepare(Feature.BROKEN_OWNERS, Feature.STAMPS);
    simulation.run(() -> {
      try (Gatekeeper keeper = new Gatekeeper(sandbox, simulation)) {
        beforeCommit = keeper::beforeCommit;
        afterCommit = keeper::actAtRandom;
        for (int round = 1; round <= GATED_ROUNDS; round++) {
          commitInABurst();
          // Most rounds leave changes waiting, for the next commits to overtake.
          if (round % 3 == 0 || round == GATED_ROUNDS) {
            keeper.releaseAll();
          }
          keeper.assertAllWritesPermitted();
          assertNothingWantedWasDeleted();
        }
        keeper.assertGatesWereUsed();
      }
    });
  }

  private void assertNothingWantedWasDeleted() {
    assertThat(simulation.deleteRequestsSince(0))
        .filteredOn(repository::wants)
        .as("deleted although Git wants them")
        .isEmpty();
  }

  private void prepare(Feature... features) {
    simulation = new Simulation(sandbox, List.of(OwnerType.values()), features);
    repository = simulation.repository;
  }

  /** Commits follow each other without waiting, so that runs overlap with them. */
  private void commitInABurst() {
    Repository settled = repository.copy();
    Set<String> underWay = new TreeSet<>();
    for (int left = pace.nextInt(1, 5); left > 0; left--) {
      simulation.changes.change();
      push();
      repository.objects().keySet().stream()
          .filter(id -> Repository.isClaim(id) && !repository.pathTo(id).equals(settled.pathTo(id)))
          .forEach(underWay::add);
      drift();
      afterCommit.run();
      if (pace.nextInt(10) == 0) {
        simulation.restartWeir(false);
      }
    }
    if (!repository.broken().isEmpty()) {
      simulation.note("mend " + repository.broken());
      repository.broken().clear();
      push();
    }
    // A claim may reach an owner just after the guard has let that owner go, for having no data.
    // Nobody was asked then, so the claim must stay, and no owner is left to hold it.
    underWay.stream().filter(id -> !repository.wants(id)).forEach(simulation.mayStay::add);
  }

  private void push() {
    beforeCommit.run();
    simulation.commit();
    simulation.fetch();
    repository
        .ownerById()
        .forEach((id, owner) -> everOwned.computeIfAbsent(owner, _ -> new TreeSet<>()).add(id));
  }

  private void drift() {
    List<String> live =
        sandbox.list("ConfigMap").stream()
            .map(map -> "ConfigMap/" + map.at("/metadata/name").asText())
            .filter(repository::wants)
            .toList();
    if (live.isEmpty()) {
      return;
    }
    String id = simulation.pick(live);
    if (simulation.chance.nextInt(3) == 0) {
      simulation.note("drift: delete " + id);
      simulation.deleteByHand(id);
    } else {
      simulation.note("drift: edit " + id);
      simulation.mergePatch(simulation.object(id).path(), "{\"data\":{\"key\":\"drift\"}}");
    }
  }

  /** The owners with a Hold, but for those that Git has removed: their parent's Hold covers it. */
  private List<String> holders(ClusterState cluster) {
    return cluster.holds().keySet().stream().filter(repository::wants).toList();
  }

  /** Approves an owner's Hold, and waits until all that it covers has gone. */
  private ClusterState approve(String owner, ClusterState before) {
    Set<String> mustGo = before.withAllBehind(before.heldBy(owner), repository);
    simulation.mayStay.removeAll(before.heldBy(owner));
    mustGo.removeAll(simulation.mayStay);
    return checked(
        simulation.await(
            "the approved " + mustGo + " to go",
            cluster -> {
              // A held owner may still be applying an earlier commit, which can change the token.
              if (cluster.holds().containsKey(owner)) {
                recordApproval(cluster.withAllBehind(cluster.heldBy(owner), repository));
                simulation.approve(cluster, owner);
                return List.of(owner + " still has a Hold");
              }
              List<String> complaints = new ArrayList<>(simulation.differences(cluster));
              mustGo.stream().filter(cluster::has).forEach(id -> complaints.add(id + " is there"));
              return complaints;
            }));
  }

  private void recordApproval(Set<String> covered) {
    approved.addAll(covered);
    // An owner's approval also covers a claim that was still on its way to that owner.
    covered.stream()
        .flatMap(owner -> everOwned.getOrDefault(owner, Set.of()).stream())
        .filter(simulation.mayStay::contains)
        .forEach(approved::add);
  }

  /** Its parent creates it again, and it takes its claims back. What it held is let go of. */
  private ClusterState deleteAnOwnerByHand(ClusterState before) {
    String owner = simulation.pick(repository.owners().keySet());
    List<String> held =
        repository.subtreeOf(owner).stream().flatMap(id -> before.heldBy(id).stream()).toList();
    if (held.stream()
        .anyMatch(id -> !Repository.nameOf(id).startsWith(Repository.INSTANCE + "-"))) {
      // A held owner would be left running with no parent, and Git could never remove it.
      return before;
    }
    simulation.mayStay.addAll(held);
    simulation.note("delete " + owner + " by hand");
    simulation.object(owner).delete();
    return checked(simulation.settle());
  }

  private void deleteTheRootByHand() {
    simulation.note("delete " + ROOT + " by hand");
    simulation.object(ROOT).delete();
    checked(
        simulation.await(
            "the deletion to end",
            cluster ->
                cluster.objects().keySet().stream().filter(cluster::isTerminating).toList()));
  }

  /** Asserts that every claim ever seen is still the same, unless it was removed and approved. */
  private ClusterState checked(ClusterState cluster) {
    cluster.objects().keySet().stream()
        .filter(Repository::isClaim)
        .forEach(id -> claimUids.putIfAbsent(id, cluster.uidOf(id)));
    Set<String> lost = simulation.deleteRequestsSince(0);
    lost.removeIf(id -> !Repository.isClaim(id));
    claimUids.forEach((id, uid) -> {
      if (!cluster.uidOf(id).equals(uid) || cluster.isTerminating(id)) {
        lost.add(id);
      }
    });
    lost.removeAll(approved);
    assertThat(lost).as("claims that were deleted without approval").isEmpty();
    return cluster;
  }
}
