package dev.weir.engines.validate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.cel.Expression;
import dev.weir.engines.plan.TransitionRules;
import dev.weir.engines.validate.Problem.Kind;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Evaluates a CRD's {@code x-kubernetes-validations}. A rule passes if it cannot be evaluated, as
 * when it calls a function of Kubernetes' own library, or if it may read a value that we do not
 * have as the server would.
 */
final class CelRules {
  /** The server gives these to CEL as durations, timestamps and bytes. */
  private static final Set<String> TYPED_FORMATS = Set.of("duration", "date", "date-time", "byte");

  private static final Set<String> RESERVED =
      Set.of(
          ("as break const continue else false for function if import in let loop namespace null"
                  + " package return true var void while")
              .split(" ", -1));

  private final Limits limits;
  private final Map<String, Optional<Expression>> compiled = new HashMap<>();

  CelRules(Limits limits) {
    this.limits = limits;
  }

  /** By the rules that do not use {@code oldSelf}. */
  List<Problem> of(JsonNode object, JsonNode schema, Unknowns unknowns) {
    Walk walk = new Walk(unknowns, false);
    walk.visit(stored(object, schema), MissingNode.getInstance(), schema);
    return walk.problems;
  }

  /** By the rules that do. */
  List<Problem> ofChange(JsonNode before, JsonNode after, JsonNode schema, Unknowns unknowns) {
    Walk walk = new Walk(unknowns, true);
    walk.visit(stored(after, schema), stored(before, schema), schema);
    return walk.problems;
  }

  private static JsonNode stored(JsonNode object, JsonNode schema) {
    ObjectNode whole = ((ObjectNode) object).objectNode();
    whole.setAll((ObjectNode) Schemas.stored(object, schema));
    whole.remove("status");
    List.of("apiVersion", "kind", "metadata").forEach(key -> whole.set(key, object.path(key)));
    return whole;
  }

  private Optional<Expression> compile(String rule) {
    try {
      return Optional.of(Expression.parse(rule, limits));
    } catch (WeirException _) {
      return Optional.empty();
    }
  }

  private final class Walk {
    private final Unknowns unknowns;
    private final boolean isChange;
    private final List<String> path = new ArrayList<>();
    private final List<Problem> problems = new ArrayList<>();

    Walk(Unknowns unknowns, boolean isChange) {
      this.unknowns = unknowns;
      this.isChange = isChange;
    }

    void visit(JsonNode value, JsonNode old, JsonNode schema) {
      if (schema.isEmpty() || (isChange && (old.isMissingNode() || old.equals(value)))) {
        return;
      }
      for (JsonNode rule : schema.path("x-kubernetes-validations")) {
        if (isBroken(rule, value, old, schema)) {
          problems.add(problemOf(rule));
        }
      }
      for (Map.Entry<String, JsonNode> field : value.properties()) {
        String name = field.getKey();
        visit(name, field.getValue(), old.path(name), Schemas.fieldOf(schema, name));
      }
      for (int i = 0; value.isArray() && i < value.size(); i++) {
        JsonNode entry = value.get(i);
        visit(Integer.toString(i), entry, twinOf(entry, old, schema), schema.path("items"));
      }
    }

    private void visit(String step, JsonNode value, JsonNode old, JsonNode schema) {
      path.add(step);
      visit(value, old, schema);
      path.removeLast();
    }

    private boolean isBroken(JsonNode rule, JsonNode value, JsonNode old, JsonNode schema) {
      String text = rule.path("rule").asText();
      if (text.contains("oldSelf") != isChange
          || value.isNull()
          || rule.path("optionalOldSelf").asBoolean()
          || (path.isEmpty() && text.contains("status"))
          || mayMisread(text, value, schema)
          || mayMisread(text, old, schema)) {
        return false;
      }
      try {
        return compiled
            .computeIfAbsent(text, CelRules.this::compile)
            .filter(expression ->
                !expression.test(Map.of("self", seen(value, schema), "oldSelf", seen(old, schema))))
            .isPresent();
      } catch (WeirException _) {
        return false;
      }
    }

    /**
     * A rule on one object reads only the fields that it names. One on a change may compare all.
     */
    private boolean mayMisread(String rule, JsonNode value, JsonNode schema) {
      if (value.isValueNode()) {
        return unknowns.is(value) || TYPED_FORMATS.contains(schema.path("format").asText());
      }
      if (value.isArray()) {
        return value.valueStream().anyMatch(item -> mayMisread(rule, item, schema.path("items")));
      }
      for (Map.Entry<String, JsonNode> field : value.properties()) {
        String name = field.getKey();
        boolean mayRead =
            isChange
                || !schema.path("properties").has(name)
                || rule.contains(escaped(name))
                || rule.contains(name);
        if (unknowns.isIn(name)
            || (mayRead && mayMisread(rule, field.getValue(), Schemas.fieldOf(schema, name)))) {
          return true;
        }
      }
      return false;
    }

    /** With the names that CEL has for fields. The order of a keyed list is no change. */
    private JsonNode seen(JsonNode value, JsonNode schema) {
      if (value instanceof ArrayNode list && schema.has("items")) {
        List<JsonNode> entries = new ArrayList<>(list.valueStream().toList());
        if (isChange) {
          entries.sort(Comparator.comparing(entry -> Schemas.keyOf(entry, schema).toString()));
        }
        ArrayNode copy = list.arrayNode();
        entries.forEach(entry -> copy.add(seen(entry, schema.path("items"))));
        return copy;
      }
      if (!(value instanceof ObjectNode map) || schema.isEmpty()) {
        return value;
      }
      ObjectNode copy = map.objectNode();
      map.forEachEntry((name, field) -> {
        JsonNode inner = seen(field, Schemas.fieldOf(schema, name));
        copy.set(name, inner);
        if (schema.path("properties").has(name)) {
          copy.set(escaped(name), inner);
        }
      });
      return copy;
    }

    /** {@code messageExpression} is not used, since it may quote a value. */
    private Problem problemOf(JsonNode rule) {
      String text = rule.path("rule").asText();
      String message = rule.path("message").asText(text).strip().replaceAll("\\s+", " ");
      Kind kind = Kind.INCOMPLETE;
      if (isChange) {
        kind = TransitionRules.fixes(text) ? Kind.IMMUTABLE : Kind.INVALID;
      }
      return new Problem(kind, path, "breaks a rule of its CRD: " + message);
    }
  }

  /** The server pairs the entries of an old and a new list only if the list has keys. */
  private static JsonNode twinOf(JsonNode entry, JsonNode oldList, JsonNode schema) {
    List<JsonNode> key = oldList.isEmpty() ? List.of() : Schemas.keyOf(entry, schema);
    return oldList
        .valueStream()
        .filter(old -> !key.isEmpty() && Schemas.keyOf(old, schema).equals(key))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  private static String escaped(String name) {
    return RESERVED.contains(name)
        ? "__" + name + "__"
        : name.replace("__", "__underscores__")
            .replace(".", "__dot__")
            .replace("-", "__dash__")
            .replace("/", "__slash__");
  }
}
