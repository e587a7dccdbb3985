package dev.weir.engines.plan;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Leaves the {@link Controls} that somebody else has set on a live object.
 *
 * <p>One that the manifest lacks stays, except {@code force: enabled}: forgotten, that would let
 * some later commit destroy a volume. Where the manifest has another value, the live one stays if
 * it restrains the owner, or is the later restart. Any other stays only until the interval, so that
 * an old {@code prune: enabled} cannot outlast a {@code prune: disabled} in Git.
 */
public final class ControlRule {
  /**
   * What becomes of an object's controls.
   *
   * @param left the fields to leave as they are, present or absent
   * @param overrides a sentence for each that keeps the manifest from taking effect
   * @param isDeferred whether some are left only until the interval
   */
  public record Verdict(Set<JsonPointer> left, List<String> overrides, boolean isDeferred) {}

  private ControlRule() {}

  /** With {@code betweenIntervals}, the manifest is applied only to undo drift. */
  public static Verdict check(
      Owner owner, JsonNode manifest, JsonNode live, boolean betweenIntervals) {
    Set<JsonPointer> left = new LinkedHashSet<>();
    List<String> overrides = new ArrayList<>();
    boolean isDeferred = false;
    for (JsonPointer control : Controls.on(owner, live)) {
      JsonNode actual = live.at(control);
      JsonNode wanted = manifest.at(control);
      FieldOwner setter = FieldOwner.otherThan(owner.kind(), live, control).orElse(null);
      if (setter == null || actual.equals(wanted) || Controls.forces(control, actual)) {
        continue;
      }
      boolean isContested = !wanted.isMissingNode() && !wanted.isNull();
      boolean restrains = Controls.restrains(control, actual);
      if (!isContested || restrains || (Controls.isRestart(control) && isLater(actual, wanted))) {
        left.add(control);
      } else if (betweenIntervals) {
        left.add(control);
        isDeferred = true;
        overrides.add(
            "has %s, set by %s, until the next interval"
                .formatted(describe(control, actual), setter.manager()));
      }
      if (restrains && (isContested || control.equals(Controls.SUSPEND))) {
        overrides.add("has %s, set by %s".formatted(describe(control, actual), setter.manager()));
      }
    }
    // flux resume removes the field.
    if (betweenIntervals
        && manifest.at(Controls.SUSPEND).asBoolean()
        && live.at(Controls.SUSPEND).isMissingNode()) {
      left.add(Controls.SUSPEND);
      isDeferred = true;
      overrides.add("has lost spec.suspend, until the next interval");
    }
    return new Verdict(left, overrides, isDeferred);
  }

  /** Whether an object is suspended, and no Kustomization or release has set that. */
  public static boolean isSuspendedByHand(JsonNode live) {
    return live.at(Controls.SUSPEND).asBoolean()
        && Stream.of(OwnerKind.KUSTOMIZATION, OwnerKind.HELM_RELEASE)
            .allMatch(kind -> FieldOwner.otherThan(kind, live, Controls.SUSPEND).isPresent());
  }

  /** Whether somebody has set {@code force: disabled} on a live object. */
  static boolean forbidsForce(OwnerKind kind, JsonNode live) {
    return Stream.of("/metadata/labels", "/metadata/annotations")
        .map(map -> JsonPointer.compile(map).appendProperty(kind.group() + "/force"))
        .anyMatch(control ->
            Controls.restrains(control, live.at(control))
                && FieldOwner.otherThan(kind, live, control).isPresent());
  }

  /** Says which control makes an owner skip a live object, and who set it. */
  public static List<String> exemptionsOf(Owner owner, JsonNode live) {
    return Controls.on(owner, live).stream()
        .filter(control ->
            owner.kind().exempts(control.last().getMatchingProperty(), live.at(control).asText()))
        .map(control ->
            "is left alone, since it has "
                + describe(control, live.at(control))
                + FieldOwner.otherThan(owner.kind(), live, control)
                    .map(setter -> ", set by " + setter.manager())
                    .orElse(""))
        .toList();
  }

  private static String describe(JsonPointer control, JsonNode value) {
    return (control.equals(Controls.SUSPEND)
            ? "spec.suspend"
            : control.last().getMatchingProperty())
        + "="
        + value.asText();
  }

  private static boolean isLater(JsonNode one, JsonNode other) {
    try {
      return OffsetDateTime.parse(one.asText()).isAfter(OffsetDateTime.parse(other.asText()));
    } catch (DateTimeParseException _) {
      return false;
    }
  }
}
