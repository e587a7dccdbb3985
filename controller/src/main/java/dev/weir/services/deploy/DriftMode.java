package dev.weir.services.deploy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.plan.FieldOwner;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What to do about drift: the annotation {@code weir.dev/drift}, on an object or its owner. */
public enum DriftMode {
  /** Undo it at once. */
  HEAL,
  /** Undo it at the next run, as Flux does. */
  INTERVAL,
  /** Say so, and leave it. */
  REPORT;

  public static final String ANNOTATION = "weir.dev/drift";

  static final JsonPointer FIELD =
      JsonPointer.compile("/metadata/annotations").appendProperty(ANNOTATION);

  /** A Job that removes itself would run in a loop if its going were healed at once. */
  DriftMode forObject(JsonNode manifest) {
    boolean removesItself =
        ObjectId.of(manifest).is("batch", "Job")
            && manifest.path("spec").has("ttlSecondsAfterFinished");
    return (removesItself && this == HEAL ? INTERVAL : this).unless(valueOn(manifest));
  }

  /**
   * The mode that somebody has given a live object. A mistyped one is still a request to leave the
   * object alone, and must not fail its owner.
   */
  public DriftMode forLive(JsonNode live) {
    String value = valueOn(live);
    return value == null ? this : named(value).orElse(REPORT);
  }

  /** Says, without its subject, that a live object's annotation has its drift only reported. */
  public static String explainReport(JsonNode live) {
    return "has %s=%s, set by %s, so its drift is not undone"
        .formatted(
            ANNOTATION,
            valueOn(live),
            FieldOwner.of(live, FIELD).stream()
                .map(FieldOwner::manager)
                .collect(Collectors.joining(", ")));
  }

  /** The mode that an owner's annotation gives its objects. */
  public static DriftMode of(ReconcileContext run) {
    return HEAL.unless(run.metadata().annotations().get(ANNOTATION));
  }

  private static @Nullable String valueOn(JsonNode object) {
    return object.at(FIELD).textValue();
  }

  /** The mode that an annotation's value names, or this one without a value. */
  private DriftMode unless(@Nullable String value) {
    return value == null
        ? this
        : named(value)
            .orElseThrow(() ->
                new WeirException(
                    "the annotation "
                        + ANNOTATION
                        + " is \""
                        + value
                        + "\"; use heal, interval or report"));
  }

  private static Optional<DriftMode> named(String value) {
    return Stream.of(values()).filter(mode -> mode.name().equalsIgnoreCase(value)).findFirst();
  }
}
