package dev.weir.engines.plan;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.manifest.ObjectId;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What only one object of a cluster can have at a time: a Service's node port or cluster IP, being
 * the default PriorityClass, and under ingress-nginx an Ingress's host and path.
 */
public final class ExclusiveValues {
  private static final Pattern TAKEN =
      Pattern.compile("already allocated|already marked as default|already defined in ingress");

  private ExclusiveValues() {}

  /** Whether a refusal says that another object has such a value. */
  public static boolean isTaken(String refusal) {
    return TAKEN.matcher(refusal).find();
  }

  /** Whether a live object has a value that a manifest was refused for. */
  public static boolean blocks(JsonNode holder, JsonNode manifest, String refusal) {
    ObjectId id = ObjectId.of(holder);
    // Ingresses of different classes may have one host and path, so only the refusal can tell.
    Pattern named =
        Pattern.compile(
            "ingress " + Pattern.quote(id.namespace() + "/" + id.name()) + "(?![\\w.-])");
    return isTaken(refusal)
        && overlap(holder, manifest)
        && (!isIngress(id) || named.matcher(refusal).find());
  }

  public static boolean overlap(JsonNode one, JsonNode other) {
    return !Collections.disjoint(valuesOf(one), valuesOf(other));
  }

  /**
   * A copy of a manifest that asks for nothing that the holders have, so that it can be dry-run.
   */
  public static ObjectNode without(ObjectNode manifest, List<? extends JsonNode> holders) {
    Set<String> taken =
        holders.stream().flatMap(holder -> valuesOf(holder).stream()).collect(Collectors.toSet());
    ObjectNode copy = manifest.deepCopy();
    fieldsOf(manifest)
        .forEach((pointer, values) -> {
          if (!Collections.disjoint(values, taken)) {
            JsonPointer field = JsonPointer.compile(pointer);
            copy.withObject(field.head()).remove(field.last().getMatchingProperty());
          }
        });
    return copy;
  }

  /** The cluster IPs that a Service has or asks for. */
  public static Set<String> addressesOf(JsonNode service) {
    return valuesOf(service).stream()
        .filter(value -> value.startsWith("address "))
        .collect(Collectors.toSet());
  }

  private static Set<String> valuesOf(JsonNode object) {
    return fieldsOf(object).values().stream().flatMap(List::stream).collect(Collectors.toSet());
  }

  /**
   * By the JSON pointer of the field that asks for them, the values, each with a word for its sort.
   */
  private static Map<String, List<String>> fieldsOf(JsonNode object) {
    ObjectId id = ObjectId.of(object);
    Map<String, List<String>> fields = new HashMap<>();
    if (id.is("", "Service")) {
      for (int port = 0; port < object.at("/spec/ports").size(); port++) {
        addPort(object, "/spec/ports/" + port + "/nodePort", fields);
      }
      addPort(object, "/spec/healthCheckNodePort", fields);
      List<String> addresses =
          Stream.concat(
                  Stream.of(object.at("/spec/clusterIP")),
                  object.at("/spec/clusterIPs").valueStream())
              .map(address -> address.asText(""))
              .filter(address -> !address.isEmpty() && !address.equals("None"))
              .map(address -> "address " + address)
              .toList();
      fields.put("/spec/clusterIP", addresses);
      fields.put("/spec/clusterIPs", addresses);
    } else if (isDefaultPriority(object)) {
      fields.put("/globalDefault", List.of("default priority"));
    } else if (isIngress(id)) {
      for (int index = 0; index < object.at("/spec/rules").size(); index++) {
        JsonNode rule = object.at("/spec/rules/" + index);
        fields.put(
            "/spec/rules/" + index + "/http",
            rule.at("/http/paths")
                .valueStream()
                .map(path -> "route " + rule.path("host").asText() + path.path("path").asText("/"))
                .toList());
      }
    }
    return fields;
  }

  public static boolean isPriorityClass(ObjectId id) {
    return id.is("scheduling.k8s.io", "PriorityClass");
  }

  public static boolean isDefaultPriority(JsonNode object) {
    return isPriorityClass(ObjectId.of(object)) && object.path("globalDefault").asBoolean();
  }

  private static void addPort(JsonNode service, String field, Map<String, List<String>> fields) {
    if (service.at(field).asInt() != 0) {
      fields.put(field, List.of("port " + service.at(field).asInt()));
    }
  }

  private static boolean isIngress(ObjectId id) {
    return id.is("networking.k8s.io", "Ingress");
  }
}
