package dev.weir.features.preview;

import dev.weir.clients.kube.KubeException;
import dev.weir.engines.dependency.DependsOn;
import dev.weir.engines.plan.MassRemovalRule;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.values.fault.Hints;
import dev.weir.values.manifest.ObjectId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The faults that show only in the hierarchy as a whole. */
final class Checks {
  private final Map<Address, OwnerNode> units;
  private final ObjectIndex world;
  private final boolean sawCluster;

  /**
   * Whether no Kustomization or ResourceSet has objects that cannot be known, among which a missing
   * one might be.
   */
  private final boolean complete;

  private final Set<String> namesInUse = new HashSet<>();
  private final Set<Finding> findings = new LinkedHashSet<>();

  Checks(Map<Address, OwnerNode> units, ObjectIndex world, boolean sawCluster) {
    this.units = units;
    this.world = world;
    this.sawCluster = sawCluster;
    this.complete =
        ResourceSets.among(units.values()).isEmpty()
            && units.values().stream()
                .allMatch(unit ->
                    unit.isRelease() || unit.output().rendered() || !unit.output().hasUnresolved());
    for (OwnerNode unit : units.values()) {
      Stream.of("/valuesFrom", "/postBuild/substituteFrom")
          .flatMap(list -> unit.spec().at(list).valueStream())
          .forEach(reference ->
              namesInUse.add(
                  unit.address().id().namespace() + "/" + reference.path("name").asText()));
    }
  }

  List<Finding> findings() {
    DependencyGraph graph =
        new DependencyGraph(units.values(), world.known(), world.kinds()::served);
    for (OwnerNode unit : units.values()) {
      findings.addAll(unit.output().findings());
      unit.output()
          .missing()
          .forEach(address ->
              missing(unit, unit.manifest(), address, "needs", address.id().group().isEmpty()));
    }
    findings.addAll(graph.findings());
    for (DependencyGraph.Dependant dependant : graph.dependants()) {
      dependant.edges().stream()
          .flatMap(edge -> edge.address().stream())
          .filter(this::isAbsent)
          .forEach(other ->
              missing(
                  dependant.unit(),
                  dependant.manifest(),
                  other,
                  "depends on",
                  !DependsOn.isOfWeir(other.id().group(), other.id().kind())));
    }
    findings.addAll(new Cycles(units, graph, world.known()).findings());
    rivals();
    return findings.stream().sorted(Comparator.comparing(Finding::severity)).toList();
  }

  /** A dependency may be any object, and one that the user may not read is not absent. */
  private boolean isAbsent(Address address) {
    try {
      return !world.known().containsKey(address) && world.find(address).isEmpty();
    } catch (KubeException refusal) {
      if (!refusal.isForbidden()) {
        throw refusal;
      }
      return false;
    }
  }

  /**
   * Reports an object that a manifest names.
   *
   * @param config whether it is often made outside Git, as a Secret or an operator's Deployment is,
   *     so that its absence is a fault only with further evidence
   */
  private void missing(
      OwnerNode unit, RenderedObject manifest, Address address, String verb, boolean config) {
    ObjectId id = address.id();
    Optional<String> meant = nearMiss(address, config);
    boolean fault =
        meant.isPresent() || (sawCluster && address.cluster().isEmpty()) || (complete && !config);
    String name =
        unit.output().readsSecrets() && !manifest.shown().toString().contains(id.name())
            ? "a " + id.kind()
            : id.toString();
    findings.add(
        new Finding(
            fault ? Finding.Severity.FAULT : Finding.Severity.UNRESOLVED,
            unit.label(),
            "%s: %s %s, which %s%s"
                .formatted(
                    manifest.origin(),
                    verb,
                    name,
                    sawCluster ? "is neither rendered nor in the cluster" : "nothing renders",
                    meant
                        .map(other -> " (did you mean " + other + "?)")
                        .orElse(
                            sawCluster
                                ? ""
                                : "; if only the cluster has it, give it with --with or --cluster"))));
  }

  /** One of the same name elsewhere, with a generator's hash, or with a like name. */
  private Optional<String> nearMiss(Address address, boolean config) {
    ObjectId id = address.id();
    Map<String, String> labels = new TreeMap<>();
    for (Map.Entry<Address, RenderedObject> entry : world.known().entrySet()) {
      ObjectId other = entry.getKey().id();
      if (!other.is(id.group(), id.kind())
          || !entry.getKey().cluster().equals(address.cluster())
          || (config && namesInUse.contains(other.namespace() + "/" + other.name()))) {
        continue;
      }
      if (other.name().equals(id.name())
          || MassRemovalRule.stemOf(other).filter(id::equals).isPresent()) {
        return Optional.of(entry.getValue().label());
      }
      if (other.namespace().equals(id.namespace())) {
        labels.put(other.name(), entry.getValue().label());
      }
    }
    return Hints.closest(id.name(), labels.keySet()).map(labels::get);
  }

  /**
   * As in the controller: equal content is shared, and a merge, a generator or a chart's CRD takes
   * nothing from anyone.
   */
  private void rivals() {
    record Wish(OwnerNode unit, RenderedObject item) {}
    Map<Address, Wish> first = new HashMap<>();
    for (OwnerNode unit : units.values()) {
      OwnerKind marks = unit.owner().kind();
      for (RenderedObject item : unit.output().items()) {
        if (item.role() != RenderedObject.Role.OBJECT
            || unit.isGenerator()
            || marks.controls(item.body(), "ssa", "ifnotpresent")) {

          continue;
        }
        Wish other = first.putIfAbsent(unit.addressOf(item), new Wish(unit, item));
        if (other == null) {
          continue;
        }
        boolean mixed = unit.isRelease() != other.unit().isRelease();
        boolean merged =
            Stream.of(item, other.item())
                .anyMatch(one -> OwnerKind.KUSTOMIZATION.controls(one.body(), "ssa", "merge"));
        String both =
            "%s has two owners: this one (%s) and %s (%s)"
                .formatted(
                    item.label(), item.origin(), other.unit().label(), other.item().origin());
        if (item.digest().equals(other.item().digest())) {
          findings.add(
              new Finding(
                  Finding.Severity.WARNING,
                  unit.label(),
                  both + "; they share it while they want the same"));
        } else if (!(mixed && (merged || item.id().isCrd()))) {
          fault(unit, both + "; remove it from one, or make the two equal");
        }
      }
    }
  }

  private void fault(OwnerNode unit, String message) {
    findings.add(new Finding(Finding.Severity.FAULT, unit.label(), message));
  }
}
