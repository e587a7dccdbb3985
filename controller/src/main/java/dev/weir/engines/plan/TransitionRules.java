package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells a CRD's CEL rules that make a field immutable from its other rules about {@code oldSelf}.
 * One such as "may only grow" is there to protect the object, which is no reason to delete it.
 *
 * @param schema of the CRD's version; a missing node if it cannot be read
 */
public record TransitionRules(JsonNode schema) {
  private static final String UNWORDED = "failed rule: ";
  private static final String FIELDS = "(?:\\.\\??\\w+(?:\\([^()]*\\))?|\\[[^]]*])*";
  private static final String OLD = "oldSelf" + FIELDS;
  private static final String NEW = "self" + FIELDS;

  /** The value must stay, or must stay set. */
  private static final Pattern FIXES =
      Pattern.compile(
          "%2$s\\)?\\s*==\\s*(?:\\w+\\()?%1$s|%1$s\\)?\\s*==\\s*(?:\\w+\\()?%2$s|has\\(%1$s\\)"
              .formatted(OLD, NEW));

  private static final Pattern OTHER_USE = Pattern.compile("(?<!has\\()\\bself\\b");

  /** The change is judged by its direction, or by the state that the object is in for now. */
  private static final Pattern WEIGHS =
      Pattern.compile("[<>]=?+\\s*+(?!\\d)|compareTo|is(?:Greater|Less)Than|\\.status\\b");

  public static TransitionRules of(JsonNode crd, String version) {
    return new TransitionRules(
        crd.at("/spec/versions")
            .valueStream()
            .filter(each -> each.path("name").asText().equals(version))
            .findFirst()
            .orElse(crd)
            .at("/schema/openAPIV3Schema"));
  }

  /** Whether a cause of a refusal, with its field and message, comes from an immutable field. */
  public boolean isImmutability(JsonNode cause) {
    List<String> rules = rulesBehind(cause);
    return !rules.isEmpty() && rules.stream().allMatch(TransitionRules::fixes);
  }

  /** Whether a cause comes from a rule such as "may only grow", whatever its message says. */
  public boolean isLimit(JsonNode cause) {
    List<String> rules = rulesBehind(cause);
    return !rules.isEmpty() && rules.stream().allMatch(rule -> WEIGHS.matcher(rule).find());
  }

  /** The rules that may have given a cause. */
  private List<String> rulesBehind(JsonNode cause) {
    String message = cause.path("message").asText();
    if (message.contains(UNWORDED)) {
      return List.of(message.substring(message.lastIndexOf(UNWORDED) + UNWORDED.length()));
    }
    List<JsonNode> rules =
        rulesOnTheWay(schema, LeftoverRule.Fault.of(cause.path("field").asText(), "").names())
            .filter(rule -> rule.path("rule").asText().contains("oldSelf"))
            .toList();
    List<JsonNode> worded =
        rules.stream()
            .filter(rule ->
                rule.has("message") && message.endsWith(rule.path("message").asText().strip()))
            .toList();
    List<JsonNode> possible =
        worded.isEmpty()
            ? rules.stream().filter(rule -> rule.has("messageExpression")).toList()
            : worded;
    return possible.stream().map(rule -> rule.path("rule").asText()).toList();
  }

  /**
   * Whether a rule makes a field immutable. Any other use of the new value may allow some changes,
   * as a list that may only be added to does.
   */
  public static boolean fixes(String rule) {
    return FIXES.matcher(rule).find()
        && !WEIGHS.matcher(rule).find()
        && !OTHER_USE.matcher(FIXES.matcher(rule).replaceAll("")).find();
  }

  /** A rule may blame a field below its own, so those of the fields above count too. */
  private static Stream<JsonNode> rulesOnTheWay(JsonNode schema, List<String> names) {
    if (!schema.isObject()) {
      return Stream.empty();
    }
    Stream<JsonNode> ofElements =
        Stream.of("items", "additionalProperties")
            .flatMap(element -> rulesOnTheWay(schema.path(element), names));
    Stream<JsonNode> ofField =
        schema
            .path("properties")
            .propertyStream()
            .filter(field -> !names.isEmpty() && field.getKey().equalsIgnoreCase(names.getFirst()))
            .flatMap(field -> rulesOnTheWay(field.getValue(), names.subList(1, names.size())));
    return Stream.concat(
        schema.path("x-kubernetes-validations").valueStream(), Stream.concat(ofElements, ofField));
  }
}
