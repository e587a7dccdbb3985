package dev.weir.features.preview;

import dev.weir.engines.installation.Arguments;
import dev.weir.values.tree.Tree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Stream;

/**
 * The result of a walk.
 *
 * @param units each before those that it creates, so the first is the root
 * @param findings the gravest first
 * @param flags of {@code weir run}, with which it was rendered
 * @param checkout the files of the revision
 */
public record Hierarchy(
    SequencedMap<Address, OwnerNode> units,
    List<Finding> findings,
    Arguments flags,
    Tree checkout) {
  public OwnerNode root() {
    return units.firstEntry().getValue();
  }

  Hierarchy plus(List<Finding> more) {
    return new Hierarchy(
        units,
        Stream.concat(findings.stream(), more.stream())
            .sorted(Comparator.comparing(Finding::severity))
            .toList(),
        flags,
        checkout);
  }

  /** The first of the rendered objects that has this KIND/NAMESPACE/NAME. */
  Optional<RenderedObject> find(String name) {
    return units.values().stream()
        .flatMap(unit -> unit.output().items().stream())
        .filter(item -> item.id().toString().equals(name))
        .findFirst();
  }

  public boolean has(Finding.Severity severity) {
    return findings.stream().anyMatch(finding -> finding.severity() == severity);
  }

  /** Each rendered object, as the first of its owners wants it. */
  public Map<Address, RenderedObject> objects() {
    Map<Address, RenderedObject> objects = new LinkedHashMap<>();
    for (OwnerNode unit : units.values()) {
      unit.output().items().forEach(item -> objects.putIfAbsent(unit.addressOf(item), item));
    }
    return objects;
  }

  /** The owner at an address. A root stands for that of another walk, whatever their names. */
  public Optional<OwnerNode> counterpartOf(OwnerNode unit) {
    return Optional.ofNullable(units.get(unit.address()))
        .or(() -> Optional.of(root()).filter(_ -> unit.parent().isEmpty()));
  }

  /** Who wants each object, the first of them first. A hook is nobody's. */
  public Map<Address, List<OwnerNode>> claims() {
    Map<Address, List<OwnerNode>> claims = new LinkedHashMap<>();
    for (OwnerNode unit : units.values()) {
      for (RenderedObject item : unit.output().items()) {
        if (item.role() != RenderedObject.Role.HOOK) {
          claims.computeIfAbsent(unit.addressOf(item), _ -> new ArrayList<>()).add(unit);
        }
      }
    }
    return claims;
  }
}
