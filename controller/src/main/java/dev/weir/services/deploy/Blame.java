package dev.weir.services.deploy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.plan.FieldOwner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.values.tree.TreePath;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Tells who made an object differ from its manifest.
 *
 * @param applied the object as a dry run of the manifest leaves it
 */
record Blame(OwnerKind kind, JsonNode live, JsonNode applied) {
  private static final String NOBODY = "an unrecorded manager";

  /**
   * The fields that the apply would change. If the object was written between the dry run and the
   * read, only the manifest's own fields can be compared: the rest may be a controller's reaction.
   */
  List<JsonPointer> fields() {
    List<JsonPointer> fields = Differences.fieldsBetween(live, applied);
    if (live.at("/metadata/resourceVersion").equals(applied.at("/metadata/resourceVersion"))) {
      return fields;
    }
    List<JsonPointer> ours = new ArrayList<>(oursIn(live));
    ours.addAll(oursIn(applied));
    return fields.stream()
        .filter(field -> ours.stream().anyMatch(own -> overlap(own, field)))
        .toList();
  }

  /** By manager, the fields that it has changed. Removing a field leaves no record of who did. */
  Map<String, List<JsonPointer>> changes(List<JsonPointer> fields) {
    List<JsonPointer> ours = oursIn(applied);
    Map<String, List<JsonPointer>> changes = new TreeMap<>();
    List<JsonPointer> unexplained = new ArrayList<>(fields);
    for (FieldOwner other : FieldOwner.allOf(live)) {
      List<JsonPointer> taken =
          other.is(kind)
              ? List.of()
              : other.fields().stream()
                  .filter(
                      field -> ours.contains(field) && !live.at(field).equals(applied.at(field)))
                  .toList();
      List<JsonPointer> changed =
          fields.stream()
              .filter(field -> taken.stream().anyMatch(own -> overlap(own, field)))
              .toList();
      if (!changed.isEmpty()) {
        changes.computeIfAbsent(other.manager(), _ -> new ArrayList<>()).addAll(changed);
        unexplained.removeAll(changed);
      }
    }
    if (!unexplained.isEmpty()) {
      changes.put(NOBODY, unexplained);
    }
    return changes;
  }

  static boolean isAllOnRecord(Map<String, List<JsonPointer>> changes) {
    return !changes.containsKey(NOBODY);
  }

  /** By manager, the fields that the manifest lacks and that a takeover would remove. */
  Map<String, List<JsonPointer>> additions(Takeover takeover, Set<JsonPointer> kept) {
    List<FieldOwner> ours =
        FieldOwner.allOf(applied).stream()
            .filter(owner -> owner.is(kind) && owner.isApply())
            .toList();
    Map<String, List<JsonPointer>> additions = new TreeMap<>();
    for (FieldOwner entry : takeover.entriesOf(live)) {
      entry.fields().stream()
          .filter(field -> !kept.contains(field))
          .filter(field -> ours.stream().noneMatch(owner -> owner.owns(field)))
          .forEach(field ->
              additions.computeIfAbsent(entry.manager(), _ -> new ArrayList<>()).add(field));
    }
    return additions;
  }

  /** Such as "kubectl-edit changed spec.replicas". */
  List<String> describe(String verb, Map<String, List<JsonPointer>> byManager) {
    return byManager.entrySet().stream()
        .map(entry -> entry.getKey() + " " + verb + " " + nameOf(entry.getValue()))
        .toList();
  }

  String nameOf(List<JsonPointer> fields) {
    return Differences.summaryOf(
        fields.stream().map(field -> Differences.pathOf(field, live)).toList());
  }

  private List<JsonPointer> oursIn(JsonNode object) {
    return FieldOwner.allOf(object).stream()
        .filter(owner -> owner.is(kind))
        .flatMap(owner -> owner.fields().stream())
        .toList();
  }

  private static boolean overlap(JsonPointer one, JsonPointer other) {
    return TreePath.overlap(one.toString(), other.toString());
  }
}
