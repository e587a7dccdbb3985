package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.plan.WritePlanner;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the API server's refusal of a dry run, for the few that have a safe way out. */
public final class Refusals {
  private static final Pattern IMMUTABLE =
      Pattern.compile(
          "immutable|may not change|cannot change|may not be changed|cannot be changed|can not be changed|updates to [^:]* (are|is) forbidden");
  private static final Pattern CLASH =
      Pattern.compile(
          "Duplicate value|may not be specified when `value`|may not specify more than 1");
  private static final Pattern UNKNOWN_FIELD =
      Pattern.compile("(?m)(?:^\\s*|: )(\\.\\S.*?): field not declared in schema");
  private static final Pattern STEP =
      Pattern.compile("\\.([^.\\[]+)|\\[(\\d{1,9})]|\\[([^]]*=[^]]*)]");

  private Refusals() {}

  /** What a refused dry run over a live object means for the plan. Most refusals are thrown. */
  public static WritePlanner.Trial trialOf(KubeException refusal, JsonNode body) {
    if (isLeftoverRollingUpdate(refusal, body)) {
      return new WritePlanner.Trial.Accepted("spec.strategy");
    }
    if (!isImmutableField(refusal)) {
      throw refusal;
    }
    return new WritePlanner.Trial.Immutable(refusal);
  }

  public static boolean isImmutableField(KubeException refusal) {
    return (refusal.code() == 422 || refusal.code() == 400 || refusal.code() == 403)
        && IMMUTABLE.matcher(WeirException.messageOf(refusal)).find();
  }

  /** Whether two list items or two fields may not stand together. */
  static boolean isClash(KubeException refusal) {
    return refusal.code() == 422 && CLASH.matcher(WeirException.messageOf(refusal)).find();
  }

  static String fieldsOf(KubeException refusal) {
    return Differences.summaryOf(
        refusal.causes().stream().map(cause -> cause.path("field").asText()).distinct().toList());
  }

  /** The server defaulted {@code rollingUpdate}, so no manager owns it and no apply removes it. */
  public static boolean isLeftoverRollingUpdate(KubeException refusal, JsonNode body) {
    return ObjectId.of(body).is("apps", "Deployment")
        && body.at("/spec/strategy/type").asText().equals("Recreate")
        && !body.at("/spec/strategy/rollingUpdate").isObject()
        && refusal.causes().size() == 1
        && refusal.causes().getFirst().path("field").asText().equals("spec.strategy.rollingUpdate");
  }

  /** The strategic merge patch that clears it. */
  public static ObjectNode switchToRecreate() {
    ObjectNode patch = KubeJson.object();
    patch
        .putObject("spec")
        .putObject("strategy")
        .put("type", "Recreate")
        .putArray("$retainKeys")
        .add("type");
    return patch;
  }

  /**
   * Removes the fields that a built-in kind does not have, and returns their paths. Flux drops them
   * without a word, so repositories that work with it have them.
   */
  public static List<String> dropUnknownFields(KubeException refusal, ObjectNode body) {
    if (!ObjectId.of(body).isBuiltIn()) {
      return List.of();
    }
    return UNKNOWN_FIELD
        .matcher(WeirException.messageOf(refusal))
        .results()
        .map(match -> match.group(1))
        .filter(path -> remove(body, path))
        .toList();
  }

  /** Follows a path such as {@code .spec.containers[name="web"].typo}. */
  private static boolean remove(ObjectNode body, String path) {
    JsonNode node = body;
    for (Matcher step = STEP.matcher(path); step.find(); ) {
      if (step.group(1) != null && step.end() == path.length()) {
        return node instanceof ObjectNode parent && parent.remove(step.group(1)) != null;
      }
      node =
          step.group(1) != null
              ? node.path(step.group(1))
              : step.group(2) != null
                  ? node.path(Integer.parseInt(step.group(2)))
                  : itemWith(node, step.group(3));
    }
    return false;
  }

  private static JsonNode itemWith(JsonNode list, String key) {
    List<String> parts = List.of(key.split(",", -1));
    return list.valueStream()
        .filter(item ->
            parts.stream()
                .allMatch(part -> {
                  String name = part.substring(0, Math.max(0, part.indexOf('=')));
                  return part.equals(name + "=" + item.path(name));
                }))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }
}
