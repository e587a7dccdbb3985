package dev.weir.e2e.sharing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.Pki;
import dev.weir.e2e.harness.Site;
import dev.weir.e2e.harness.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Holds Weir's table of Kubernetes' Go types against the real API server. Its OpenAPI tells each
 * field's shape and whether it merges. It does not tell a pointer from a plain value, so we send an
 * object with a zero in every field, and see in an admission webhook which zeros Go has kept.
 */
class TypeTableTest {
  private static final String TABLE =
      "controller/src/main/resources/dev/weir/engines/builtin/types.txt";
  private static final Pattern FIELD = Pattern.compile("(\\w+):(\\*?)([^ !~]+)(!?)(~?)");
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  /** The server clears this field of a new object before it calls a webhook. */
  private static final String CLEARED = "meta.k8s.io/v1.ObjectMeta.deletionGracePeriodSeconds";

  private record Field(boolean pointer, String type, boolean optional, boolean merges) {}

  @AutoClose
  private final ControlPlane plane =
      new ControlPlane("--disable-admission-plugins=Priority,RuntimeClass");

  @AutoClose private final Site webhook = new Site(Site.Security.TLS, this::recordAndRefuse);
  private final Map<String, JsonNode> admitted = new ConcurrentHashMap<>();
  private final Map<String, Map<String, Field>> table = readTable();
  private final OpenApi openApi = new OpenApi(plane.kube());
  private final Set<String> faults = new TreeSet<>();
  private final Set<String> probed = new TreeSet<>();

  @Test
  void theTableAgreesWithTheApiServerOnEveryFieldOfEveryKind() {
    registerWebhook();
    for (String kind : openApi.storedKinds()) {
      String struct = kind.replaceAll("/(\\w+)$", ".$1");
      // Flux applies a CRD as written too.
      if (!kind.endsWith("/CustomResourceDefinition")) {
        ObjectNode zeros = zerosOf(struct, openApi.schemaOf(kind));
        // No webhook is called for the kinds that configure admission.
        if (!kind.startsWith("admissionregistration.")) {
          compare(struct, zeros, admit(kind, zeros));
        }
      }
    }
    assertThat(faults).isEmpty();
    assertThat(probed).hasSizeGreaterThan(600);
  }

  /** Checks a struct against its schema, and gives one with a zero in each scalar, at any depth. */
  private ObjectNode zerosOf(String struct, JsonNode schema) {
    ObjectNode zeros = NODES.objectNode();
    Map<String, Field> fields = table.getOrDefault(struct, Map.of());
    JsonNode properties = schema.path("properties");
    properties.forEachEntry((name, property) -> {
      Field field = fields.get(name);
      if (field == null) {
        expect(name.equals("status"), struct, name, "is not in the table");
        return;
      }
      expect(field.merges() == merges(property), struct, name, "merges differently");
      if (table.containsKey(field.type())) {
        expect(field.pointer() != property.has("default"), struct, name, "differs as a pointer");
      }
      zeros.set(name, zeroOf(field.type(), property, struct, name));
    });
    fields.forEach((name, field) -> {
      boolean isAdded =
          field.merges()
              && (!field.optional() || (!field.pointer() && table.containsKey(field.type())));
      expect(!isAdded || properties.has(name), struct, name, "would be added, and refused");
    });
    return zeros;
  }

  private JsonNode zeroOf(String type, JsonNode property, String struct, String name) {
    JsonNode schema = openApi.resolve(property);
    String shape = schema.path("type").asText();
    if (type.startsWith("[]")) {
      expect(shape.equals("array"), struct, name, "is no list");
      return NODES.arrayNode().add(zeroOf(type.substring(2), schema.path("items"), struct, name));
    }
    if (type.startsWith("{}")) {
      JsonNode values = schema.path("additionalProperties");
      expect(values.isObject(), struct, name, "is no map");
      return NODES.objectNode().set("key", zeroOf(type.substring(2), values, struct, name));
    }
    if (type.contains(".")) {
      expect(shape.equals("object"), struct, name, "is no struct");
      return zerosOf(type, schema);
    }
    String scalar =
        switch (shape) {
          case "integer" -> "number";
          case "string" ->
              Map.of("byte", "bytes", "date-time", "opaque")
                  .getOrDefault(schema.path("format").asText(), "string");
          case "object" -> "opaque";
          case "" -> schema.has("format") ? "intorstring" : "quantity";
          default -> shape;
        };
    expect(type.equals(scalar), struct, name, "is of type " + scalar);
    return switch (type) {
      case "string", "bytes" -> NODES.textNode("");
      case "boolean" -> NODES.booleanNode(false);
      case "number", "intorstring" -> NODES.numberNode(0);
      default -> NODES.nullNode();
    };
  }

