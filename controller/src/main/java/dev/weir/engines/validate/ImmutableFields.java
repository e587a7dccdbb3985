package dev.weir.engines.validate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.builtin.BuiltInSchemas;
import dev.weir.engines.builtin.EmptyFields;
import dev.weir.engines.validate.Problem.Kind;
import dev.weir.values.manifest.ObjectId;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the changes to a built-in kind that the API server refuses in an update. */
final class ImmutableFields {
  private static final Map<String, String> BY_KIND =
      Map.ofEntries(
          Map.entry("CSIDriver", "spec.attachRequired spec.volumeLifecycleModes"),
          Map.entry("ClusterRoleBinding", "roleRef"),
          Map.entry("CustomResourceDefinition", "spec.scope spec.names.kind"),
          Map.entry("DaemonSet", "spec.selector"),
          Map.entry("Deployment", "spec.selector"),
          Map.entry("EndpointSlice", "addressType"),
          Map.entry("IngressClass", "spec.controller"),
          Map.entry("Job", "spec.completionMode spec.podFailurePolicy spec.template"),
          Map.entry(
              "PersistentVolume",
              "spec.csi.driver spec.csi.volumeHandle spec.hostPath spec.local spec.nfs spec.volumeMode"),
          Map.entry(
              "PersistentVolumeClaim",
              "spec.accessModes spec.selector spec.storageClassName spec.volumeMode spec.volumeName"),
          Map.entry("PriorityClass", "preemptionPolicy value"),
          Map.entry("ReplicaSet", "spec.selector"),
          Map.entry("RoleBinding", "roleRef"),
          Map.entry("RuntimeClass", "handler"),
          Map.entry("Secret", "type"),
          Map.entry(
              "StatefulSet",
              "spec.podManagementPolicy spec.selector spec.serviceName spec.volumeClaimTemplates"),
          Map.entry("StorageClass", "parameters provisioner reclaimPolicy volumeBindingMode"));

  /**
   * The cluster fills these in with values that we do not know, so one that only one of two
   * manifests has may be no change.
   */
  private static final Set<String> FILLED_IN =
      Set.of(
          ("apiVersion attachRequired creationTimestamp defaultMode divisor expirationSeconds failureThreshold"
                  + " hostPort imagePullPolicy kind path periodSeconds schedulerName serviceAccount"
                  + " serviceAccountName status storageClassName successThreshold"
                  + " terminationGracePeriodSeconds terminationMessagePath terminationMessagePolicy"
                  + " timeoutSeconds type volumeLifecycleModes volumeMode volumeName")
              .split(" ", -1));

  private final Unknowns unknowns;
  private final List<String> path = new ArrayList<>();

  private ImmutableFields(Unknowns unknowns) {
    this.unknowns = unknowns;
  }

  static List<Problem> between(
      JsonNode before, JsonNode after, JsonNode schema, Unknowns unknowns) {
    String kind = ObjectId.of(after).kind();
    List<String> fields = fieldsOf(kind, before, after);
    List<Problem> problems = new ArrayList<>();
    if (!fields.isEmpty()) {
      JsonNode old = stored(before, schema);
      JsonNode now = stored(after, schema);
      for (String field : fields) {
        ImmutableFields walk = new ImmutableFields(unknowns);
        if (walk.differAt(List.of(field.split("\\.", -1)), old, now, schema)) {
          String text =
              walk.path.size() > field.split("\\.", -1).length
                  ? "cannot change, as " + field + " is immutable"
                  : "is immutable";
          problems.add(new Problem(Kind.IMMUTABLE, walk.path, text));
        }
      }
    }
    if (kind.equals("PersistentVolumeClaim") && shrinks(before, after)) {
      problems.add(
          new Problem(
              Kind.INVALID, List.of("spec", "resources", "requests", "storage"), "may only grow"));
    }
    return problems;
  }

