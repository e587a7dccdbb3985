package dev.weir.features.preview.validation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.diff.Masked;
import dev.weir.engines.origin.FieldOrigin;
import dev.weir.engines.validate.Problem;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.RenderedObject;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.Manifest;
import java.util.List;

/** Words a problem. Every name and value in it comes from the masked form of the object. */
final class Wording {
  private static final int LONGEST_QUOTE = 60;

  private Wording() {}

  /** Such as {@code web.yaml:7: Deployment/shop/web: spec.replicas ("three") must be ...}. */
  static String of(OwnerNode unit, RenderedObject item, Problem problem, String outcome) {
    StringBuilder field = new StringBuilder();
    JsonNode real = item.body();
    JsonNode shown = item.shown();
    boolean hidden = false;
    for (String step : problem.path()) {
      if (real.isArray()) {
        real = real.path(Integer.parseInt(step));
        shown = shown.path(Integer.parseInt(step));
        // A name stays when entries are added before it, so the finding does not become a new one.
        field
            .append('[')
            .append(isName(shown.path("name")) ? shown.path("name").asText() : step)
            .append(']');
      } else {
        hidden = real.has(step) && !shown.has(step);
        real = real.path(step);
        shown = shown.path(step);
        field.append(field.isEmpty() ? "" : ".").append(hidden ? Scrubber.MASK : step);
      }
    }
    boolean mayHint = !hidden && !(shown instanceof Masked);
    return "%s: %s: %s%s %s%s%s"
        .formatted(
            placeOf(unit, item, problem),
            item.label(),
            field.isEmpty() ? "it" : field,
            problem.isOfValue() && isQuotable(shown) ? " (" + shown + ")" : "",
            problem.text(),
            outcome,
            mayHint || !problem.hint().contains("did you mean") ? problem.hint() : "");
  }

  private static boolean isName(JsonNode shown) {
    return isQuotable(shown) && Character.isLetter(shown.asText().charAt(0));
  }

  private static boolean isQuotable(JsonNode shown) {
    return shown.isValueNode()
        && !shown.isNull()
        && !(shown instanceof Masked)
        && !shown.asText().isEmpty()
        && shown.asText().length() <= LONGEST_QUOTE;
  }

  /** The lines of a chart's output are not those of its template. */
  private static String placeOf(OwnerNode unit, RenderedObject item, Problem problem) {
    if (unit.isRelease()) {
      return item.origin().toString();
    }
    Location place = FieldOrigin.of(new Manifest(item.body(), item.origin()), problem.path());
    // The patch is in the Kustomization itself, whose own place says more.
    return place.file().startsWith("spec.patches[")
        ? patchIn(unit.manifest(), place)
        : place.toString();
  }

  private static String patchIn(RenderedObject owner, Location patch) {
    String index = patch.file().replaceAll("\\D", "");
    return FieldOrigin.of(
            new Manifest(owner.body(), owner.origin()), List.of("spec", "patches", index))
        .toString();
  }
}
