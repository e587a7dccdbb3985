package dev.weir.engines.validate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.engines.builtin.BuiltInSchemas;
import dev.weir.engines.validate.Problem.Kind;
import dev.weir.values.fault.Hints;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One walk over an object beside its schema. A JSON Schema library would not do: Kubernetes has its
 * own rules for nulls, defaults and unknown fields, and some values here are not known.
 */
final class SchemaCheck {
  /** The server or the controller takes these of any object, whatever its schema says. */
  private static final Set<String> OF_ANY_OBJECT = Set.of("apiVersion", "kind", "status");

  /**
   * What holds for a value because of the schemas around it.
   *
   * @param inStruct null and zero mean "not set"
   * @param prunes the server drops unknown fields here even under server-side apply
   * @param partial the schema is a branch of {@code anyOf} or the like, and names only some fields
   */
  private record Context(boolean inStruct, boolean prunes, boolean partial) {}

  private final ValueRules values;
  private final Unknowns unknowns;
  private final List<String> path = new ArrayList<>();
  private final Deque<Misplaced.Level> levels = new ArrayDeque<>();
  private final List<Problem> problems = new ArrayList<>();

  private SchemaCheck(ValueRules values, Unknowns unknowns) {
    this.values = values;
    this.unknowns = unknowns;
  }

  static List<Problem> of(JsonNode object, JsonNode schema, ValueRules values, Unknowns unknowns) {
    SchemaCheck check = new SchemaCheck(values, unknowns);
    check.visit(object, schema, new Context(false, false, false));
    return check.problems;
  }

  private void visit(String step, JsonNode value, JsonNode schema, Context context) {
    path.add(step);
    visit(value, schema, context);
    path.removeLast();
  }

  private void visit(JsonNode value, JsonNode schema, Context context) {
    if (schema.isEmpty() || unknowns.is(value)) {
      return;
    }
    if (value.isNull()) {
      visitNull(schema, context);
      return;
    }
    Optional<String> type = ValueRules.wantedType(value, schema);
    if (type.isPresent()) {
      add(Kind.INVALID, "must be " + type.get(), ValueRules.adviceOn(value, schema));
      return;
    }
    if (!(context.inStruct() && value.isTextual() && value.asText().isEmpty())) {
      values
          .brokenBy(value, schema)
          .ifPresent(demand ->
              add(
                  value.isObject() ? Kind.INCOMPLETE : Kind.INVALID,
                  demand,
                  Hints.didYouMean(
                      value.asText(),
                      schema.path("enum").valueStream().map(JsonNode::asText).toList())));
    }
    if (value.isObject()) {
      int earlier = problems.size();
      levels.push(new Misplaced.Level(path.isEmpty() ? "" : path.getLast(), value, schema));
      visitMap(value, schema, context);
      levels.pop();
      visitKeys(value, schema.path("propertyNames"));
      if (schema.has(BuiltInSchemas.STRUCT)
          && problems.stream().skip(earlier).allMatch(Problem::leavesTheRestIntact)) {
        StructRules.problemsOf(value, schema, unknowns)
            .forEach(one -> problems.add(one.below(path)));
      }
    } else if (value.isArray()) {
      visitList(value, schema, context);
    }
    if (!context.inStruct()) {
      visitBranches(value, schema);
    }
  }

  /** Other writes drop a null before they validate, but server-side apply does not. */
  private void visitNull(JsonNode schema, Context context) {
    if (!context.inStruct()
        && schema.has("type")
        && !schema.has("default")
        && !schema.path("nullable").asBoolean()) {
      add(Kind.NOT_APPLICABLE, "has no value", "; give it one, or remove it");
    }
  }

  private void visitMap(JsonNode map, JsonNode schema, Context around) {
    boolean isStruct = schema.has(BuiltInSchemas.STRUCT);
    boolean keepsAll = Schemas.keepsUnknownFields(schema);
    boolean isRoot = path.isEmpty();
    boolean isEmbedded = schema.path("x-kubernetes-embedded-resource").asBoolean();
    Context inside =
        new Context(around.inStruct() || isStruct, around.prunes() || keepsAll, around.partial());
    Set<String> meant = new HashSet<>();
    for (Map.Entry<String, JsonNode> entry : map.properties()) {
      String name = entry.getKey();
      JsonNode field = Schemas.fieldOf(schema, name);
      if (((isRoot || isEmbedded) && OF_ANY_OBJECT.contains(name))
          || (isEmbedded && name.equals("metadata"))
          || (isRoot && unknowns.isSopsKey(name))) {
        continue;
      }
      if (isRoot && name.equals("metadata") && !field.has(BuiltInSchemas.STRUCT)) {
        visit(name, entry.getValue(), BuiltInSchemas.metadata(), inside);
      } else if (!field.isMissingNode()) {
        visit(name, entry.getValue(), field, inside);
      } else if (!keepsAll && !around.partial() && schema.has("type") && !unknowns.isIn(name)) {
        unknownField(name, schema, around).ifPresent(meant::add);
      }
    }
    for (JsonNode required : schema.path("required")) {
      String name = required.asText();
      if (isUnset(map.path(name), Schemas.fieldOf(schema, name), isStruct)
          && !meant.contains(name)
          && !(isRoot && name.equals("status"))) {
        path.add(name);
        add(Kind.INCOMPLETE, "is required", "; add it");
        path.removeLast();
      }
    }
  }

