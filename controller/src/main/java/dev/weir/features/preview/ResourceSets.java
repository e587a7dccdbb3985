package dev.weir.features.preview;

import dev.weir.engines.installation.FluxInstance;
import dev.weir.values.manifest.ObjectId;
import java.util.Collection;
import java.util.List;

/** The ResourceSets of flux-operator. A walk does not expand their templates. */
public final class ResourceSets {
  private ResourceSets() {}

  public static boolean isOne(ObjectId id) {
    return id.is(FluxInstance.GROUP, "ResourceSet");
  }

  public static boolean isInputProvider(ObjectId id) {
    return id.is(FluxInstance.GROUP, "ResourceSetInputProvider");
  }

  static List<RenderedObject> among(Collection<OwnerNode> units) {
    return units.stream()
        .flatMap(unit -> unit.output().items().stream())
        .filter(item -> isOne(item.id()))
        .toList();
  }

  static List<Finding> findings(Collection<OwnerNode> units) {
    return among(units).stream()
        .map(set ->
            new Finding(
                Finding.Severity.UNRESOLVED,
                set.label(),
                set.origin() + ": is not expanded, so the objects that it makes are not shown"))
        .distinct()
        .toList();
  }
}
