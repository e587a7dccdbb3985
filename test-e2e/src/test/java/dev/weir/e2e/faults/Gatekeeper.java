package dev.weir.e2e.faults;

import static dev.weir.e2e.faults.Repository.ROOT;
import static dev.weir.e2e.faults.Repository.kindOf;
import static dev.weir.e2e.faults.Repository.nameOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.faults.Permits.Permit;
import dev.weir.e2e.gate.Gated;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Puts a {@link Simulation}'s owners under DeployPolicies, and plays the people at the gates.
 *
 * <p>Whatever it allows becomes {@link Permits}, just before Weir can know of it: a commit for an
 * owner that needs no approval, and otherwise the plan that a Hold showed. During a freeze they
 * wait for its end, unless they come from an override.
 */
final class Gatekeeper implements AutoCloseable {
  private enum Gate {
    NONE,
    APPROVAL,
    FREEZE,
    BOTH;

    boolean needsApproval() {
      return this == APPROVAL || this == BOTH;
    }

    boolean freezes() {
      return this == FREEZE || this == BOTH;
    }
  }

  /** New owners get these in turn. */
  private static final List<Gate> TURNS =
      List.of(Gate.APPROVAL, Gate.NONE, Gate.BOTH, Gate.FREEZE, Gate.NONE);

  private final Sandbox sandbox;
  private final Simulation simulation;
  private final Random acts = new Random(Simulation.SEED + 1);
  private final WriteLog log;
  private final Permits permits = new Permits();
  private final List<Permit> afterFreeze = new ArrayList<>();
  private final Map<String, Gate> gates = new TreeMap<>();
  private final Map<String, Set<String>> inventories = new HashMap<>();
  private final Map<String, String> policies = new HashMap<>();

  /** The spec of each Hold that was ever seen, by its token. */
  private final Map<String, JsonNode> plans = new TreeMap<>();

  private boolean isFrozen;

  /** The cluster must have converged. What it has then is permitted. */
  Gatekeeper(Sandbox sandbox, Simulation simulation) {
    this.sandbox = sandbox;
    this.simulation = simulation;
    log = new WriteLog(sandbox, simulation.kinds());
    assignGates();
    gates.keySet().forEach(owner -> permits.grant(askedOf(owner), 0));
    simulation.await(
        "the policies to be in force",
        cluster ->
            gatedOwners().stream()
                .filter(owner ->
                    LiveObject.condition(cluster.objects().get(owner), "Gated").isMissingNode())
                .toList());
    // A run that begins after the policy is seen has stored what is applied.
    gatedOwners().forEach(owner -> simulation.object(owner).reconcile());
  }

  /** Call when the repository has changed, and before that is committed. */
  void beforeCommit() {
    assignGates();
    long now = log.now();
    gates.forEach((owner, gate) -> {
      List<Permit> asked = askedOf(owner);
      if (!gate.needsApproval()) {
        grantInWindow(gate, asked, now);
      }
    });
  }

  /** A few things that people do. Which ones depends on the seed alone. */
  void actAtRandom() {
    for (int left = acts.nextInt(1, 4); left > 0; left--) {
      switch (acts.nextInt(20)) {
        case 0, 1, 2, 3, 4 -> pickPlan(List.copyOf(read().changes().values()), false);
        case 5, 6 -> pickPlan(List.copyOf(read().changes().values()), true);
        case 7, 8 -> approveAStalePlan();
        case 9, 10, 11 -> setFrozen(!isFrozen);
        case 12 -> simulation.restartWeir(acts.nextBoolean());
        default -> reconcileAnOwner();
      }
    }
  }

  /** Ends the freeze and approves every plan, until the cluster has converged and is tidy. */
  void releaseAll() {
    simulation.note("release all");
    setFrozen(false);
    simulation.await(
        "the cluster to converge once all is approved",
        cluster -> {
          List<String> approved =
              sandbox.list(Gated.APPROVAL).stream()
                  .map(approval -> approval.at("/spec/token").asText())
                  .toList();
          cluster.changes().values().stream()
              .filter(plan -> plan.path("reason").asText().equals("AwaitingApproval"))
              .filter(plan -> !approved.contains(plan.path("token").asText()))
              .forEach(plan -> approve(plan, false));
          return simulation.differences(cluster);
        });
    // An Approval that came too late starts no run, and goes with its owner's next.
    sandbox.list(Gated.APPROVAL).stream()
        .map(approval -> ClusterState.ownerOf(approval.path("spec")))
        .distinct()
        .forEach(this::requestReconcile);
    simulation.await("the gates to tidy up", this::leftovers);
    setFrozen(acts.nextBoolean());
  }

  void assertAllWritesPermitted() {
    assertThat(permits.violationsIn(log.upTo(read()), simulation.deletedByHand))
        .as("writes that were not approved, or outside their window")
        .isEmpty();
  }

  /** A history in which nothing ever waited proves nothing. */
  void assertGatesWereUsed() {
    assertThat(plans).as("the plans that waited").isNotEmpty();
  }

  private void assignGates() {
    Set<String> owners = new TreeSet<>(simulation.repository.owners().keySet());
    owners.add(ROOT);
    owners.removeAll(gates.keySet());
    for (String owner : owners) {
      Gate gate = TURNS.get(Math.floorMod(Simulation.SEED + gates.size(), TURNS.size()));
      simulation.note("gate of " + owner + ": " + gate);
      gates.put(owner, gate);
    }
    applyPolicies();
  }

