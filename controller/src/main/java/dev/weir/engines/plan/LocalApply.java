package dev.weir.engines.plan;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Works out what a server-side apply makes of a live object, for when the API server refuses to.
 *
 * <p>It has no schema: it learns from {@code managedFields} which lists merge by key, and takes
 * every map for one that merges. So its result is good for a dry run, and is never to be stored.
 */
public final class LocalApply {
  /**
   * A field of the live object, with the part of each manager's field set that is about it.
   *
   * @param sets by entry of {@code managedFields}; only of those that have the field
   */
  private record Place(JsonPointer field, List<String> members, List<FieldSet> sets) {
    Place field(String name) {
      return below(field.appendProperty(name), "f:" + name);
    }

    /** Empty if no manager names the item, as in a list that is replaced whole. */
    Optional<Place> item(int index, JsonNode item) {
      return sets.stream()
          .flatMap(set -> set.fields().propertyStream().map(Map.Entry::getKey))
          .filter(member -> FieldOwner.namesItem(member, item))
          .findFirst()
          .map(member -> below(field.appendIndex(index), member));
    }

    boolean isOnlyOurs() {
      return !sets.isEmpty() && sets.stream().allMatch(FieldSet::isOurs);
    }

    private Place below(JsonPointer child, String member) {
      return new Place(
          child,
          Stream.concat(members.stream(), Stream.of(member)).toList(),
          sets.stream()
              .filter(set -> set.fields().has(member))
              .map(set -> new FieldSet(set.manager(), set.isOurs(), set.fields().path(member)))
              .toList());
    }
  }

  private record FieldSet(String manager, boolean isOurs, JsonNode fields) {}

  private final Collection<Leftover> without;
  private final List<Leftover> leftovers = new ArrayList<>();
  private final Map<JsonPointer, JsonNode> retyped = new LinkedHashMap<>();
  private final ObjectNode result;

  /** Applies the manifest as this field manager, and drops some leftovers too. */
  public LocalApply(
      JsonNode manifest, JsonNode live, String fieldManager, Collection<Leftover> without) {
    this.without = without;
    List<FieldSet> sets =
        FieldOwner.allOf(live).stream()
            .map(owner ->
                new FieldSet(
                    owner.manager(),
                    owner.isApply() && owner.manager().equals(fieldManager),
                    owner.entry().path("fieldsV1")))
            .toList();
    this.result = mergeMaps(manifest, live, new Place(JsonPointer.empty(), List.of(), sets));
  }

  /** It shares nodes with the manifest and the live object, so copy it to change it. */
  public ObjectNode result() {
    return result;
  }

  /** Each one that stays, and the fields of those that are maps. */
  public List<Leftover> leftovers() {
    return leftovers;
  }

  /** The manifest's values for the live fields that have a value of another type. */
  public Map<JsonPointer, JsonNode> retyped() {
    return retyped;
  }

  private JsonNode merge(JsonNode wanted, JsonNode live, Place at) {
    if (wanted.getNodeType() != live.getNodeType()) {
      retyped.put(at.field(), wanted);
      return wanted;
    }
    return wanted.isObject()
        ? mergeMaps(wanted, live, at)
        : wanted.isArray() ? mergeLists(wanted, live, at) : wanted;
  }

  private ObjectNode mergeMaps(JsonNode wanted, JsonNode live, Place at) {
    ObjectNode merged = JsonNodeFactory.instance.objectNode();
    live.forEachEntry((name, value) -> {
      if (wanted.has(name)) {
        merged.set(name, merge(wanted.path(name), value, at.field(name)));
      } else {
        remainderOf(value, at.field(name), true).ifPresent(rest -> merged.set(name, rest));
      }
    });
    wanted.forEachEntry(merged::putIfAbsent);
    return merged;
  }

  private ArrayNode mergeLists(JsonNode wanted, JsonNode live, Place at) {
    ArrayNode merged = JsonNodeFactory.instance.arrayNode();
    wanted.forEach(merged::add);
    for (int index = 0; index < live.size(); index++) {
      JsonNode item = live.path(index);
      at.item(index, item)
          .ifPresent(place -> {
            for (int match = 0; match < wanted.size(); match++) {
              if (FieldOwner.namesItem(place.members().getLast(), wanted.path(match))) {
                merged.set(match, merge(wanted.path(match), item, place));
                return;
              }
            }
            remainderOf(item, place, true).ifPresent(merged::add);
          });
    }
    return merged;
  }

  /** What stays of a value that the manifest lacks. */
  private Optional<JsonNode> remainderOf(JsonNode value, Place at, boolean isOutermost) {
    if (at.isOnlyOurs() || without.stream().anyMatch(gone -> gone.field().equals(at.field()))) {
      return Optional.empty();
    }
    List<String> managers =
        at.sets().stream().filter(set -> !set.isOurs()).map(FieldSet::manager).distinct().toList();
    Leftover leftover =
        new Leftover(
            at.field(),
            at.members(),
            managers,
            isOutermost,
            at.sets().stream().anyMatch(set -> hasItems(set.fields())));
    leftovers.add(leftover);
    if (!value.isObject() || leftover.isItem()) {
      return Optional.of(value);
    }
    ObjectNode rest = JsonNodeFactory.instance.objectNode();
    value.forEachEntry((name, child) ->
        remainderOf(child, at.field(name), false).ifPresent(kept -> rest.set(name, kept)));
    return Optional.of(rest);
  }

  private static boolean hasItems(JsonNode set) {
    return set.propertyStream()
        .anyMatch(member -> member.getKey().startsWith("k:") || hasItems(member.getValue()));
  }
}
