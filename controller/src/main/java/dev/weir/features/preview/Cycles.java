package dev.weir.features.preview;

import dev.weir.engines.dependency.DependsOn;
import dev.weir.features.preview.DependencyGraph.Dependant;
import dev.weir.features.preview.DependencyGraph.Edge;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;

/**
 * Finds the owners that would wait for ever in a new cluster.
 *
 * <p>An object needs its owner only to have applied it, and not to be Ready. A parent with {@code
 * wait} may thus hold both a Secret and a child that depends on it. So the search runs over the
 * stages of objects, and not over the objects.
 */
final class Cycles {
  private enum Stage {
    EXISTS,
    HAS_APPLIED,
    READY
  }

  private record Step(Address address, Stage stage) {}

  private final Map<Address, OwnerNode> units;
  private final DependencyGraph graph;
  private final Map<Address, RenderedObject> objects;
  private final Map<Address, Set<Address>> appliers = new HashMap<>();
  private final Set<Step> done = new HashSet<>();
  private final List<Finding> findings = new ArrayList<>();

  Cycles(
      Map<Address, OwnerNode> units, DependencyGraph graph, Map<Address, RenderedObject> objects) {
    this.units = units;
    this.graph = graph;
    this.objects = objects;
    Set<Address> named = new HashSet<>();
    graph.dependants().stream()
        .flatMap(dependant -> dependant.edges().stream())
        .filter(Edge::isAnnotated)
        .forEach(edge -> edge.address().ifPresent(named::add));
    for (OwnerNode unit : units.values()) {
      unit.output().items().stream()
          .filter(item -> !named.isEmpty() && item.role() != RenderedObject.Role.SKIPPED)
          .map(unit::addressOf)
          .filter(named::contains)
          .forEach(address ->
              appliers.computeIfAbsent(address, _ -> new HashSet<>()).add(unit.address()));
    }
  }

  List<Finding> findings() {
    graph
        .dependants()
        .forEach(each -> visit(new Step(each.address(), Stage.READY), new LinkedHashSet<>()));
    return findings;
  }

  private void visit(Step step, SequencedSet<Step> path) {
    if (path.contains(step)) {
      report(path.stream().dropWhile(other -> !other.equals(step)).map(Step::address).toList());
    } else if (done.add(step)) {
      path.add(step);
      for (Step next : awaitedBy(step)) {
        visit(next, path);
      }
      path.removeLast();
    }
  }

  private List<Step> awaitedBy(Step step) {
    Address address = step.address();
    List<Step> awaited = new ArrayList<>();
    switch (step.stage()) {
      case EXISTS ->
          applierOf(address)
              .ifPresent(applier -> {
                awaited.add(new Step(applier, Stage.HAS_APPLIED));
                awaited.add(new Step(applier, Stage.EXISTS));
              });
      case HAS_APPLIED -> graph.find(address).ifPresent(each -> addDependencies(each, awaited));
      case READY -> {
        awaited.add(new Step(address, Stage.HAS_APPLIED));
        OwnerNode unit = units.get(address);
        if (unit != null && unit.spec().path("wait").asBoolean()) {
          unit.output().items().stream()
              .map(unit::addressOf)
              .filter(child -> !child.equals(address) && graph.find(child).isPresent())
              .forEach(child -> awaited.add(new Step(child, Stage.READY)));
        }
      }
    }
    return awaited;
  }

  private void addDependencies(Dependant dependant, List<Step> awaited) {
    for (Edge edge : dependant.edges()) {
      Address other = edge.address().orElse(null);
      if (other == null) {
        continue;
      }
      if (edge.isAnnotated() && applierOf(other).equals(Optional.of(dependant.address()))) {
        fault(
            dependant,
            "%s: depends on %s, which it applies itself; remove it from %s, or move it to another owner"
                .formatted(dependant.manifest().origin(), edge.label(), DependsOn.ANNOTATION));
        continue;
      }
      awaited.add(new Step(other, Stage.READY));
      if (edge.isAnnotated()) {
        awaited.add(new Step(other, Stage.EXISTS));
      }
    }
  }

  /** An object that several owners share needs none of them in particular. */
  private Optional<Address> applierOf(Address address) {
    OwnerNode unit = units.get(address);
    if (unit != null) {
      return unit.parent();
    }
    Set<Address> all = appliers.getOrDefault(address, Set.of());
    return all.size() == 1 ? all.stream().findAny() : Optional.empty();
  }

  private void report(List<Address> steps) {
    List<Address> members = new ArrayList<>(new LinkedHashSet<>(steps));
    Dependant first =
        members.stream().flatMap(each -> graph.find(each).stream()).findFirst().orElseThrow();
    Collections.rotate(members, -members.indexOf(first.address()));
    members.add(first.address());
    fault(
        first,
        "waits for itself in a cycle: "
            + String.join(" -> ", members.stream().map(this::labelOf).toList()));
  }

  private String labelOf(Address address) {
    return graph
        .find(address)
        .map(Dependant::manifest)
        .or(() -> Optional.ofNullable(objects.get(address)))
        .map(RenderedObject::label)
        .orElse(address.toString());
  }

  private void fault(Dependant dependant, String message) {
    findings.add(new Finding(Finding.Severity.FAULT, dependant.unit().label(), message));
  }
}
