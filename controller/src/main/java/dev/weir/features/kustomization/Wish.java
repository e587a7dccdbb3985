package dev.weir.features.kustomization;

import dev.weir.values.manifest.Key;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.Resource;
import dev.weir.services.apply.Claims;
import dev.weir.services.apply.DesiredObject;
import dev.weir.services.apply.InventoryEntry;
import dev.weir.services.cluster.Owner;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What one Kustomization wants at its source's current revision, whether or not it has run yet.
 *
 * @param digests of the content, by the object's id as written; empty where that is unknown
 * @param mentions for a build that fails: whether its files seem to define an object
 * @param children the Kustomizations among its objects
 * @param releases the HelmReleases among them
 */
record Wish(
    Kustomization kustomization,
    Map<ObjectId, String> digests,
    Optional<Predicate<ObjectId>> mentions,
    List<Kustomization> children,
    List<Suitors.Declared> releases,
    boolean lacksArtifact) {

  static Wish of(Kustomization kustomization, Build build) {
    Map<ObjectId, String> digests = new HashMap<>();
    List<Kustomization> children = new ArrayList<>();
    List<Suitors.Declared> releases = new ArrayList<>();
    for (DesiredObject object : build.objects()) {
      digests.put(object.id(), object.digest());
      if (kustomization.spec().kubeConfig() == null) {
        decode(object, Kustomization.KIND).ifPresent(children::add);
        decode(object, HelmRelease.KIND)
            .map(release ->
                new Suitors.Declared(Key.of(release.metadata()), object.digest(), release.spec()))
            .ifPresent(releases::add);
      }
    }
    return new Wish(kustomization, digests, Optional.empty(), children, releases, false);
  }

  /** Without a build, it is taken to want what it has. */
  static Wish ofInventory(
      Kustomization kustomization, Optional<Predicate<ObjectId>> mentions, boolean lacksArtifact) {
    Map<ObjectId, String> digests = new HashMap<>();
    InventoryEntry.listOf(kustomization.status().inventory())
        .forEach(entry -> digests.put(entry.id(), ""));
    return new Wish(kustomization, digests, mentions, List.of(), List.of(), lacksArtifact);
  }

  private static <R extends Resource> Optional<R> decode(DesiredObject object, ApiKind<R> kind) {
    try {
      return object.id().is(kind.group(), kind.kind())
          ? Optional.of(ApiJson.decode(object.body(), kind.type()))
          : Optional.empty();
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  Owner owner() {
    return Specs.ownerOf(kustomization);
  }

  /** The claim on a live object, whose manifest may name a namespace that the server dropped. */
  Optional<Claims.Claim> claimOn(ObjectId id) {
    return Optional.ofNullable(digests.get(id))
        .or(() ->
            !id.namespace().isEmpty()
                ? Optional.empty()
                : digests.entrySet().stream()
                    .filter(entry -> entry.getKey().inNamespace("").equals(id))
                    .map(Map.Entry::getValue)
                    .findFirst())
        .map(digest -> new Claims.Claim(owner(), id, digest));
  }
}
