package dev.weir.features.preview.diff;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.policy.DeployPolicy;
import dev.weir.api.policy.Predecessor;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.gate.Policy;
import dev.weir.engines.gate.PolicySummary;
import dev.weir.engines.gate.Windows;
import dev.weir.engines.plan.ObjectReader;
import dev.weir.features.preview.Address;
import dev.weir.features.preview.DeployPolicies;
import dev.weir.features.preview.Finding;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.RenderedObject;
import dev.weir.features.preview.diff.GateMet.Standing;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the gates that the owners of a diff will meet. The policies of both sides count, since a
 * commit that edits a policy may reach an owner before it reaches the policy.
 */
public final class GateForecast {
  /**
   * A policy of one side.
   *
   * @param name masked
   * @param isOpaque whether a Secret's value or an unknown variable may be in its fields
   */
  private record Known(Policy policy, String name, boolean isOpaque, boolean isUnresolved) {}

  private record Gate(String policy, GateMet.Type type, String detail) {}

  private final Baseline before;
  private final DeployPolicies policies;
  private final Instant now;
  private final Map<Address, Known> earlier = new LinkedHashMap<>();
  private final Map<Address, Known> later = new LinkedHashMap<>();
  private final List<Finding> findings = new ArrayList<>();

  private GateForecast(Baseline before, DeployPolicies policies, Instant now) {
    this.before = before;
    this.policies = policies;
    this.now = now;
  }

  /** The time counts only against a cluster, so that two revisions always give the same report. */
  public static Diff addTo(
      Diff diff, Baseline before, Hierarchy after, DeployPolicies policies, Instant now) {
    return new GateForecast(before, policies, now).addTo(diff, after);
  }

  private Diff addTo(Diff diff, Hierarchy after) {
    Set<String> changed =
        Stream.concat(
                diff.owners().stream()
                    .filter(owner -> !owner.objects().isEmpty())
                    .map(OwnerChanges::owner),
                diff.unseen().stream().map(Unseen::subject))
            .collect(Collectors.toSet());
    if (changed.isEmpty()) {
      return diff;
    }
    addRendered(after, later);
    before
        .hierarchy()
        .ifPresentOrElse(old -> addRendered(old, earlier), () -> addLive(after, diff));
    Map<Address, RenderedObject> owners = new LinkedHashMap<>();
    if (!earlier.isEmpty() || !later.isEmpty()) {
      after.units().values().stream()
          .filter(unit -> !unit.isFolder() && !unit.isGenerator())
          .forEach(unit -> owners.put(unit.address(), unit.manifest()));
      // Stacks and their instances are owners too, but are not rendered.
      after
          .objects()
          .forEach((address, item) -> {
            if (!address.id().isBuiltIn() && !address.id().group().contains("fluxcd")) {
              owners.putIfAbsent(address, item);
            }
          });
    }
    List<GateMet> gates = new ArrayList<>();
    owners.forEach((address, manifest) -> {
      if (changed.contains(manifest.label())) {
        gates.addAll(gatesOf(address, manifest));
      }
    });
    return new Diff(
        diff.owners(),
        diff.unseen(),
        Stream.concat(diff.findings().stream(), findings.stream())
            .sorted(Comparator.comparing(Finding::severity))
            .toList(),
        diff.standing(),
        gates);
  }

  private void addRendered(Hierarchy hierarchy, Map<Address, Known> side) {
    policies.given().forEach(item -> add(new Address("", item.id()), item, side));
    hierarchy
        .units()
        .values()
        .forEach(unit ->
            unit.output().items().stream()
                .filter(item -> DeployPolicies.isPolicy(item.id()))
                .forEach(item -> add(unit.addressOf(item), item, side)));
  }

  private void add(Address address, RenderedObject item, Map<Address, Known> side) {
    ObjectId shown = ObjectId.of(item.shown());
    side.put(
        address,
        new Known(
            policies.read(address.cluster(), item.body()).policy(),
            shown.namespace() + "/" + shown.name(),
            !item.shown().equals(item.body()),
            DeployPolicies.isUnresolved(item.body())));
  }

