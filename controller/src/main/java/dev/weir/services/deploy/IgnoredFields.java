package dev.weir.services.deploy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.IgnoreRule;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.PatchTarget;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** For an object, the fields that a spec's ignore rules exempt from drift. */
public final class IgnoredFields implements Function<JsonNode, List<JsonPointer>> {
  private record Rule(Predicate<JsonNode> target, List<JsonPointer> paths) {}

  private final List<Rule> rules;

  /**
   * Takes the rules' place in the spec, for messages.
   *
   * @param wholeObjects whether the caller honours the path "", which is the whole object
   */
  public IgnoredFields(List<IgnoreRule> rules, String field, boolean wholeObjects) {
    Function<String, JsonPointer> pointer =
        path -> wholeObjects && path.isEmpty() ? JsonPointer.empty() : pointer(path, field);
    this.rules =
        rules.stream()
            .map(rule -> new Rule(targetOf(rule), rule.paths().stream().map(pointer).toList()))
            .toList();
  }

  @Override
  public List<JsonPointer> apply(JsonNode object) {
    return rules.stream()
        .filter(rule -> rule.target().test(object))
        .flatMap(rule -> rule.paths().stream())
        .toList();
  }

  private static Predicate<JsonNode> targetOf(IgnoreRule rule) {
    return rule.target() == null
        ? _ -> true
        : PatchTarget.of(ApiJson.encode(rule.target()))::matches;
  }

  private static JsonPointer pointer(String path, String field) {
    if (!path.startsWith("/")) {
      throw new WeirException(
          field + ": \"" + path + "\" is not a JSON pointer to a field, such as /spec/replicas");
    }
    return JsonPointer.compile(path);
  }
}
