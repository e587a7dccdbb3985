package dev.weir.features.preview;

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
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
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
    for (OwnerNode unit : units.values()) {
      findings.addAll(unit.output().findings());
      unit.output().missing().forEach(address -> missing(unit, address, "needs"));
      unit.dependencies().stream()
          .filter(other -> world.find(other).isEmpty())
          .forEach(other -> missing(unit, other, "depends on"));
    }
    cycles();
    rivals();
    return findings.stream().sorted(Comparator.comparing(Finding::severity)).toList();
  }

  /**
   * A ConfigMap or Secret is often made outside Git, so its absence is a fault only with further
   * evidence.
   */
  private void missing(OwnerNode unit, Address address, String verb) {
    ObjectId id = address.id();
    boolean config = id.group().isEmpty();
    Optional<String> meant = nearMiss(address, config);
    boolean fault =
        meant.isPresent() || (sawCluster && address.cluster().isEmpty()) || (complete && !config);
    String name =
        unit.output().readsSecrets() && !unit.manifest().shown().toString().contains(id.name())
            ? "a " + id.kind()
            : id.toString();
    findings.add(
        new Finding(
            fault ? Finding.Severity.FAULT : Finding.Severity.UNRESOLVED,
            unit.label(),
            "%s: %s %s, which %s%s"
                .formatted(
                    unit.manifest().origin(),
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

  private void cycles() {
    Set<Address> done = new HashSet<>();
    units.values().forEach(unit -> visit(unit, new LinkedHashSet<>(), done));
  }

  private void visit(OwnerNode unit, SequencedSet<Address> path, Set<Address> done) {
    if (path.contains(unit.address())) {
      String circle =
          path.stream()
              .dropWhile(address -> !address.equals(unit.address()))
              .map(units::get)
              .filter(Objects::nonNull)
              .map(OwnerNode::label)
              .collect(Collectors.joining(" -> "));
      fault(unit, "waits for itself in a cycle: " + circle + " -> " + unit.label());
    } else if (done.add(unit.address())) {
      path.add(unit.address());
      awaitedBy(unit)
          .map(units::get)
          .filter(Objects::nonNull)
          .forEach(other -> visit(other, path, done));
      path.removeLast();
    }
  }

  /** Its dependencies and, with {@code wait}, the owners that it creates. */
  private static Stream<Address> awaitedBy(OwnerNode unit) {
    return Stream.concat(
        unit.dependencies().stream(),
        unit.output().items().stream()
            .filter(_ -> unit.spec().path("wait").asBoolean())
            .map(unit::addressOf)
            .filter(child -> !child.equals(unit.address())));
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
