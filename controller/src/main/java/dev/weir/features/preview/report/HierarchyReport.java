package dev.weir.features.preview.report;

import dev.weir.features.preview.Address;
import dev.weir.features.preview.DependencyGraph;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.RenderedObject;
import dev.weir.values.tree.Digests;
import dev.weir.values.yaml.YamlWriter;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** The forms of a hierarchy. */
public final class HierarchyReport {
  private HierarchyReport() {}

  /** An owner's objects, each under a comment that names the owner. */
  public static String yaml(OwnerNode unit) {
    StringBuilder text = new StringBuilder();
    for (RenderedObject item : unit.output().items()) {
      text.append("---\n# Owner: ")
          .append(Escapes.line(unit.label()))
          .append(
              switch (item.role()) {
                case HOOK -> " (a hook)\n";
                case SKIPPED -> " (not applied)\n";
                case OBJECT, CRD -> "\n";
              });
      text.append(YamlWriter.MANIFESTS.write(item.withoutStandIns()));
    }
    return text.toString();
  }

  /** The name of an owner's file. It is one segment, and never starts with a dot. */
  public static String fileName(OwnerNode unit) {
    String name =
        Escapes.fileName(
            unit.label() + (unit.address().cluster().isEmpty() ? "" : unit.address().cluster()));
    return (name.length() > 200
            ? name.substring(0, 180) + "_" + Digests.sha256(name).substring(0, 12)
            : name)
        + ".yaml";
  }

  public static String tree(Hierarchy hierarchy) {
    Map<Optional<Address>, List<OwnerNode>> children =
        hierarchy.units().values().stream().collect(Collectors.groupingBy(OwnerNode::parent));
    StringBuilder text = new StringBuilder();
    branch(hierarchy.root(), "", children, text);
    return text.toString();
  }

  private static void branch(
      OwnerNode unit,
      String indent,
      Map<Optional<Address>, List<OwnerNode>> children,
      StringBuilder text) {
    int count = unit.output().items().size();
    text.append(Escapes.line(unit.label()))
        .append(
            unit.output().rendered()
                ? " (" + count + (count == 1 ? " object" : " objects")
                : " (not rendered")
        .append(unit.spec().path("suspend").asBoolean() ? ", suspended)\n" : ")\n");
    List<OwnerNode> below = children.getOrDefault(Optional.of(unit.address()), List.of());
    for (int i = 0; i < below.size(); i++) {
      boolean last = i == below.size() - 1;
      text.append(indent).append(last ? "└── " : "├── ");
      branch(below.get(i), indent + (last ? "    " : "│   "), children, text);
    }
  }

  /**
   * A solid arrow leads to what an owner creates, a dotted one to what it depends on. An object
   * that is not among the hierarchy's owners is shown, as a hexagon, only if an annotation concerns
   * it.
   */
  public static String mermaid(Hierarchy hierarchy) {
    Map<Object, String> ids = new HashMap<>();
    StringBuilder nodes = new StringBuilder("flowchart LR\n");
    for (OwnerNode unit : hierarchy.units().values()) {
      node(unit.address(), unit.label(), unit.isRelease() ? "([%s])" : "[%s]", ids, nodes);
    }
    Map<Address, List<OwnerNode>> claims = hierarchy.claims();
    StringBuilder arrows = new StringBuilder();
    BiFunction<Object, String, String> other =
        (key, label) -> {
          if (!ids.containsKey(key)) {
            String id = node(key, label, "{{%s}}", ids, nodes);
            for (OwnerNode owner :
                key instanceof Address at
                    ? claims.getOrDefault(at, List.of())
                    : List.<OwnerNode>of()) {
              arrows.append("  %s --> %s\n".formatted(ids.get(owner.address()), id));
            }
          }
          return Objects.requireNonNull(ids.get(key));
        };
    for (DependencyGraph.Dependant dependant : DependencyGraph.of(hierarchy).dependants()) {
      String id = other.apply(dependant.address(), dependant.manifest().label());
      Optional.ofNullable(hierarchy.units().get(dependant.address()))
          .flatMap(OwnerNode::parent)
          .ifPresent(parent -> arrows.append("  %s --> %s\n".formatted(ids.get(parent), id)));
      Set<String> targets = new LinkedHashSet<>();
      for (DependencyGraph.Edge edge : dependant.edges()) {
        Object key = edge.address().isPresent() ? edge.address().get() : edge.label();
        if (edge.isAnnotated() || ids.containsKey(key)) {
          targets.add(other.apply(key, edge.label()));
        }
      }
      targets.forEach(to -> arrows.append("  %s -. depends on .-> %s\n".formatted(id, to)));
    }
    return nodes.append(arrows).toString();
  }

  private static String node(
      Object key, String label, String shape, Map<Object, String> ids, StringBuilder text) {
    String id = "n" + ids.size();
    ids.put(key, id);
    text.append("  " + id + shape.replace("%s", "\"" + Escapes.mermaid(label) + "\"") + "\n");
    return id;
  }
}
