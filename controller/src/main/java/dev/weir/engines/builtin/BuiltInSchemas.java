package dev.weir.engines.builtin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The schemas of built-in kinds, in the form that a CRD has, from the {@link TypeTable} and {@code
 * constraints.txt}. Each is made when it is first asked for. Nobody may change them.
 */
public final class BuiltInSchemas {
  /** Names a Go struct, to which null and the zero of a field's type both mean "not set". */
  public static final String STRUCT = "x-weir-struct";

  /** What a {@code pattern} demands, in words. */
  public static final String FORM = "x-weir-form";

  /** Marks a number, or a string such as {@code 500m}. */
  public static final String QUANTITY = "x-weir-quantity";

  private static final String LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
  private static final String SUBDOMAIN = LABEL + "(\\." + LABEL + ")*";
  private static final Pattern CONSTRAINT =
      Pattern.compile(
          "(\\w+)(!)?(?:=([\\w|]+))?(?:@(\\w+))?(?:#([\\w,]+))?(?:%(\\w+))?(?:<(\\S+))?");
  private static final Map<String, String> CONSTRAINTS = TypeTable.readLines("constraints.txt");
  private static final Map<String, ObjectNode> MADE = new HashMap<>();

  private BuiltInSchemas() {}

  public static synchronized Optional<JsonNode> of(String apiVersion, String kind) {
    String name = apiVersion + "." + kind;
    if (name.equals("apiextensions.k8s.io/v1.CustomResourceDefinition")) {
      return Optional.of(MADE.computeIfAbsent(name, _ -> definition()));
    }
    return TypeTable.fieldsOf(name).isEmpty() ? Optional.empty() : Optional.of(struct(name));
  }

  /** The {@code metadata} of a custom resource. */
  public static synchronized JsonNode metadata() {
    return struct("v1.ConfigMap").path("properties").path("metadata");
  }

  /** Only the fields that name a CRD's kind. */
  private static ObjectNode definition() {
    ObjectNode crd = open("spec");
    ObjectNode spec = open("group", "names", "scope", "versions");
    crd.putObject("properties").set("spec", spec);
    ObjectNode fields = spec.putObject("properties");
    fields.set("names", open("kind", "plural"));
    fields.putObject("scope").putArray("enum").add("Namespaced").add("Cluster");
    fields.set("versions", typed("array").set("items", open("name", "schema")));
    return crd;
  }

  private static ObjectNode open(String... required) {
    ObjectNode schema = typed("object").put(STRUCT, "");
    List.of(required).forEach(schema.putArray("required")::add);
    return schema.put("x-kubernetes-preserve-unknown-fields", true);
  }

  private static ObjectNode struct(String name) {
    ObjectNode made = MADE.get(name);
    if (made != null) {
      return made;
    }
    ObjectNode schema = typed("object").put(STRUCT, name);
    ObjectNode properties = schema.putObject("properties");
    TypeTable.fieldsOf(name).forEach((key, field) -> properties.set(key, schemaOf(field.type())));
    if (properties.has("apiVersion") && properties.has("metadata")) {
      // The table has no status, which a StatefulSet's claim templates may carry.
      properties.putObject("status");
    }
    for (Matcher field = CONSTRAINT.matcher(CONSTRAINTS.getOrDefault(name, "")); field.find(); ) {
      if (field.group(2) != null) {
        schema.withArrayProperty("required").add(field.group(1));
      }
      constrain(own(properties, field.group(1)), field);
    }
    MADE.put(name, schema);
    return schema;
  }

  private static void constrain(ObjectNode schema, Matcher field) {
    if (field.group(3) != null) {
      ObjectNode string = schema.has("items") ? own(schema, "items") : schema;
      List.of(field.group(3).split("\\|", -1)).forEach(string.putArray("enum")::add);
    }
    if (field.group(4) != null) {
      if (field.group(1).equals("metadata")) {
        giveForm(own(own(schema, "properties"), "name"), field.group(4));
      } else {
        boolean isMap = schema.has("additionalProperties");
        giveForm(isMap ? own(schema, "additionalProperties") : schema, field.group(4));
      }
    }
    if (field.group(5) != null) {
      schema.put("x-kubernetes-list-type", "map");
      List.of(field.group(5).split(",", -1))
          .forEach(schema.putArray("x-kubernetes-list-map-keys")::add);
    }
    if (field.group(6) != null) {
      giveForm(schema.putObject("propertyNames"), field.group(6));
    }
    if (field.group(7) != null) {
      schema.put("default", field.group(7));
    }
  }

