package dev.weir.values.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Tells the objects of an installation of Flux. Weir's own carry {@code part-of: flux} too, for the
 * flux command's sake, but no {@code component}.
 */
public final class FluxParts {
  /** The controllers whose work Weir does. Image automation is not among them. */
  public static final List<String> REPLACED =
      List.of(
          "source-controller",
          "kustomize-controller",
          "helm-controller",
          "notification-controller",
          "source-watcher");

  private static final Set<String> GROUPS =
      Set.of(
          "source.toolkit.fluxcd.io",
          "kustomize.toolkit.fluxcd.io",
          "helm.toolkit.fluxcd.io",
          "notification.toolkit.fluxcd.io",
          "source.extensions.fluxcd.io");
  private static final Set<String> POLICIES =
      Set.of("allow-egress", "allow-scraping", "allow-webhooks");

  /** Deleting one deletes its objects, which then uninstall Flux or wait on a Stack's instances. */
  private static final Set<String> OTHER_DEFINITIONS =
      Set.of("fluxinstances.fluxcd.controlplane.io", "stacks.weir.dev", "holds.weir.dev");

  private FluxParts() {}

  /** Whether applying it would start a replaced controller, or undo what Weir's chart sets up. */
  public static boolean isReplaced(JsonNode object) {
    ObjectId id = ObjectId.of(object);
    return switch (id.group() + "/" + id.kind()) {
      case "fluxcd.controlplane.io/FluxInstance" -> true;
      case "apps/Deployment" -> controllerOf(object).isPresent();
      case "/Service" -> isOfReplacedController(object);
      case "networking.k8s.io/NetworkPolicy" ->
          isPartOfFlux(object) && POLICIES.contains(id.name());
      default -> isDefinition(object) && isOfReplacedController(object);
    };
  }

  /** Whether deleting it would end the way back to Flux, or take Flux's objects or Weir along. */
  public static boolean mustStay(JsonNode object) {
    ObjectId id = ObjectId.of(object);
    return isReplaced(object)
        || isDefinition(object)
        || (id.isCrd() && OTHER_DEFINITIONS.contains(id.name()))
        || (id.is("", "Namespace") && (isPartOfFlux(object) || id.name().equals("flux-system")));
  }

  /** Whether it is a CRD that Weir ships. Common labels may have overwritten Weir's own. */
  public static boolean isWeirsDefinition(JsonNode object) {
    return !isOfReplacedController(object)
        && (isDefinition(object)
            || (ObjectId.of(object).isCrd()
                && object.at("/spec/group").asText().equals("weir.dev")));
  }

  private static boolean isDefinition(JsonNode object) {
    return ObjectId.of(object).isCrd() && GROUPS.contains(object.at("/spec/group").asText());
  }

  /** Whether it belongs to Flux or to Weir. */
  public static boolean isPartOfFlux(JsonNode object) {
    return label(object, "part-of").equals("flux");
  }

  private static boolean isOfReplacedController(JsonNode object) {
    return isPartOfFlux(object) && REPLACED.contains(label(object, "component"));
  }

  /** The replaced controller that a Deployment runs. Common labels may have overwritten Flux's. */
  public static Optional<String> controllerOf(JsonNode object) {
    if (!ObjectId.of(object).is("apps", "Deployment")) {
      return Optional.empty();
    }
    return object
        .at("/spec/template/spec/containers")
        .valueStream()
        .map(container -> "/" + container.path("image").asText().replaceFirst("[:@][^/]*$", ""))
        .flatMap(image -> REPLACED.stream().filter(name -> image.endsWith("/fluxcd/" + name)))
        .findFirst()
        .or(() ->
            Optional.of(label(object, "component")).filter(_ -> isOfReplacedController(object)));
  }

  private static String label(JsonNode object, String name) {
    return object.at("/metadata/labels").path("app.kubernetes.io/" + name).asText();
  }
}