  private void addLive(Hierarchy after, Diff diff) {
    Set<String> pruned =
        diff.owners().stream()
            .flatMap(owner -> owner.objects().stream())
            .filter(change -> change.action() == ObjectChange.Action.PRUNED)
            .map(ObjectChange::object)
            .collect(Collectors.toSet());
    ObjectReader cluster = before.objects("");
    try {
      for (JsonNode listed :
          cluster.list(DeployPolicy.KIND.group(), DeployPolicy.KIND.kind(), "")) {
        ObjectId named = ObjectId.of(listed);
        ObjectId id =
            new ObjectId(
                DeployPolicy.KIND.group(),
                DeployPolicy.KIND.kind(),
                named.namespace(),
                named.name());
        Address address = new Address("", id);
        cluster
            .get(id)
            .ifPresent(object -> {
              Policy policy = policies.read("", object).policy();
              Optional<Known> rendered = Optional.ofNullable(later.get(address));
              Known known =
                  new Known(
                      policy,
                      rendered.map(Known::name).orElse(policy.key().toString()),
                      rendered
                          .map(Known::isOpaque)
                          .orElseGet(() -> before.shown(address, after.root()).isEmpty()),
                      false);
              earlier.put(address, known);
              if (!pruned.contains(id.toString())) {
                later.putIfAbsent(address, known);
              }
            });
      }
    } catch (ObjectReader.UnreadableException _) {
      earlier.putAll(later);
      findings.add(
          new Finding(
              Finding.Severity.WARNING,
              after.root().label(),
              "the cluster's DeployPolicies cannot be read with your rights, so only those of the repository are listed as gates"));
    }
  }

  private List<GateMet> gatesOf(Address owner, RenderedObject manifest) {
    JsonNode old =
        before.reaches(owner.cluster())
            ? before.objects(owner.cluster()).get(owner.id()).orElse(manifest.body())
            : manifest.body();
    Set<Gate> was = gatesOf(earlier, owner, old);
    Set<Gate> is = gatesOf(later, owner, manifest.body());
    return Stream.concat(is.stream(), was.stream())
        .distinct()
        .map(gate -> {
          Standing standing =
              is.contains(gate)
                  ? (was.contains(gate) ? Standing.KEPT : Standing.ADDED)
                  : Standing.REMOVED;
          return new GateMet(manifest.label(), gate.policy(), gate.type(), gate.detail(), standing);
        })
        .toList();
  }

  private Set<Gate> gatesOf(Map<Address, Known> side, Address owner, JsonNode object) {
    Map<String, String> labels = KubeJson.textsOf(object.at("/metadata/labels"));
    Set<Gate> gates = new LinkedHashSet<>();
    side.forEach((address, known) -> {
      if (address.cluster().equals(owner.cluster()) && known.policy().selects(owner.id(), labels)) {
        gatesOf(known, owner.id())
            .forEach(gate ->
                gates.add(known.isOpaque() ? new Gate(gate.policy(), gate.type(), "") : gate));
      }
    });
    return gates;
  }

  private List<Gate> gatesOf(Known known, ObjectId owner) {
    Policy policy = known.policy();
    if (policy.problem().isPresent()) {
      String detail =
          known.isUnresolved()
              ? "it has a variable that is not known here"
              : policy.problem().get();
      return List.of(new Gate(known.name(), GateMet.Type.UNREADABLE, detail));
    }
    List<Gate> gates = new ArrayList<>();
    if (policy.hasWindows()) {
      String windows = String.join("; ", Windows.describe(policy));
      gates.add(
          new Gate(
              known.name(),
              GateMet.Type.WINDOWS,
              before.hierarchy().isPresent()
                  ? windows
                  : "now " + PolicySummary.ofWindows(policy, now).message()));
    }
    if (policy.needsApproval()) {
      gates.add(new Gate(known.name(), GateMet.Type.APPROVAL, ""));
    }
    for (Predecessor predecessor : policy.after()) {
      if (!policy.names(predecessor, owner)) {
        gates.add(
            new Gate(
                known.name(), GateMet.Type.PROMOTION, PolicySummary.describe(policy, predecessor)));
      }
    }
    if (policy.rollsBack()) {
      gates.add(new Gate(known.name(), GateMet.Type.ROLLBACK, ""));
    }
    return List.copyOf(gates);
  }
}
