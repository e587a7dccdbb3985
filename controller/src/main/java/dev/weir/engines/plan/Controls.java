package dev.weir.engines.plan;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.release.Marks;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The fields by which people steer Flux, Helm and Weir, or restart a workload. They are commands
 * and not content, so they are never drift.
 */
public final class Controls {
  static final JsonPointer SUSPEND = JsonPointer.compile("/spec/suspend");

  private static final String RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";
  private static final String MANAGED_BY = "app.kubernetes.io/managed-by";

  private static final List<JsonPointer> RESTARTS =
      List.of("", "/spec/template", "/spec/jobTemplate/spec/template").stream()
          .map(at -> JsonPointer.compile(at + "/metadata/annotations").appendProperty(RESTARTED_AT))
          .toList();

  private static final Pattern CONTROL =
      Pattern.compile(
          "(.+\\.fluxcd\\.io|(.+\\.)?(weir\\.dev|helm\\.sh|fluxcd\\.controlplane\\.io))/.+");

  /** These have a control's prefix, and only describe. */
  private static final Set<String> DESCRIPTIONS =
      Set.of("helm.sh/chart", "kustomize.toolkit.fluxcd.io/checksum");

  /** By the last part of a control's name, the values that make an owner do less. */
  private static final Map<String, Set<String>> RESTRAINTS =
      Map.of(
          "suspend", Set.of("true"),
          "reconcile", Set.of("disabled"),
          "ssa", Set.of("ignore", "merge"),
          "prune", Set.of("disabled"),
          "force", Set.of("disabled"),
          "driftDetection", Set.of("disabled"),
          "resource-policy", Set.of("keep"),
          "drift", Set.of("report", "interval"),
          "prune-guard", Set.of("enabled"));

  private Controls() {}

  /** The controls that an object has, without the marks by which the owner knows it. */
  public static List<JsonPointer> on(Owner owner, JsonNode object) {
    List<JsonPointer> controls = new ArrayList<>(RESTARTS);
    controls.add(SUSPEND);
    controls.removeIf(field -> !object.at(field).isValueNode());
    for (String map : List.of("labels", "annotations")) {
      object
          .path("metadata")
          .path(map)
          .forEachEntry((key, value) -> {
            if (isControl(key, value.asText()) && !isMarkOf(owner, key)) {
              controls.add(JsonPointer.compile("/metadata/" + map).appendProperty(key));
            }
          });
    }
    return controls;
  }

  static boolean isRestart(JsonPointer control) {
    return RESTARTS.contains(control);
  }

  /** Whether this value suspends, exempts or protects the object. */
  public static boolean restrains(JsonPointer control, JsonNode value) {
    return RESTRAINTS
        .getOrDefault(nameOf(control), Set.of())
        .contains(value.asText().strip().toLowerCase(Locale.ROOT));
  }

  /** Whether it is {@code force: enabled}, by which a later commit may destroy the object. */
  static boolean forces(JsonPointer control, JsonNode value) {
    return nameOf(control).equals("force") && value.asText().equalsIgnoreCase("enabled");
  }

  private static String nameOf(JsonPointer control) {
    String key = control.last().getMatchingProperty();
    return key.substring(key.indexOf('/') + 1);
  }

  private static boolean isControl(String key, String value) {
    return (CONTROL.matcher(key).matches() && !DESCRIPTIONS.contains(key))
        || (key.equals(MANAGED_BY) && value.equals("Helm"));
  }

  private static boolean isMarkOf(Owner owner, String key) {
    return owner.labels().containsKey(key)
        || (owner.isRelease() && (Marks.ANNOTATIONS.contains(key) || key.equals(MANAGED_BY)));
  }
}
