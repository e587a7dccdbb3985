package dev.weir.engines.validate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.builtin.BuiltInSchemas;
import dev.weir.engines.validate.Problem.Kind;
import dev.weir.values.fault.Hints;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the API server demands of the fields of one built-in struct together, such as that a probe
 * has one handler. The paths of the problems start at the struct.
 */
final class StructRules {
  private static final List<String> RESOURCES = List.of("cpu", "memory", "ephemeral-storage");

  private final JsonNode struct;
  private final JsonNode schema;
  private final Unknowns unknowns;
  private final List<Problem> problems = new ArrayList<>();

  private StructRules(JsonNode struct, JsonNode schema, Unknowns unknowns) {
    this.struct = struct;
    this.schema = schema;
    this.unknowns = unknowns;
  }

  /** The fields must have the right types. */
  static List<Problem> problemsOf(JsonNode struct, JsonNode schema, Unknowns unknowns) {
    StructRules rules = new StructRules(struct, schema, unknowns);
    rules.check();
    return rules.problems;
  }

  private void check() {
    switch (schema.path(BuiltInSchemas.STRUCT).asText()) {
      case "v1.Probe" -> exactlyOne("httpGet", "tcpSocket", "exec", "grpc");
      case "v1.EnvFromSource" -> exactlyOne("configMapRef", "secretRef");
      case "v1.EnvVar" -> atMostOne(List.of("value", "valueFrom"));
      case "v1.Volume" -> atMostOne(sourcesOfVolume());
      case "v1.Toleration" -> refuseWith("value", "operator", "Exists");
      case "v1.ResourceRequirements" -> checkResources();
      case "v1.VolumeResourceRequirements" -> checkSize();
      case "v1.ServiceSpec" -> checkPorts();
      case "apps/v1.DeploymentStrategy" -> refuseWith("rollingUpdate", "type", "Recreate");
      case "autoscaling/v2.HorizontalPodAutoscalerSpec" ->
          atMost(
              List.of("minReplicas"),
              struct.path("minReplicas"),
              struct.path("maxReplicas"),
              "maxReplicas");
      case "networking.k8s.io/v1.IngressBackend" -> exactlyOne("service", "resource");
      case "networking.k8s.io/v1.ServiceBackendPort" -> exactlyOne("number", "name");
      case "policy/v1.PodDisruptionBudgetSpec" -> checkBudget();
      case "rbac.authorization.k8s.io/v1.PolicyRule" -> checkRule();
      default -> {}
    }
  }

  /** Whether a value is not Go's zero. An unknown one may be. */
  private boolean isSet(JsonNode value) {
    return mayBeSet(value) && !unknowns.is(value);
  }

  private static boolean mayBeSet(JsonNode value) {
    return switch (value.getNodeType()) {
      case MISSING, NULL -> false;
      case STRING -> !value.textValue().isEmpty();
      case NUMBER -> value.asDouble() != 0;
      case ARRAY -> !value.isEmpty();
      default -> true;
    };
  }

  private void exactlyOne(String... fields) {
    List<String> names = List.of(fields);
    if (names.stream().map(struct::path).noneMatch(StructRules::mayBeSet)) {
      add(Kind.INCOMPLETE, List.of(), "needs one of " + String.join(", ", names), "; add it");
    }
    atMostOne(names);
  }

  private void atMostOne(List<String> fields) {
    List<String> set = fields.stream().filter(name -> isSet(struct.path(name))).toList();
    if (set.size() > 1) {
      conflict(set.get(1), set.getFirst());
    }
  }

  private void refuseWith(String field, String other, String value) {
    if (isSet(struct.path(field)) && struct.path(other).asText().equals(value)) {
      conflict(field, other + ": " + value);
    }
  }

  private void conflict(String field, String other) {
    add(
        Kind.INVALID,
        List.of(field),
        "cannot go with " + other,
        "; remove one, or in a patch set it to null");
  }

  private List<String> sourcesOfVolume() {
    return struct
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(name -> !name.equals("name") && schema.path("properties").has(name))
        .toList();
  }

  /** Here 0 is a value. */
  private void checkBudget() {
    if (struct.hasNonNull("minAvailable")
        && struct.hasNonNull("maxUnavailable")
        && !unknowns.isWithin(struct)) {
      conflict("maxUnavailable", "minAvailable");
    }
  }

  private void checkResources() {
    for (String list : List.of("requests", "limits")) {
      struct
          .path(list)
          .propertyStream()
          .map(Map.Entry::getKey)
          .filter(name -> !RESOURCES.contains(name) && name.matches("(?!hugepages-)[a-zA-Z-]+"))
          .forEach(name ->
              add(
                  Kind.INVALID,
                  List.of(list, name),
                  "must be for cpu, memory, ephemeral-storage or a name such as nvidia.com/gpu",
                  Hints.didYouMean(name, RESOURCES)));
    }
    struct
        .path("requests")
        .forEachEntry((name, request) ->
            atMost(
                List.of("requests", name), request, struct.path("limits").path(name), "its limit"));
  }

  private void atMost(List<String> path, JsonNode value, JsonNode most, String name) {
    Optional<Integer> order =
        Quantity.of(value).flatMap(one -> Quantity.of(most).map(one::compareTo));
    if (order.orElse(0) > 0) {
      add(Kind.INVALID, path, "must not be more than " + name, "; lower it, or raise " + name);
    }
  }

  private void checkSize() {
    if (!unknowns.isWithin(struct) && !struct.path("requests").hasNonNull("storage")) {
      require("requests", "storage");
    }
  }

  private void checkPorts() {
    JsonNode ports = struct.path("ports");
    String type = struct.path("type").asText("");
    boolean isClusterIp = type.isEmpty() || type.equals("ClusterIP");
    boolean mayBeHeadless =
        mayBeSet(struct.path("clusterIP")) || mayBeSet(struct.path("clusterIPs"));
    if (!mayBeSet(ports) && isClusterIp && !mayBeHeadless) {
      require("ports");
    }
    for (int i = 0; i < ports.size(); i++) {
      JsonNode port = ports.path(i);
      String index = Integer.toString(i);
      if (ports.size() > 1 && port.isObject() && !mayBeSet(port.path("name"))) {
        add(
            Kind.INCOMPLETE,
            List.of("ports", index, "name"),
            "is required when there are several ports",
            "; add it");
      }
      if (isClusterIp && isSet(port.path("nodePort"))) {
        add(
            Kind.INCOMPLETE,
            List.of("ports", index, "nodePort"),
            "needs type: NodePort or LoadBalancer",
            "; set the type, or remove it");
      }
    }
  }

  private void checkRule() {
    if (!mayBeSet(struct.path("nonResourceURLs"))) {
      if (!mayBeSet(struct.path("apiGroups"))) {
        add(Kind.INCOMPLETE, List.of("apiGroups"), "is required", "; the core group is [\"\"]");
      }
      if (!mayBeSet(struct.path("resources"))) {
        require("resources");
      }
    }
  }

  private void require(String... path) {
    add(Kind.INCOMPLETE, List.of(path), "is required", "; add it");
  }

  private void add(Kind kind, List<String> path, String text, String hint) {
    problems.add(new Problem(kind, path, text, hint));
  }
}
