package dev.weir.engines.plan;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One entry of an object's {@code metadata.managedFields}: who set which fields.
 *
 * @param object the object that the entry is from, since an entry names list items by their keys
 */
public record FieldOwner(JsonNode entry, JsonNode object) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** All but those who wrote the status. */
  public static List<FieldOwner> allOf(JsonNode object) {
    return object
        .path("metadata")
        .path("managedFields")
        .valueStream()
        .filter(entry -> !entry.path("subresource").asText().equals("status"))
        .map(entry -> new FieldOwner(entry, object))
        .toList();
  }

  public static List<FieldOwner> of(JsonNode object, JsonPointer field) {
    return allOf(object).stream().filter(owner -> owner.owns(field)).toList();
  }

  /** Who set a field, unless an owner of this kind did, or nobody is on record. */
  public static Optional<FieldOwner> otherThan(OwnerKind kind, JsonNode object, JsonPointer field) {
    List<FieldOwner> owners = of(object, field);
    return owners.stream().anyMatch(owner -> owner.is(kind))
        ? Optional.empty()
        : owners.stream().findFirst();
  }

  public String manager() {
    return entry.path("manager").asText();
  }

  /** What the helm command wrote for a release is the release's own. */
  public boolean is(OwnerKind kind) {
    return manager().equals(kind.fieldManager())
        || (kind.equals(OwnerKind.HELM_RELEASE) && manager().equals("helm"));
  }

  public boolean isKubectl() {
    return manager().startsWith("kubectl");
  }

  public boolean isApply() {
    return entry.path("operation").asText().equals("Apply");
  }

  /** Empty for a write to the object itself. */
  public String subresource() {
    return entry.path("subresource").asText("");
  }

  /** Whether it set the field, or something below it. */
  public boolean owns(JsonPointer field) {
    return covers(entry.path("fieldsV1"), object, field);
  }

  /** The fields that it set and that have no fields of its own below them. */
  public List<JsonPointer> fields() {
    List<JsonPointer> fields = new ArrayList<>();
    collect(entry.path("fieldsV1"), object, JsonPointer.empty(), fields);
    return fields;
  }

  private static void collect(JsonNode set, JsonNode value, JsonPointer at, List<JsonPointer> all) {
    for (Map.Entry<String, JsonNode> member : set.properties()) {
      Optional<JsonPointer> step =
          member.getKey().startsWith("f:")
              ? Optional.of(JsonPointer.empty().appendProperty(member.getKey().substring(2)))
              : IntStream.range(0, value.isArray() ? value.size() : 0)
                  .filter(index -> namesItem(member.getKey(), value.path(index)))
                  .mapToObj(JsonPointer.empty()::appendIndex)
                  .findFirst();
      if (step.isPresent() && member.getValue().isEmpty()) {
        all.add(at.append(step.get()));
      } else if (step.isPresent()) {
        collect(member.getValue(), value.at(step.get()), at.append(step.get()), all);
      }
    }
  }

  private static boolean covers(JsonNode set, JsonNode value, JsonPointer path) {
    if (path.matches() || set.isMissingNode()) {
      return !set.isMissingNode();
    }
    if (!value.isArray()) {
      String name = path.getMatchingProperty();
      return covers(set.path("f:" + name), value.path(name), path.tail());
    }
    JsonNode item = value.path(path.getMatchingIndex());
    return set.propertyStream()
        .anyMatch(member ->
            namesItem(member.getKey(), item) && covers(member.getValue(), item, path.tail()));
  }

  /** An item is named by its keys, as in {@code k:{"name":"web"}}, or by its value. */
  public static boolean namesItem(String member, JsonNode item) {
    try {
      if (member.startsWith("v:")) {
        return JSON.readTree(member.substring(2)).equals(item);
      }
      return member.startsWith("k:")
          && JSON.readTree(member.substring(2))
              .propertyStream()
              .allMatch(key -> item.path(key.getKey()).equals(key.getValue()));
    } catch (JsonProcessingException _) {
      return false;
    }
  }
}
