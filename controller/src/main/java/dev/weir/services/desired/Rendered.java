package dev.weir.services.desired;

import dev.weir.engines.plan.DesiredState;
import dev.weir.values.manifest.ObjectId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The objects of an owner, as far as other owners care.
 *
 * @param declarations those that can change what other owners want
 */
public record Rendered(DesiredState.Known state, List<DesiredObject> declarations) {
  public static Rendered of(List<DesiredObject> objects) {
    Map<ObjectId, String> digests = new HashMap<>();
    objects.forEach(object -> digests.put(object.id(), object.digest()));
    return new Rendered(
        DesiredState.Known.of(digests),
        objects.stream().filter(object -> isDeclaration(object.id())).toList());
  }

  /**
   * About what the declarations take on the heap, which a prune holds for all other owners at once.
   */
  long heapSize() {
    return DesiredObject.heapSizeOf(declarations);
  }

  /**
   * Whether it may be an owner, a source or an owner's values. Any custom kind may be a Stack's.
   */
  public static boolean isDeclaration(ObjectId id) {
    return !id.isBuiltIn() || id.is("", "ConfigMap") || id.is("", "Secret");
  }
}
