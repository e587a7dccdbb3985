package dev.weir.engines.substitute;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * The variables of one Kustomization and how they are applied.
 *
 * @param strict whether an unset variable without a default is an error, rather than empty
 * @param keepNewlines whether values keep their newlines in every object, not just annotated ones
 */
public record Substitution(
    Map<String, String> variables, boolean strict, boolean keepNewlines, Limits limits) {
  /** On an object or on its Kustomization, with the value {@code enabled} or {@code true}. */
  public static final String KEEP_NEWLINES = "weir.dev/keep-newlines";

  static final String SWITCH = "kustomize.toolkit.fluxcd.io/substitute";
  private static final Pattern NAME = Pattern.compile("[_a-zA-Z][_a-zA-Z0-9]*");

  public Substitution {
    List<String> invalid =
        variables.keySet().stream().filter(NAME.asMatchPredicate().negate()).sorted().toList();
    if (!invalid.isEmpty()) {
      throw new WeirException(
          ("spec.postBuild: invalid variable name \"%s\": a name holds only letters, digits and _,"
                  + " and does not start with a digit; rename it, or keep it out of substituteFrom")
              .formatted(String.join("\", \"", invalid)));
    }
    variables = Map.copyOf(variables);
  }

  /** Whether a value of {@link #KEEP_NEWLINES} turns it on. */
  public static boolean isEnabled(String annotation) {
    return annotation.equalsIgnoreCase("enabled") || annotation.equalsIgnoreCase("true");
  }

  /** Changes the objects in place, or fails with every fault in any of them. */
  public void applyTo(List<Manifest> objects, Scrubber scrubber, Consumer<String> warnings) {
    Findings findings = new Findings(variables.keySet(), scrubber, warnings);
    Expander expander = new Expander(limits);
    for (Manifest object : objects) {
      JsonNode metadata = object.body().path("metadata");
      JsonNode annotations = metadata.path("annotations");
      if (!annotations.path(SWITCH).asText().equals("disabled")
          && !metadata.path("labels").path(SWITCH).asText().equals("disabled")) {
        boolean keep = keepNewlines || isEnabled(annotations.path(KEEP_NEWLINES).asText());
        new ObjectSubstitution(this, object, keep, expander, findings).run(scrubber);
      }
    }
    findings.failIfAny();
  }

  /** Names the variables and leaves out their values, which may be secret. */
  @Override
  public String toString() {
    return "Substitution" + variables.keySet();
  }
}