  private boolean merges(JsonNode property) {
    JsonNode schema = openApi.resolve(property);
    if (schema.has("items")) {
      return !property.path("x-kubernetes-list-type").asText("atomic").equals("atomic");
    }
    String marker = "x-kubernetes-map-type";
    boolean isRaw = property.toString().matches(".*\\.(RawExtension|FieldsV1)\".*");
    return schema.path("type").asText().equals("object")
        && !isRaw
        && !property.path(marker).asText(schema.path(marker).asText()).equals("atomic");
  }

  /** A zero that Weir leaves out must be one that Go does not keep, and the other way round. */
  private void compare(String type, JsonNode sent, JsonNode seen) {
    if (type.startsWith("[]")) {
      compare(type.substring(2), sent.path(0), seen.path(0));
    } else if (type.startsWith("{}")) {
      compare(type.substring(2), sent.path("key"), seen.path("key"));
    } else if (seen.isObject()) {
      table
          .getOrDefault(type, Map.of())
          .forEach((name, field) -> {
            JsonNode zero = sent.path(name);
            if (zero.isContainerNode()) {
              compare(field.type(), zero, seen.path(name));
            } else if (zero.isValueNode() && !zero.isNull()) {
              boolean leftOut =
                  field.optional() && !field.pointer() && !field.type().equals("intorstring");
              boolean agrees = leftOut ? !seen.path(name).equals(zero) : seen.has(name);
              expect(agrees, type, name, leftOut ? "keeps its zero" : "loses its zero");
              probed.add(type + "." + name);
            }
          });
    }
  }

  private void expect(boolean holds, String struct, String field, String fault) {
    if (!holds && !CLEARED.equals(struct + "." + field)) {
      faults.add(struct + "." + field + " " + fault);
    }
  }

  /** The object as the server's Go types hold it, with their defaults, before it is validated. */
  private JsonNode admit(String kind, ObjectNode zeros) {
    ObjectNode body = zeros.deepCopy();
    body.remove(List.of("apiVersion", "kind"));
    body.withObject("/metadata").put("name", "probe").putObject("labels").put("probe", "true");
    String path = plane.kube().path(kind, "default") + "?dryRun=All";
    StringBuilder answer = new StringBuilder();
    Wait.until(
        "the webhook to see " + kind,
        () -> {
          answer.setLength(0);
          answer.append(
              plane.kube().send("POST", path, "application/json", body.toString()).body());
          return admitted.containsKey(kind);
        },
        answer::toString);
    return admitted.get(kind);
  }

  private void registerWebhook() {
    plane
        .kube()
        .apply(
            "",
            """
            apiVersion: admissionregistration.k8s.io/v1
            kind: MutatingWebhookConfiguration
            metadata: {name: probe}
            webhooks:
            - name: probe.example.com
              admissionReviewVersions: [v1]
              sideEffects: None
              clientConfig: {url: "%s", caBundle: "%s"}
              objectSelector: {matchLabels: {probe: "true"}}
              rules: [{operations: [CREATE], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"]}]
            """
                .formatted(
                    webhook.url(),
                    Base64.getEncoder().encodeToString(Pki.pem("ca.crt").getBytes(UTF_8))));
  }

  private void recordAndRefuse(HttpExchange exchange) throws IOException {
    JsonNode request =
        Json.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8)).path("request");
    JsonNode object = request.path("object");
    admitted.put(object.path("apiVersion").asText() + "/" + object.path("kind").asText(), object);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    Site.answer(
        exchange,
        200,
        """
        {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
         "response": {"uid": %s, "allowed": false}}
        """
            .formatted(request.path("uid")));
  }

  private static Map<String, Map<String, Field>> readTable() {
    Map<String, Map<String, Field>> structs = new HashMap<>();
    for (String line : Host.io(() -> Files.readAllLines(Host.ROOT.resolve(TABLE)))) {
      if (!line.startsWith("#")) {
        String struct = line.split(" ", -1)[0];
        String prefix = struct.substring(0, struct.lastIndexOf('.') + 1);
        Map<String, Field> fields = structs.computeIfAbsent(struct, _ -> new HashMap<>());
        for (Matcher field = FIELD.matcher(line); field.find(); ) {
          fields.put(
              field.group(1),
              new Field(
                  !field.group(2).isEmpty(),
                  field.group(3).replaceAll("^(\\W*)(?=[A-Z])", "$1" + prefix),
                  field.group(4).isEmpty(),
                  !field.group(5).isEmpty()));
        }
      }
    }
    return structs;
  }
}
