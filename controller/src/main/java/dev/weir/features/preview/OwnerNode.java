package dev.weir.features.preview;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.plan.SkipRule;
import dev.weir.values.manifest.Key;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * An owner in the hierarchy: a Kustomization, a HelmRelease, an ArtifactGenerator that manages
 * namespaces, or the folder where the walk began.
 *
 * @param parent the owner that creates it
 */
public record OwnerNode(
    Address address, RenderedObject manifest, Optional<Address> parent, Output output) {
  /** The kind of the entry, where no known Kustomization applies it. */
  static final String FOLDER = "Folder";

  public String label() {
    return manifest.label();
  }

  public boolean isFolder() {
    return address.id().is("", FOLDER);
  }

  public boolean isRelease() {
    return address.is(HelmRelease.KIND);
  }

  public boolean isGenerator() {
    return address.is(ArtifactGenerator.KIND);
  }

  /** The field of its spec that turns pruning on. A release has none, and always prunes. */
  public String pruneField() {
    return isGenerator() ? "managedNamespaces.prune" : "prune";
  }

  public boolean prunes() {
    return isRelease() || spec().at("/" + pruneField().replace('.', '/')).asBoolean();
  }

  public JsonNode spec() {
    return manifest.body().path("spec");
  }

  /** Whether the controller could not build it, although the preview has some of its objects. */
  public boolean isBlocked() {
    return output.isSalvaged()
        && output.findings().stream().anyMatch(one -> one.severity() == Finding.Severity.FAULT);
  }

  /** The cluster that its objects go to. */
  public String target() {
    return targetOf(address, manifest.body());
  }

  public static String targetOf(Address owner, JsonNode manifest) {
    JsonNode kubeConfig = manifest.at("/spec/kubeConfig");
    if (!kubeConfig.isObject()) {
      return owner.cluster();
    }
    JsonNode reference =
        kubeConfig.path(kubeConfig.has("secretRef") ? "secretRef" : "configMapRef");
    return String.join(
        "/",
        owner.cluster(),
        owner.id().namespace(),
        reference.path("name").asText(),
        reference.path("key").asText());
  }

  public Address addressOf(RenderedObject item) {
    return new Address(target(), item.id());
  }

  public Map<String, String> annotations() {
    return manifest
        .body()
        .at("/metadata/annotations")
        .propertyStream()
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().asText()));
  }

  /** Whether it applies an object that it has rendered. */
  RenderedObject.Role roleOf(JsonNode object) {
    boolean skipped =
        (!isRelease() && OwnerKind.KUSTOMIZATION.isExempt(object))
            || (target().isEmpty() && SkipRule.isReplacedFlux(annotations(), object));
    return skipped ? RenderedObject.Role.SKIPPED : RenderedObject.Role.OBJECT;
  }

  /** As the controller knows it. The folder stands for a Kustomization. */
  public Owner owner() {
    OwnerKind other = isGenerator() ? OwnerKind.GENERATOR : OwnerKind.KUSTOMIZATION;
    return new Owner(
        isRelease() ? OwnerKind.HELM_RELEASE : other,
        new Key(address.id().namespace(), address.id().name()));
  }
}