  private static void giveForm(ObjectNode schema, String form) {
    String lower = "lower-case letters, digits and -";
    switch (form) {
      case "count" -> schema.put("minimum", 0);
      case "label" -> pattern(schema.put("maxLength", 63), LABEL, "a name of " + lower);
      case "subdomain" ->
          pattern(
              schema.put("maxLength", 253),
              SUBDOMAIN,
              "a name of " + lower + ", or several joined by dots");
      case "labelValue" ->
          pattern(
              schema.put("maxLength", 63),
              "([A-Za-z0-9]([-\\w.]*[A-Za-z0-9])?)?",
              "letters and digits, with only -, _ and . between them");
      case "labelKey" ->
          pattern(
              schema,
              "([-A-Za-z0-9.]+/)?[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?",
              "up to 63 letters, digits, -, _ and ., which may follow a domain and one /");
      case "fileName" -> pattern(schema, "[-\\w.]+", "letters, digits, -, _ and .");
      case "host" ->
          pattern(
              schema,
              "(\\*\\.)?" + SUBDOMAIN,
              "a host name in lower case, with no scheme, port or path");
      case "urlPath" -> pattern(schema, "(?s:/.*)", "a path that starts with /");
      case "cidr" -> pattern(schema, ".+/\\d+", "a range such as 10.0.0.0/8 or 10.0.0.1/32");
      case "cron" ->
          pattern(
              schema,
              "(@.+|(CRON_)?TZ=.+|\\s*\\S+(\\s+\\S+){4}\\s*)",
              "five fields (minute, hour, day, month, weekday), or such as @daily");
      case "percent" -> pattern(schema, "\\d+%", "a number without quotes, or such as 25%");
      case "portName" -> pattern(schema.put("maxLength", 15), LABEL, "a name of " + lower);
      case "port" ->
          pattern(
              schema.put("minimum", 0).put("maximum", 65_535).put("maxLength", 15),
              "[-0-9]*[a-z][-a-z0-9]*",
              "a number without quotes, or the name of a port");
      default -> throw new IllegalArgumentException(form);
    }
  }

  private static void pattern(ObjectNode schema, String pattern, String words) {
    schema.put("pattern", "^" + pattern + "$").put(FORM, words);
  }

  /** Replaces a part that other schemas may share by a copy of its top level, and gives that. */
  private static ObjectNode own(ObjectNode parent, String key) {
    ObjectNode copy = parent.objectNode().setAll(parent.withObjectProperty(key));
    parent.set(key, copy);
    return copy;
  }

  private static ObjectNode schemaOf(Type type) {
    ObjectNode any = JsonNodeFactory.instance.objectNode();
    return switch (type) {
      case Type.Pointer(Type target) -> schemaOf(target);
      case Type.Struct(String name) -> struct(name);
      case Type.ListOf(Type item) -> typed("array").set("items", schemaOf(item));
      case Type.MapOf(Type item) -> typed("object").set("additionalProperties", schemaOf(item));
      case Type.Scalar.STRING -> typed("string");
      case Type.Scalar.BOOLEAN -> typed("boolean");
      case Type.Scalar.NUMBER -> typed("integer");
      case Type.Scalar.BYTES -> typed("string").put("format", "byte");
      case Type.Scalar.INTORSTRING -> any.put("x-kubernetes-int-or-string", true);
      case Type.Scalar.QUANTITY -> any.put(QUANTITY, true);
      case Type.Scalar.OPAQUE -> any;
    };
  }

  private static ObjectNode typed(String type) {
    return JsonNodeFactory.instance.objectNode().put("type", type);
  }
}
