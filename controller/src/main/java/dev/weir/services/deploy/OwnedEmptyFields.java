package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.builtin.EmptyFields;
import dev.weir.engines.plan.FieldOwner;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The empty fields that we leave out of a manifest, but that our field manager owns, because Helm
 * or an earlier Weir applied them as written. An apply without such a field removes it, and with it
 * what the server has put there. So it goes back into the body in two cases:
 *
 * <ul>
 *   <li>It merges, as {@code labels: {}} in a Job's template does. Applied as written, it leaves
 *       the server's entries alone.
 *   <li>Removing it is refused, and the server would give a new object the same value, as with
 *       {@code storageClassName: null} and a default class. The live value is applied.
 * </ul>
 *
 * <p>Otherwise the value may be one that the manifest used to have, and it must go.
 */
public final class OwnedEmptyFields {
  /** An omitted field that our manager owns as a whole, and the value that it has. */
  private record Owned(EmptyFields.Omitted field, JsonNode value) {}

  private final ObjectNode body;
  private final String manager;
  private final String uid;
  private final List<Owned> owned;
  private @Nullable JsonNode twin;

  /** Takes a normalized body, which {@link #dryRun} may change, and what was left out of it. */
  public OwnedEmptyFields(
      ObjectNode body, List<EmptyFields.Omitted> omitted, JsonNode live, String manager) {
    this.body = body;
    this.manager = manager;
    this.uid = KubeJson.uidOf(live);
    JsonNode ours = appliedBy(manager, live);
    this.owned = omitted.stream().flatMap(field -> find(field, ours, live).stream()).toList();
  }

  /**
   * The result of a dry run of the body, with the fields put back that must be.
   *
   * @param tried the result for the body as it was given, if that is known
   * @param apply makes a dry run of the body as it then is
   */
  public ObjectNode dryRun(
      KubeClient kube, ObjectRef ref, Optional<ObjectNode> tried, Supplier<ObjectNode> apply) {
    List<Owned> merging =
        owned.stream()
            .filter(each -> each.field().merges())
            // A pointer that is null now may have been {} before, and then it must go.
            .filter(each -> !each.field().pointer() || isGivenToNewObjects(each, kube, ref))
            .toList();
    merging.forEach(each -> putBack(each.field(), each.field().written()));
    try {
      return tried.filter(_ -> merging.isEmpty()).orElseGet(apply);
    } catch (KubeException refusal) {
      List<Owned> defaulted =
          owned.stream()
              .filter(each -> refusal.code() == 422 && !each.field().merges())
              .filter(each -> isGivenToNewObjects(each, kube, ref))
              .toList();
      if (defaulted.isEmpty()) {
        throw refusal;
      }
      defaulted.forEach(each -> putBack(each.field(), each.value()));
      return apply.get();
    }
  }

  /** Asks by a dry run that creates the object under another name. One answer serves all fields. */
  private boolean isGivenToNewObjects(Owned field, KubeClient kube, ObjectRef ref) {
    if (twin == null) {
      ObjectNode copy = body.deepCopy();
      copy.withObjectProperty("metadata").put("generateName", ref.name() + "-").remove("name");
      try {
        twin = kube.dryRun().create(ref.type(), ref.namespace(), copy, manager);
      } catch (KubeException refusal) {
        if (refusal.code() == 0 || refusal.code() >= 500) {
          throw refusal;
        }
        twin = MissingNode.getInstance();
      }
    }
    // A Job's selector holds the Job's own uid.
    String given = at(twin, field.field().path()).toString();
    return !twin.isMissingNode()
        && given.replace(KubeJson.uidOf(twin), uid).equals(field.value().toString());
  }

  private void putBack(EmptyFields.Omitted field, JsonNode value) {
    List<String> path = field.path();
    if (at(body, path.subList(0, path.size() - 1)) instanceof ObjectNode parent) {
      parent.putIfAbsent(path.getLast(), value);
    }
  }

  /** Follows a field's path through the body, the manager's field set and the live object. */
  private Optional<Owned> find(EmptyFields.Omitted field, JsonNode ours, JsonNode live) {
    JsonNode wanted = body;
    JsonNode fields = ours;
    JsonNode actual = live;
    for (String step : field.path()) {
      boolean inList = wanted.isArray();
      wanted = at(wanted, List.of(step));
      if (inList) {
        // The live list may have more items, or another order.
        String key = keyOf(wanted, fields);
        fields = fields.path(key);
        actual = itemWith(key, actual);
      } else {
        fields = fields.path("f:" + step);
        actual = actual.path(step);
      }
    }
    boolean hasValue = actual.isValueNode() ? !actual.isNull() : !actual.isEmpty();
    return fields.isObject() && fields.isEmpty() && hasValue
        ? Optional.of(new Owned(field, actual))
        : Optional.empty();
  }

  private static JsonNode appliedBy(String manager, JsonNode live) {
    return live.at("/metadata/managedFields")
        .valueStream()
        .filter(entry -> ManagedFields.isApplyOf(entry, manager) && !entry.has("subresource"))
        .findFirst()
        .orElse(MissingNode.getInstance())
        .path("fieldsV1");
  }

  /** A list item's name in a field set, such as {@code k:{"name":"web"}}; empty if it has none. */
  private static String keyOf(JsonNode item, JsonNode fields) {
    return fields
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(key -> FieldOwner.namesItem(key, item))
        .findFirst()
        .orElse("");
  }

  private static JsonNode itemWith(String key, JsonNode list) {
    return list.valueStream()
        .filter(item -> FieldOwner.namesItem(key, item))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  private static JsonNode at(JsonNode root, List<String> path) {
    JsonNode node = root;
    for (String step : path) {
      node = node.isArray() ? node.path(Integer.parseInt(step)) : node.path(step);
    }
    return node;
  }
}