  /** A key with a variable is left alone, as some clusters substitute it by a webhook. */
  private void visitKeys(JsonNode map, JsonNode form) {
    if (form.isMissingNode()) {
      return;
    }
    map.forEachEntry((key, value) -> {
      if (!value.isNull() && !unknowns.isIn(key) && !key.contains("${")) {
        values
            .brokenBy(TextNode.valueOf(key), form)
            .map(demand -> new Problem(Kind.INVALID, List.of(key), "has a key that " + demand))
            .ifPresent(problem -> problems.add(problem.below(path)));
      }
    });
  }

  private static boolean isUnset(JsonNode value, JsonNode schema, boolean inStruct) {
    if (value.isMissingNode() || value.isNull()) {
      return !schema.has("default") && !(value.isNull() && schema.path("nullable").asBoolean());
    }
    return inStruct && (value.isArray() ? value.isEmpty() : "".equals(value.textValue()));
  }

  /** Gives the field that was probably meant. */
  private Optional<String> unknownField(String name, JsonNode schema, Context around) {
    List<String> unset = levels.element().unsetFields();
    Optional<String> meant = Hints.closest(name, unset);
    String hint =
        meant.isPresent()
            ? Hints.didYouMean(name, unset)
            : Misplaced.adviceOn(name, List.copyOf(levels));
    path.add(name);
    if (around.prunes() || (!schema.has("properties") && !around.inStruct())) {
      add(Kind.SUSPECT, "is not in the schema, so the API server drops it", hint);
    } else {
      add(meant.isPresent() ? Kind.MISSPELT_FIELD : Kind.UNKNOWN_FIELD, "is no known field", hint);
    }
    path.removeLast();
    return meant.filter(_ -> problems.getLast().kind() != Kind.SUSPECT);
  }

  private void visitList(JsonNode list, JsonNode schema, Context context) {
    Set<List<JsonNode>> keys = new HashSet<>();
    for (int i = 0; i < list.size(); i++) {
      path.add(Integer.toString(i));
      visit(list.get(i), schema.path("items"), context);
      List<JsonNode> key = Schemas.keyOf(list.get(i), schema);
      if (!key.isEmpty()
          && key.stream().noneMatch(part -> part.isMissingNode() || unknowns.isWithin(part))
          && !keys.add(key)) {
        add(
            context.inStruct() ? Kind.NOT_APPLICABLE : Kind.INVALID,
            "repeats an earlier entry",
            "; remove one");
      }
      path.removeLast();
    }
  }

  private void visitBranches(JsonNode value, JsonNode schema) {
    if (!(schema.has("allOf") || schema.has("anyOf") || schema.has("oneOf") || schema.has("not"))
        || unknowns.isWithin(value)) {
      return;
    }
    JsonNode stored = Schemas.stored(value, schema);
    if (!fitsBranches(stored, schema)) {
      List<String> alternatives =
          Stream.of("oneOf", "anyOf")
              .flatMap(list -> schema.path(list).valueStream())
              .flatMap(branch -> branch.path("required").valueStream())
              .map(JsonNode::asText)
              .distinct()
              .toList();
      add(
          Kind.INCOMPLETE,
          "does not have one of the forms that its schema allows",
          alternatives.isEmpty() ? "" : "; check " + String.join(", ", alternatives));
    }
  }

  /** Formats are not checked, so a branch that has one may seem to fit when it does not. */
  private boolean fitsBranches(JsonNode value, JsonNode schema) {
    JsonNode oneOf = schema.path("oneOf");
    JsonNode not = schema.path("not");
    long chosen = fitting(value, oneOf);
    return fitting(value, schema.path("allOf")) == schema.path("allOf").size()
        && (!schema.has("anyOf") || fitting(value, schema.path("anyOf")) > 0)
        && (oneOf.isEmpty() || chosen == 1 || (chosen > 1 && oneOf.findValue("format") != null))
        && (not.isEmpty() || not.findValue("format") != null || !fits(value, not));
  }

  private long fitting(JsonNode value, JsonNode branches) {
    return branches.valueStream().filter(branch -> fits(value, branch)).count();
  }

  private boolean fits(JsonNode value, JsonNode branch) {
    SchemaCheck trial = new SchemaCheck(values, unknowns);
    trial.visit("", value, branch, new Context(false, false, true));
    return trial.problems.isEmpty();
  }

  private void add(Kind kind, String text, String hint) {
    problems.add(new Problem(kind, path, text, hint));
  }
}
