package dev.weir.features.preview;

import dev.weir.engines.installation.FluxInstance;
import dev.weir.values.manifest.ObjectId;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The ResourceSets of flux-operator. A walk does not expand their templates. */
public final class ResourceSets {
  private ResourceSets() {}

  public static Map<Address, RenderedObject> among(Collection<OwnerNode> units) {
    Map<Address, RenderedObject> sets = new LinkedHashMap<>();
    for (OwnerNode unit : units) {
      unit.output().items().stream()
          .filter(item -> item.id().is(FluxInstance.GROUP, "ResourceSet"))
          .forEach(item -> sets.putIfAbsent(unit.addressOf(item), item));
    }
    return sets;
  }

  public static boolean isInputProvider(ObjectId id) {
    return id.is(FluxInstance.GROUP, "ResourceSetInputProvider");
  }

  static List<Finding> findings(Collection<OwnerNode> units) {
    return among(units).values().stream()
        .map(set ->
            new Finding(
                Finding.Severity.UNRESOLVED,
                set.label(),
                set.origin() + ": is not expanded, so the objects that it makes are not shown"))
        .toList();
  }
}
