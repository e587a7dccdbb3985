package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeException;
import dev.weir.engines.plan.LeftoverRule.Fault;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the API server's refusal of a dry run, for the few that have a safe way out. */
public final class Refusals {
  private static final Pattern IMMUTABLE =
      Pattern.compile(
          "immutable|may not change|cannot change|may not be changed|cannot be changed|can not be changed|updates to [^:]* (are|is) forbidden");
  private static final Pattern VERSION_MISMATCH =
      Pattern.compile(
          "field not declared in schema|invalid group/version|no corresponding type|expected \\w+.*, got");
  private static final Pattern OVER_LIMIT =
      Pattern.compile(
          "^Too (long|many)|(less|greater|smaller|larger|lower|higher) than|exceed|self\\.[\\w.]+ ?[<>]=? ?self");
  private static final Pattern UNKNOWN_FIELD =
      Pattern.compile("(?m)(?:^\\s*|: )(\\.\\S.*?): field not declared in schema");
  private static final Pattern STEP =
      Pattern.compile("\\.([^.\\[]+)|\\[(\\d{1,9})]|\\[([^]]*=[^]]*)]");

  private Refusals() {}

  /** The server's own words, to match on and never to show. Without any, the failure's. */
  public static String textOf(WeirException failure) {
    return WeirException.messageOf(
        KubeException.behind(failure).<WeirException>map(refusal -> refusal).orElse(failure));
  }

  public static boolean isImmutableField(KubeException refusal) {
    return (refusal.code() == 422 || refusal.code() == 400 || refusal.isForbidden())
        && IMMUTABLE.matcher(WeirException.messageOf(refusal)).find();
  }

  /** Whether it is worth reading the live object to ask {@link RefusedUpdate}. */
  public static boolean mayHaveRemedy(KubeException refusal) {
    return refusal.code() == 422
        || isImmutableField(refusal)
        || isVersionMismatch(refusal)
        || isLiveObjectMistyped(refusal);
  }

  /** What validation found. An admission policy's denial has the same code, and names no field. */
  static List<Fault> faultsOf(KubeException refusal) {
    return refusal.causes().stream()
        .filter(cause -> refusal.code() == 422 && !cause.path("field").asText().isEmpty())
        .map(cause -> Fault.of(cause.path("field").asText(), reasonOf(cause)))
        .toList();
  }

  private static String reasonOf(JsonNode cause) {
    return OVER_LIMIT.matcher(cause.path("message").asText()).find()
        ? Fault.OVER_LIMIT
        : cause.path("reason").asText();
  }

  /** Whether the manifest fits its schema, and the object does not fit that of another version. */
  static boolean isVersionMismatch(KubeException refusal) {
    String text = textOf(refusal);
    return refusal.code() == 500
        && !text.contains("typed patch object")
        && VERSION_MISMATCH.matcher(text).find();
  }

  /** Whether a CRD has changed the type of a field for which the object still has an old value. */
  static boolean isLiveObjectMistyped(KubeException refusal) {
    return refusal.code() == 500 && textOf(refusal).contains("typed live object");
  }

  /** What to do if a CRD drops a version in which objects may still be stored. */
  static Optional<String> adviceOnStoredVersions(
      KubeException refusal, JsonNode manifest, JsonNode live) {
    if (refusal.causes().stream()
        .noneMatch(cause -> cause.path("field").asText().startsWith("status.storedVersions"))) {
      return Optional.empty();
    }
    String storage = storageVersionOf(manifest);
    String firstStep =
        storage.equals(storageVersionOf(live))
            ? ""
            : "first commit the CRD with its old versions too, and %s as the one to store; then "
                .formatted(storage);
    return Optional.of(
        """
        objects may still be stored in a version that this drops; %1$sstore them anew with \
        `kubectl get %2$s -A -o json | kubectl replace -f -`, and put that on record with \
        `kubectl patch crd %2$s --subresource=status --type=merge \
        -p '{"status":{"storedVersions":["%3$s"]}}'`\
        """
            .formatted(firstStep, ObjectId.of(live).name(), storage));
  }

  private static String storageVersionOf(JsonNode crd) {
    return crd.at("/spec/versions")
        .valueStream()
        .filter(version -> version.path("storage").asBoolean())
        .map(version -> version.path("name").asText())
        .findFirst()
        .orElse("");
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
