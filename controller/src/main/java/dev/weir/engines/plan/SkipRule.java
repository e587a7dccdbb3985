package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.manifest.FluxParts;
import java.util.Map;
import java.util.Optional;

/** Leaves out what asks not to be applied, and the parts of Flux whose work Weir does. */
public final class SkipRule {
  /** With the value {@code enabled}, on an object or its owner: apply a part of Flux after all. */
  public static final String APPLY_FLUX = "weir.dev/apply-flux";

  public static final String PART_OF_FLUX = "it is part of Flux";

  private SkipRule() {}

  /** Most repositories install Flux itself. Its controllers must not start again beside Weir. */
  public static boolean isReplacedFlux(Map<String, String> ownerAnnotations, JsonNode manifest) {
    return FluxParts.isReplaced(manifest)
        && !"enabled".equalsIgnoreCase(ownerAnnotations.get(APPLY_FLUX))
        && !"enabled"
            .equalsIgnoreCase(manifest.at("/metadata/annotations").path(APPLY_FLUX).asText());
  }

  /** Why an object that exists is not written. */
  static Optional<String> check(OwnerKind kind, JsonNode manifest, JsonNode live) {
    return kind.controls(manifest, "ssa", "ifnotpresent")
        ? Optional.of("it is applied only if it is absent")
        : Optional.of("it asks to be left alone").filter(_ -> kind.isExempt(live));
  }
}
