package dev.weir.features.preview;

import dev.weir.api.meta.ApiKind;
import dev.weir.values.fault.Location;
import dev.weir.values.manifest.Manifest;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * The objects that a round of the walk can refer to: those rendered so far, then those given, then
 * the cluster's.
 */
final class ObjectIndex {
  private final Map<Address, RenderedObject> objects;
  private final BiConsumer<Address, RenderedObject> onFound;
  private final Optional<LiveCluster> cluster;
  private final Kinds kinds;

  ObjectIndex(
      Collection<OwnerNode> units,
      List<RenderedObject> given,
      Kinds kinds,
      Optional<LiveCluster> cluster) {
    this.objects = new LinkedHashMap<>();
    this.onFound = (_, _) -> {};
    this.kinds = kinds;
    this.cluster = cluster;
    for (OwnerNode unit : units) {
      for (RenderedObject item : unit.output().items()) {
        Address address = unit.addressOf(item);
        objects.putIfAbsent(address, item);
        kinds.learn(unit.address(), address, item);
      }
    }
    for (RenderedObject item : given) {
      Address address = new Address("", item.id());
      // What is given may be the plain form of a Secret that is encrypted in Git.
      objects.merge(address, item, (rendered, plain) -> rendered.isSealed() ? plain : rendered);
      kinds.learn(address, address, item);
    }
  }

  private ObjectIndex(ObjectIndex index, BiConsumer<Address, RenderedObject> onFound) {
    this.objects = index.objects;
    this.onFound = onFound;
    this.kinds = index.kinds;
    this.cluster = index.cluster;
  }

  /** The same index, which tells of each object that {@link #find} returns. */
  ObjectIndex telling(BiConsumer<Address, RenderedObject> listener) {
    return new ObjectIndex(this, listener);
  }

  Kinds kinds() {
    return kinds;
  }

  Map<Address, RenderedObject> known() {
    return Collections.unmodifiableMap(objects);
  }

  /** The known objects of a kind in the namespace of another. */
  List<RenderedObject> all(ApiKind<?> kind, Address beside) {
    return objects.entrySet().stream()
        .filter(entry ->
            entry
                .getKey()
                .equals(
                    beside.resolve(kind.group(), kind.kind(), null, entry.getKey().id().name())))
        .map(Map.Entry::getValue)
        .toList();
  }

  Optional<RenderedObject> find(Address address) {
    Optional<RenderedObject> found = lookUp(address);
    found.ifPresent(item -> onFound.accept(address, item));
    return found;
  }

  private Optional<RenderedObject> lookUp(Address address) {
    Optional<RenderedObject> known = Optional.ofNullable(objects.get(address));
    if (known.filter(item -> !item.isSealed()).isPresent()) {
      return known;
    }
    return cluster
        .filter(_ -> address.cluster().isEmpty())
        .flatMap(live -> live.get(address.id()))
        .map(
            body -> RenderedObject.given(new Manifest(body.deepCopy(), Location.of("the cluster"))))
        .or(() -> known);
  }
}
