package dev.weir.features.preview;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.dependency.Dependency;
import dev.weir.engines.dependency.DependsOn;
import dev.weir.engines.dependency.KnownKind;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** What each owner of a hierarchy depends on, by {@code dependsOn} and by the annotation. */
public final class DependencyGraph {
  /**
   * One dependency.
   *
   * @param address empty if its kind is not known
   */
  public record Edge(String label, Optional<Address> address, boolean isAnnotated) {}

  /**
   * An owner, or a rendered object that has the annotation and may be a Stack's instance.
   *
   * @param unit that answers for it in findings: itself, or the one that renders it
   */
  public record Dependant(
      Address address, RenderedObject manifest, OwnerNode unit, List<Edge> edges) {}

  private final Map<Address, Dependant> dependants = new LinkedHashMap<>();
  private final List<Finding> findings = new ArrayList<>();
  private final Map<Address, RenderedObject> objects;
  private final Supplier<List<KnownKind>> served;
  private final Map<String, List<KnownKind>> kindsByCluster = new HashMap<>();

  /**
   * Reads all the owners.
   *
   * @param objects all that are rendered or given
   * @param served the kinds of the cluster, if one is read
   */
  DependencyGraph(
      Collection<OwnerNode> units,
      Map<Address, RenderedObject> objects,
      Supplier<List<KnownKind>> served) {
    this.objects = objects;
    this.served = served;
    units.forEach(unit -> add(unit.address(), unit.manifest(), unit));
    for (OwnerNode unit : units) {
      for (RenderedObject item : unit.output().items()) {
        if (DependsOn.annotationOf(item.body()).isBlank()
            || item.role() == RenderedObject.Role.SKIPPED
            || dependants.containsKey(unit.addressOf(item))) {
          continue;
        }
        ObjectId id = item.id();
        if (DependsOn.isOwnerKind(id)
            || !(id.isBuiltIn() || DependsOn.isOfWeir(id.group(), id.kind()))) {
          add(unit.addressOf(item), item, unit);
        } else {
          report(
              Finding.Severity.WARNING,
              unit,
              item,
              "the annotation %s does nothing on %s; put it on the owner that applies it"
                  .formatted(DependsOn.ANNOTATION, item.label()));
        }
      }
    }
  }

  public static DependencyGraph of(Hierarchy hierarchy) {
    return new DependencyGraph(hierarchy.units().values(), hierarchy.objects(), List::of);
  }

  /**
   * The faults of a change that removes an object on which an owner still depends. A missing owner
   * or source is left out, since that is a fault with no change to compare.
   */
  public static List<Finding> removedBetween(Hierarchy before, Hierarchy after) {
    Map<Address, List<OwnerNode>> claims = before.claims();
    DependencyGraph graph = of(after);
    List<Finding> faults = new ArrayList<>();
    for (Dependant dependant : graph.dependants()) {
      for (Edge edge : dependant.edges()) {
        edge.address()
            .filter(address -> !graph.objects.containsKey(address))
            .filter(address -> !DependsOn.isOfWeir(address.id().group(), address.id().kind()))
            .map(claims::get)
            // An owner that could not be rendered may still have it.
            .filter(owners ->
                owners.stream()
                    .flatMap(owner -> after.counterpartOf(owner).stream())
                    .allMatch(owner -> owner.output().rendered()))
            .ifPresent(_ ->
                faults.add(
                    new Finding(
                        Finding.Severity.FAULT,
                        dependant.unit().label(),
                        "depends on " + edge.label() + ", which this change removes")));
      }
    }
    return faults;
  }

  public Collection<Dependant> dependants() {
    return dependants.values();
  }

  Optional<Dependant> find(Address address) {
    return Optional.ofNullable(dependants.get(address));
  }

  /** What is wrong with the annotations themselves. */
  List<Finding> findings() {
    return findings;
  }

  private void add(Address address, RenderedObject manifest, OwnerNode unit) {
    List<Edge> edges = new ArrayList<>();
    for (ObjectId id : DependsOn.inSpec(manifest.body())) {
      edges.add(new Edge(id.toString(), Optional.of(new Address(address.cluster(), id)), false));
    }
    Dependant dependant = new Dependant(address, manifest, unit, edges);
    dependants.put(address, dependant);
    String text = DependsOn.annotationOf(manifest.body());
    if (Configs.holdsPlaceholder(text) || !text.equals(DependsOn.annotationOf(manifest.shown()))) {
      report(
          Finding.Severity.UNRESOLVED,
          unit,
          manifest,
          "the annotation %s was not checked, since a part of it is unknown or from a Secret"
              .formatted(DependsOn.ANNOTATION));
      return;
    }
    try {
      DependsOn.parse(text).forEach(entry -> edges.add(edgeOf(entry, dependant)));
    } catch (WeirException e) {
      report(Finding.Severity.FAULT, unit, manifest, WeirException.messageOf(e));
    }
  }

  private Edge edgeOf(Dependency entry, Dependant from) {
    JsonNode body = from.manifest().body();
    String target =
        DependsOn.deploysElsewhere(body)
            ? OwnerNode.targetOf(from.address(), body)
            : from.address().cluster();
    ObjectId id =
        entry.resolve(from.address().id().namespace(), () -> kindsIn(target)).orElse(null);
    if (id == null) {
      String hint = entry.hintAmong(kindsIn(target));
      report(
          hint.isEmpty() ? Finding.Severity.UNRESOLVED : Finding.Severity.FAULT,
          from.unit(),
          from.manifest(),
          "depends on %s, but no CRD or object of that kind is known%s".formatted(entry, hint));
      return new Edge(entry.toString(), Optional.empty(), true);
    }
    String cluster = DependsOn.isOfWeir(id.group(), id.kind()) ? from.address().cluster() : target;
    return new Edge(id.toString(), Optional.of(new Address(cluster, id)), true);
  }

  /** A CRD knows the scope better than an object does, so CRDs come first. */
  private List<KnownKind> kindsIn(String cluster) {
    return kindsByCluster.computeIfAbsent(
        cluster,
        _ -> {
          Set<KnownKind> defined = new LinkedHashSet<>();
          Set<KnownKind> used = new LinkedHashSet<>();
          objects.forEach((address, item) -> {
            ObjectId id = address.id();
            JsonNode spec = item.body().path("spec");
            if (address.cluster().equals(cluster) && id.isCrd()) {
              defined.add(
                  new KnownKind(
                      spec.path("group").asText(),
                      "",
                      spec.at("/names/kind").asText(),
                      !spec.path("scope").asText().equals("Cluster")));
            } else if (address.cluster().equals(cluster)) {
              used.add(new KnownKind(id.group(), "", id.kind(), !id.namespace().isEmpty()));
            }
          });
          defined.addAll(cluster.isEmpty() ? served.get() : List.of());
          defined.addAll(used);
          return List.copyOf(defined);
        });
  }

  private void report(
      Finding.Severity severity, OwnerNode unit, RenderedObject manifest, String message) {
    findings.add(new Finding(severity, unit.label(), manifest.origin() + ": " + message));
  }
}