  private void applyPolicies() {
    applyPolicy("approval", Gate::needsApproval, "approval: true");
    Instant end = Instant.parse(isFrozen ? "2100-01-01T00:00:00Z" : "2021-01-01T00:00:00Z");
    applyPolicy("freeze", Gate::freezes, Gated.frozenUntil(end));
  }

  /** Waits until Weir has seen it, since a commit that comes sooner may rightly pass. */
  private void applyPolicy(String name, Predicate<Gate> selects, String fields) {
    String owners =
        gates.keySet().stream()
            .filter(owner -> selects.test(gates.get(owner)))
            .map(owner -> ", {kind: %s, name: %s}".formatted(kindOf(owner), nameOf(owner)))
            .collect(Collectors.joining());
    String policy =
        "{apiVersion: weir.dev/v1alpha1, kind: DeployPolicy, metadata: {name: %s}, spec: {owners: [{name: nobody}%s], %s}}"
            .formatted(name, owners, fields);
    if (!policy.equals(policies.put(name, policy))) {
      sandbox.apply(policy).awaitReady();
    }
  }

  private List<Permit> askedOf(String owner) {
    Set<String> before = inventories.getOrDefault(owner, Set.of());
    inventories.put(owner, simulation.repository.inventoryOf(owner));
    return Permits.ofCommit(owner, simulation.files, before);
  }

  private void grantInWindow(Gate gate, List<Permit> granted, long now) {
    if (gate.freezes() && isFrozen) {
      afterFreeze.addAll(granted);
    } else {
      permits.grant(granted, now);
    }
  }

  private void setFrozen(boolean frozen) {
    if (frozen == isFrozen) {
      return;
    }
    long now = log.now();
    simulation.note((frozen ? "freeze at " : "end the freeze at ") + now);
    isFrozen = frozen;
    permits.grant(afterFreeze, now);
    afterFreeze.clear();
    applyPolicies();
  }

  private void approveAStalePlan() {
    Set<String> present =
        read().changes().values().stream()
            .map(plan -> plan.path("token").asText())
            .collect(Collectors.toSet());
    pickPlan(
        plans.values().stream()
            .filter(plan -> !present.contains(plan.path("token").asText()))
            .toList(),
        acts.nextBoolean());
  }

  private void pickPlan(List<JsonNode> choice, boolean override) {
    if (!choice.isEmpty()) {
      approve(simulation.pick(choice), override);
    }
  }

  private void approve(JsonNode plan, boolean override) {
    String owner = ClusterState.ownerOf(plan);
    long now = log.now();
    simulation.note(
        "%s %s of %s at %d: %s"
            .formatted(
                override ? "override" : "approve",
                plan.path("token").asText(),
                owner,
                now,
                Permits.ofPlan(plan).stream()
                    .map(permit -> permit.deed() + " " + nameOf(permit.id()))
                    .toList()));
    plans.put(plan.path("token").asText(), plan);
    grantInWindow(override ? Gate.NONE : gates.get(owner), Permits.ofPlan(plan), now);
    LiveObject approval = gated(owner).approve(plan, override ? "a hot-fix" : "");
    if (!simulation.object(owner).exists()) {
      // No run will come to remove it.
      sandbox.kube().send("DELETE", approval.path(), "application/json", "");
    }
  }

  /** As {@code flux reconcile}. The wait gives Weir the time to do what it must not. */
  private void reconcileAnOwner() {
    String owner =
        simulation.pick(gates.keySet().stream().filter(simulation.repository::wants).toList());
    simulation.note("reconcile " + owner);
    String token = requestReconcile(owner);
    simulation.await(
        owner + " to run",
        cluster ->
            cluster
                        .text(owner, "/metadata/annotations/reconcile.fluxcd.io~1requestedAt")
                        .equals(token)
                    && !cluster.isTerminating(owner)
                    && !cluster.text(owner, "/status/lastHandledReconcileAt").equals(token)
                ? List.of("it has not handled the request")
                : List.of());
  }

  private String requestReconcile(String owner) {
    String token = UUID.randomUUID().toString();
    simulation.mergePatch(
        simulation.object(owner).path(),
        "{\"metadata\":{\"annotations\":{\"reconcile.fluxcd.io/requestedAt\":\"%s\"}}}"
            .formatted(token));
    return token;
  }

  private List<String> leftovers(ClusterState cluster) {
    List<String> left = new ArrayList<>();
    cluster.changes().keySet().forEach(owner -> left.add("a Hold of " + owner));
    sandbox
        .list(Gated.APPROVAL)
        .forEach(approval -> left.add("the Approval " + approval.path("spec")));
    sandbox.kube().list("Secret", "flux-system").stream()
        .map(secret -> secret.at("/metadata/annotations/owner").asText())
        .filter(owner -> owner.contains("/" + sandbox.namespace() + "/"))
        .filter(owner -> !gatedOwners().contains(ClusterState.withoutNamespace(owner)))
        .forEach(owner -> left.add("a record of " + owner));
    return left;
  }

  private List<String> gatedOwners() {
    return gates.keySet().stream()
        .filter(owner -> gates.get(owner) != Gate.NONE && simulation.repository.wants(owner))
        .toList();
  }

  private Gated gated(String owner) {
    return new Gated(sandbox, simulation.object(owner));
  }

  private ClusterState read() {
    ClusterState cluster = simulation.read();
    cluster.changes().values().forEach(plan -> plans.put(plan.path("token").asText(), plan));
    return cluster;
  }

  @Override
  public void close() {
    log.close();
  }
}
