package dev.weir.engines.validate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.builtin.BuiltInSchemas;
import dev.weir.values.fault.Limits;
import java.util.ArrayList;
import java.util.List;

/** Holds objects against their schemas. It keeps compiled rules, and serves one thread. */
public final class Validator {
  private final ValueRules values = new ValueRules();
  private final CelRules rules;

  public Validator(Limits limits) {
    this.rules = new CelRules(limits);
  }

  /** What is wrong with a new object. The schema is from {@link KindCatalog}. */
  public List<Problem> check(JsonNode object, JsonNode schema, Unknowns unknowns) {
    List<Problem> problems = new ArrayList<>(SchemaCheck.of(object, schema, values, unknowns));
    if (problems.stream().allMatch(Problem::leavesTheRestIntact)) {
      problems.addAll(
          schema.has(BuiltInSchemas.STRUCT)
              ? Workloads.problemsOf(object, unknowns)
              : rules.of(object, schema, unknowns));
    }
    return problems;
  }

  /** What is wrong with applying one manifest over the object that another has made. */
  public List<Problem> checkChange(
      JsonNode before, JsonNode after, JsonNode schema, Unknowns unknowns) {
    return schema.has(BuiltInSchemas.STRUCT)
        ? ImmutableFields.between(before, after, schema, unknowns)
        : rules.ofChange(before, after, schema, unknowns);
  }
}
