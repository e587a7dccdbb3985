package dev.weir.features.preview.validation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.validate.Problem;
import dev.weir.features.preview.Finding.Severity;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.RenderedObject;
import java.util.Optional;

/**
 * How grave the problems of one object are, which depends on how its owner writes it.
 *
 * @param dropsUnknownFields the controller leaves out what a built-in kind does not have
 * @param mayBeCompleted the cluster may have, or add, what the manifest lacks
 * @param isPatch the manifest says that it holds only some of an object's fields
 */
record Gravity(Method method, boolean dropsUnknownFields, boolean mayBeCompleted, boolean isPatch) {
  /** How the object is written. */
  enum Method {
    SERVER_SIDE,
    CLIENT_SIDE,
    /** An install is server-side, and an upgrade keeps the method of the stored release. */
    EITHER
  }

  /**
   * For an object of an owner.
   *
   * @param isNew whether the cluster is known not to have the owner yet
   * @param mutated whether a webhook changes objects of its kind
   */
  static Gravity of(
      OwnerNode unit, RenderedObject item, boolean helm3Defaults, boolean isNew, boolean mutated) {
    boolean builtIn = item.id().isBuiltIn();
    if (!unit.isRelease()) {
      OwnerKind marks = OwnerKind.KUSTOMIZATION;
      // These are the ways to patch an object that came with the cluster, such as CoreDNS.
      boolean mayExist =
          marks.controls(item.body(), "prune", "disabled")
              || marks.controls(item.body(), "ssa", "ifnotpresent")
              || item.id().namespace().equals("kube-system");
      return new Gravity(
          Method.SERVER_SIDE,
          builtIn,
          mutated || mayExist,
          marks.controls(item.body(), "ssa", "merge"));
    }
    JsonNode spec = unit.spec();
    boolean lenient =
        spec.at("/install/disableOpenAPIValidation").asBoolean()
            || spec.at("/upgrade/disableOpenAPIValidation").asBoolean();
    return new Gravity(
        methodOf(spec, helm3Defaults, isNew),
        builtIn && lenient && item.role() != RenderedObject.Role.HOOK,
        mutated,
        false);
  }

  private static Method methodOf(JsonNode spec, boolean helm3Defaults, boolean isNew) {
    boolean installs = spec.at("/install/serverSideApply").asBoolean(!helm3Defaults);
    String upgrades = spec.at("/upgrade/serverSideApply").asText();
    if (isNew) {
      return installs ? Method.SERVER_SIDE : Method.CLIENT_SIDE;
    }
    if (upgrades.equals("enabled")) {
      return Method.SERVER_SIDE;
    }
    return installs ? Method.EITHER : Method.CLIENT_SIDE;
  }

  /**
   * Nothing if the problem does not matter to this owner. A misspelt field is a fault also where
   * the controller drops it, since its author loses what they have asked for.
   */
  Optional<Severity> severityOf(Problem.Kind kind) {
    return switch (kind) {
      case INVALID, IMMUTABLE -> faultIf(true);
      case INCOMPLETE -> isPatch ? Optional.empty() : faultIf(!mayBeCompleted);
      case MISSPELT_FIELD -> faultIf(method != Method.CLIENT_SIDE);
      case UNKNOWN_FIELD -> faultIf(method == Method.SERVER_SIDE && !dropsUnknownFields);
      case NOT_APPLICABLE ->
          method == Method.CLIENT_SIDE ? Optional.empty() : faultIf(method == Method.SERVER_SIDE);
      case SUSPECT -> faultIf(false);
    };
  }

  /** What becomes of a problem that is only a warning. */
  String outcomeOf(Problem.Kind kind) {
    return switch (kind) {
      case INCOMPLETE -> ", which fails unless the cluster supplies the rest";
      case UNKNOWN_FIELD, MISSPELT_FIELD ->
          method == Method.CLIENT_SIDE || dropsUnknownFields
              ? ", and is left out"
              : ", which fails a release that uses server-side apply";
      case NOT_APPLICABLE -> ", which fails a release that uses server-side apply";
      case INVALID, IMMUTABLE, SUSPECT -> "";
    };
  }

  private static Optional<Severity> faultIf(boolean fails) {
    return Optional.of(fails ? Severity.FAULT : Severity.WARNING);
  }
}
