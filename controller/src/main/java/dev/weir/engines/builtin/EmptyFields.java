package dev.weir.engines.builtin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Treats the empty fields of a built-in kind as Flux does, which reads an object into its Go type
 * and writes it out again. To server-side apply, {@code caBundle: ""} means "this field is mine and
 * must be empty", which wipes what an injector wrote. Its author meant "not set".
 *
 * <ul>
 *   <li>An optional field is left out if it is null, or if it is no pointer and is {@code ""},
 *       {@code 0}, {@code false}, or a list or map with no entries.
 *   <li>Any other null becomes the zero of its type, also in lists and maps.
 *   <li>A kind or field that the {@link TypeTable} lacks, or a value of the wrong type, stays.
 * </ul>
 *
 * <p>Go also writes fields that the manifest lacks. Those that merge, such as {@code resources:
 * {}}, we call placeholders. The others, such as {@code targetPort: 0}, are not added, because they
 * would overwrite what somebody else has set.
 */
public final class EmptyFields {
  /** What to do about placeholders. */
  public enum Placeholders {
    AS_WRITTEN,
    /**
     * For the field manager of Flux's kustomize-controller, which owns them. An apply without them
     * would remove what the server has put inside, such as the labels of a Job's pods.
     */
    ADDED,
    /** For comparing two manifests, since a placeholder makes no difference to the object. */
    REMOVED
  }

  /**
   * A field that was left out.
   *
   * @param path the names and list indexes that lead to it
   * @param merges applying it as written would not have overwritten anything
   * @param pointer {@code {}} would not have been left out
   */
  public record Omitted(List<String> path, JsonNode written, boolean merges, boolean pointer) {}

  private final Placeholders placeholders;
  private final List<String> path = new ArrayList<>();
  private final List<Omitted> omitted = new ArrayList<>();

  private EmptyFields(Placeholders placeholders) {
    this.placeholders = placeholders;
  }

  /** Changes the object in place, and gives the fields that it has left out. */
  public static List<Omitted> normalize(ObjectNode object, Placeholders placeholders) {
    EmptyFields walk = new EmptyFields(placeholders);
    walk.visitStruct(
        object, object.path("apiVersion").asText() + "." + object.path("kind").asText());
    leaveAggregatedRules(object);
    return walk.omitted;
  }

  /**
   * The one optional field that Go does not mark so. Flux wipes an aggregated role's rules at every
   * interval, and Kubernetes puts them back. We would fight over them without a pause.
   */
  private static void leaveAggregatedRules(ObjectNode object) {
    JsonNode rules = object.path("rules");
    if (object.hasNonNull("aggregationRule")
        && ObjectId.of(object).is("rbac.authorization.k8s.io", "ClusterRole")
        && (rules.isNull() || (rules.isArray() && rules.isEmpty()))) {
      object.remove("rules");
    }
  }

  private JsonNode visit(String step, JsonNode value, Type type) {
    JsonNode node = value.isNull() ? type.zero() : value;
    path.add(step);
    switch (type instanceof Type.Pointer(Type target) ? target : type) {
      case Type.Struct(String name) when node instanceof ObjectNode struct -> {
        visitStruct(struct, name);
        if (placeholders == Placeholders.ADDED
            && type instanceof Type.Pointer
            && struct.isEmpty()) {
          addRequiredFields(struct, name);
        }
      }
      case Type.MapOf(Type item) when node instanceof ObjectNode map ->
          map.properties()
              .forEach(entry -> entry.setValue(visit(entry.getKey(), entry.getValue(), item)));
      case Type.ListOf(Type item) when node instanceof ArrayNode list -> {
        for (int i = 0; i < list.size(); i++) {
          list.set(i, visit(Integer.toString(i), list.get(i), item));
        }
      }
      default -> {}
    }
    path.removeLast();
    return node;
  }

  private void visitStruct(ObjectNode struct, String name) {
    Map<String, TypeTable.Field> fields = TypeTable.fieldsOf(name);
    if (placeholders == Placeholders.ADDED) {
      fields.forEach((key, field) -> {
        if (hasPlaceholder(field) && !struct.has(key)) {
          struct.putNull(key);
        }
      });
    }
    for (Iterator<Map.Entry<String, JsonNode>> entries = struct.properties().iterator();
        entries.hasNext(); ) {
      Map.Entry<String, JsonNode> entry = entries.next();
      TypeTable.Field field = fields.get(entry.getKey());
      if (field != null && !keeps(entry, field)) {
        entries.remove();
      }
    }
  }

  /**
   * For a struct written as {@code {}}, such as {@code podFailurePolicy}. Flux owns its required
   * fields, and an apply that removes the last field of a struct makes the struct itself null.
   */
  private static void addRequiredFields(ObjectNode struct, String name) {
    TypeTable.fieldsOf(name)
        .forEach((key, field) -> {
          if (!field.optional()) {
            struct.set(key, field.type().zero());
          }
        });
  }

  /** Normalizes one field, and says whether it stays. */
  private boolean keeps(Map.Entry<String, JsonNode> entry, TypeTable.Field field) {
    Type type = field.type();
    JsonNode written = entry.getValue();
    JsonNode value = visit(entry.getKey(), written, type);
    if (field.optional() && (value.isNull() || type.isEmpty(value))) {
      List<String> place = new ArrayList<>(path);
      place.add(entry.getKey());
      omitted.add(new Omitted(place, written, field.merges(), type instanceof Type.Pointer));
      return false;
    }
    entry.setValue(value);
    return !(placeholders == Placeholders.REMOVED
        && hasPlaceholder(field)
        && (value.equals(type.zero()) || type.isEmpty(value)));
  }

  /** Go writes a struct that is not behind a pointer even if it is optional. */
  private static boolean hasPlaceholder(TypeTable.Field field) {
    return field.merges() && (!field.optional() || field.type() instanceof Type.Struct);
  }
}
