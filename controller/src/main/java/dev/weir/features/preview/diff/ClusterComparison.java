package dev.weir.features.preview.diff;

import dev.weir.engines.diff.FieldChange;
import dev.weir.engines.plan.MassRemovalRule;
import dev.weir.features.preview.Address;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.RenderedObject;
import dev.weir.features.preview.diff.ClusterDiff.Difference;
import dev.weir.features.preview.diff.ClusterDiff.Entry;
import dev.weir.features.preview.diff.Unseen.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares the renders of two clusters, object by object. Neither turns into the other. */
public final class ClusterComparison {
  /** A hook that the server names has only its {@code generateName}. */
  private record Key(Address address, String generateName) {}

  private record Owned(OwnerNode owner, RenderedObject item) {}

  private final Hierarchy first;
  private final Hierarchy second;
  private final String secondName;

  private ClusterComparison(Hierarchy first, Hierarchy second, String secondName) {
    this.first = first;
    this.second = second;
    this.secondName = secondName;
  }

  public static ClusterDiff of(
      String firstName, Hierarchy first, String secondName, Hierarchy second) {
    List<Entry> objects = new ClusterComparison(first, second, secondName).objects();
    List<Unseen> unseen =
        new BlindSpots(first, second, _ -> true)
            .find().stream().map(ClusterComparison::timeless).toList();
    return new ClusterDiff(
        new ClusterDiff.Side(firstName, first.findings()),
        new ClusterDiff.Side(secondName, second.findings()),
        objects,
        unseen);
  }

  private static Unseen timeless(Unseen one) {
    Reason reason =
        switch (one.reason()) {
          case NOT_RENDERED_BEFORE, REMOVED -> Reason.NOT_RENDERED;
          default -> one.reason();
        };
    return new Unseen(one.subject(), reason, one.differences(), one.causes(), false);
  }

  private List<Entry> objects() {
    Map<Key, Owned> left = objectsOf(first);
    Map<Key, Owned> right = objectsOf(second);
    List<Entry> entries = new ArrayList<>();
    Map<Key, Owned> unpaired = new LinkedHashMap<>();
    Map<Key, Owned> onlyLeft = new LinkedHashMap<>();
    left.forEach((key, one) ->
        Optional.ofNullable(right.remove(key))
            .ifPresentOrElse(
                other -> compare(one, other).ifPresent(entries::add),
                () -> unpaired.put(key, one)));
    unpaired.forEach((key, one) ->
        withOtherHash(key, right)
            .map(right::remove)
            .ifPresentOrElse(
                other -> compare(one, other).ifPresent(entries::add),
                () -> onlyLeft.put(key, one)));
    Stream.concat(
            onlyIn(Difference.ONLY_IN_FIRST, onlyLeft, first, second),
            onlyIn(Difference.ONLY_IN_SECOND, right, second, first))
        .forEach(entries::add);
    entries.sort(
        Comparator.comparing(Entry::owner)
            .thenComparing(Entry::difference)
            .thenComparing(Entry::object));
    return entries;
  }

  private static Map<Key, Owned> objectsOf(Hierarchy hierarchy) {
    Map<Key, Owned> objects = new LinkedHashMap<>();
    for (OwnerNode unit : hierarchy.units().values()) {
      for (RenderedObject item : unit.output().items()) {
        objects.putIfAbsent(
            new Key(unit.addressOf(item), item.body().at("/metadata/generateName").asText()),
            new Owned(unit, item));
      }
    }
    return objects;
  }

  /** The same generated ConfigMap or Secret with another content. */
  private static Optional<Key> withOtherHash(Key key, Map<Key, Owned> others) {
    return MassRemovalRule.stemOf(key.address().id())
        .flatMap(stem ->
            others.keySet().stream()
                .filter(other -> other.address().cluster().equals(key.address().cluster()))
                .filter(
                    other -> MassRemovalRule.stemOf(other.address().id()).equals(Optional.of(stem)))
                .findFirst());
  }

  private Optional<Entry> compare(Owned one, Owned other) {
    List<FieldChange> fields =
        FieldChange.between(
            RenderedBaseline.withoutEmptyFields(one.item().shown()),
            RenderedBaseline.withoutEmptyFields(other.item().shown()));
    boolean sameOwner =
        second
            .counterpartOf(one.owner())
            .map(OwnerNode::address)
            .equals(Optional.of(other.owner().address()));
    if (fields.isEmpty() && sameOwner) {
      return Optional.empty();
    }
    List<String> details = new ArrayList<>();
    if (!sameOwner) {
      details.add("belongs to %s in %s".formatted(other.owner().label(), secondName));
    }
    if (!fields.isEmpty() && (one.item().isSealed() || other.item().isSealed())) {
      details.add("encrypted, so the values may be equal");
    }
    return Optional.of(
        new Entry(
            Difference.DIFFERS,
            one.owner().label(),
            one.item().label(),
            String.join("; ", details),
            fields,
            Highlights.isRendered(other.owner().addressOf(other.item()), second)
                ? List.of()
                : ImageChange.among(
                    fields, Optional.of(one.item().shown()), other.item().shown())));
  }

  /** An object is not missing from a cluster in which its owner could not be rendered. */
  private static Stream<Entry> onlyIn(
      Difference side, Map<Key, Owned> objects, Hierarchy own, Hierarchy other) {
    return objects.values().stream()
        .filter(one -> !BlindSpots.isHidden(one.owner(), own, other))
        .map(one ->
            new Entry(side, one.owner().label(), one.item().label(), "", List.of(), List.of()));
  }
}