  private static List<String> fieldsOf(String kind, JsonNode before, JsonNode after) {
    List<String> fields = new ArrayList<>();
    // A finished Job with a TTL goes by itself, and a suspended one may be changed in part.
    boolean isFree =
        kind.equals("Job")
            && (before.at("/spec/ttlSecondsAfterFinished").isNumber()
                || before.at("/spec/suspend").asBoolean());
    if (BY_KIND.containsKey(kind) && !isFree) {
      fields.addAll(List.of(BY_KIND.get(kind).split(" ", -1)));
    }
    if (before.path("immutable").asBoolean()) {
      fields.addAll(List.of("data", "binaryData"));
    }
    // A Service that names no address keeps the one that it has, which is never None.
    String address = after.at("/spec/clusterIP").asText("");
    if (kind.equals("Service")
        && !before.at("/spec/type").asText().equals("ExternalName")
        && !address.isEmpty()
        && (address.equals("None") || !before.at("/spec/clusterIP").asText("").isEmpty())) {
      fields.add("spec.clusterIP");
    }
    return fields;
  }

  private static JsonNode stored(JsonNode object, JsonNode schema) {
    ObjectNode copy = object.deepCopy();
    EmptyFields.normalize(copy, EmptyFields.Placeholders.REMOVED);
    return Schemas.stored(copy, schema);
  }

  private static boolean shrinks(JsonNode before, JsonNode after) {
    String storage = "/spec/resources/requests/storage";
    Optional<BigDecimal> old = Quantity.of(before.at(storage));
    return Quantity.of(after.at(storage))
        .filter(now -> old.isPresent() && now.compareTo(old.get()) < 0)
        .isPresent();
  }

  private boolean differAt(List<String> steps, JsonNode old, JsonNode now, JsonNode schema) {
    String name = steps.getFirst();
    if (steps.size() == 1) {
      return differIn(name, old, now, schema);
    }
    path.add(name);
    return differAt(
        steps.subList(1, steps.size()),
        old.path(name),
        now.path(name),
        Schemas.fieldOf(schema, name));
  }

  /** If they do, {@link #path} is left at the first difference. */
  private boolean differIn(String name, JsonNode oldMap, JsonNode newMap, JsonNode schema) {
    JsonNode old = oldMap.path(name);
    JsonNode now = newMap.path(name);
    boolean mayBeFilledIn = schema.has(BuiltInSchemas.STRUCT) && FILLED_IN.contains(name);
    if (unknowns.isIn(name) || (mayBeFilledIn && (old.isMissingNode() || now.isMissingNode()))) {
      return false;
    }
    return differ(name, old, now, Schemas.fieldOf(schema, name));
  }

  private boolean differ(String step, JsonNode old, JsonNode now, JsonNode schema) {
    path.add(step);
    boolean differs =
        !old.equals(now) && !unknowns.is(old) && !unknowns.is(now) && differ(old, now, schema);
    if (!differs) {
      path.removeLast();
    }
    return differs;
  }

  private boolean differ(JsonNode old, JsonNode now, JsonNode schema) {
    if (old.isObject() || now.isObject()) {
      Set<String> names = new LinkedHashSet<>();
      now.fieldNames().forEachRemaining(names::add);
      old.fieldNames().forEachRemaining(names::add);
      return names.stream().anyMatch(name -> differIn(name, old, now, schema));
    }
    if (old.isArray() || now.isArray()) {
      for (int i = 0; i < Math.min(old.size(), now.size()); i++) {
        if (differ(Integer.toString(i), old.path(i), now.path(i), schema.path("items"))) {
          return true;
        }
      }
      return old.size() != now.size();
    }
    if (schema.has(BuiltInSchemas.QUANTITY) || (old.isNumber() && now.isNumber())) {
      BigDecimal was = Quantity.of(old).orElse(BigDecimal.ZERO);
      return Quantity.of(now).orElse(BigDecimal.ZERO).compareTo(was) != 0;
    }
    return !old.asText("").equals(now.asText(""));
  }
}
