package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.Discovery;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.diff.Decoys;
import dev.weir.engines.diff.SecretPointers;
import dev.weir.engines.diff.StoredSecrets;
import dev.weir.engines.release.Documents;
import dev.weir.engines.release.Marks;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.services.cluster.SecretUse;
import dev.weir.services.cluster.Target;
import dev.weir.services.desired.DesiredObject;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The CRDs, objects and hooks of a revision, to be compared and shown. They are never applied,
 * since they may hold stand-ins for random values.
 *
 * @param secretFields for each object, the {@link SecretPointers} of what is not to be shown
 */
public record ReleaseContent(
    List<DesiredObject> objects, Map<ObjectId, List<String>> secretFields) {
  /** The same with the CRDs of another's {@code crds/}, which a stored revision does not have. */
  public ReleaseContent withCrdsOf(List<DesiredObject> others) {
    Set<ObjectId> own = objects.stream().map(DesiredObject::id).collect(Collectors.toSet());
    Stream<DesiredObject> crds =
        others.stream()
            .filter(object -> object.id().isCrd() && !own.contains(object.id()))
            .filter(crd -> Marks.on(KubeJson.read(crd.json())).isEmpty());
    return new ReleaseContent(Stream.concat(crds, objects.stream()).toList(), secretFields);
  }

  /** Takes two renders, of which the second had other secrets, random values and times. */
  static ReleaseContent ofRender(
      List<Manifest> crds, List<Manifest> real, List<Manifest> other, Scrubber scrubber) {
    List<ObjectNode> twins = Decoys.match(real, other, body -> Decoys.ofUnmatched(body, scrubber));
    Builder content = new Builder();
    crds.forEach(crd -> content.add(crd, List.of()));
    for (int i = 0; i < real.size(); i++) {
      content.add(real.get(i), SecretPointers.between(real.get(i).body(), twins.get(i), scrubber));
    }
    return content.build();
  }

  /**
   * A revision in Helm's storage. It cannot be rendered again, since its subcharts are not stored.
   * So if a Secret may have gone into it, only a few fields such as names and images stay readable.
   *
   * @param present the HelmRelease's values now. What they do not take from a Secret at some place,
   *     the revision is taken not to have had from one either
   */
  public static ReleaseContent ofStored(
      Release release, Target target, Optional<ReleaseValues> present, Limits limits) {
    Predicate<String> isGiven = SecretUse.textsGivenByParent(target.run());
    ObjectNode config = release.config();
    boolean mayHoldSecrets =
        release.usedSecret()
            || SecretUse.isGivenByParent(target.run())
            || present.stream()
                .allMatch(
                    values -> values.layers().stream().anyMatch(ReleaseValues.Layer::isSecret));
    JsonNode decoys =
        present
            .<JsonNode>map(values -> Decoys.ofValues(config, values, isGiven))
            .orElseGet(() -> Decoys.ofAll(config));
    Scrubber secrets = new Scrubber();
    secrets.include(target.run().scrubber());
    SecretPointers.between(config, decoys, secrets)
        .forEach(pointer -> secrets.hide(config.at(pointer).asText()));
    Builder content = new Builder();
    for (Manifest object : manifestsOf(release, target, limits)) {
      JsonNode body = object.body();
      content.add(
          object,
          mayHoldSecrets
              ? Stream.concat(
                      SecretPointers.ofValues(body).stream()
                          .filter(pointer -> !StoredSecrets.isTelling(pointer)),
                      SecretPointers.where(body, secrets::mayBeIn).stream())
                  .distinct()
                  .toList()
              : List.of());
    }
    return content.build();
  }

  /** Two stored revisions outside a run, masked alike so that they can be compared. */
  public static List<ReleaseContent> ofStored(
      List<Release> releases, StoredSecrets secrets, Discovery discovery, Limits limits) {
    List<List<Manifest>> manifests =
        releases.stream().map(release -> manifestsOf(release, discovery, limits)).toList();
    releases.forEach(release -> secrets.learnRevision(release.json(), release.usedSecret()));
    manifests.stream().flatMap(List::stream).forEach(object -> secrets.learnObject(object.body()));
    return manifests.stream()
        .map(objects -> {
          Builder content = new Builder();
          objects.forEach(object -> content.add(object, secrets.in(object.body())));
          return content.build();
        })
        .toList();
  }

  /** The objects and then the hooks, as the cluster would name them. */
  static List<Manifest> manifestsOf(Release release, Target target, Limits limits) {
    return manifestsOf(release, target.kube().discovery(), limits);
  }

  private static List<Manifest> manifestsOf(Release release, Discovery discovery, Limits limits) {
    List<Manifest> all = new ArrayList<>(release.objects(limits));
    all.forEach(object -> release.marks().putOn(object.body()));
    release
        .hooks()
        .forEach(hook -> all.addAll(Documents.objectsOf(hook.manifest(), hook.path(), limits)));
    return all.stream().map(object -> placed(object, release.namespace(), discovery)).toList();
  }

  private static Manifest placed(Manifest object, String namespace, Discovery discovery) {
    ObjectNode metadata = object.body().withObjectProperty("metadata");
    if (!discovery
        .find(object.apiVersion(), object.id().kind())
        .map(ResourceType::namespaced)
        .orElse(true)) {
      metadata.remove("namespace");
    } else if (object.id().namespace().isEmpty()) {
      metadata.put("namespace", namespace);
    }
    return new Manifest(KubeJson.read(DesiredObject.of(object).json()), object.origin());
  }

  private static final class Builder {
    private final List<DesiredObject> objects = new ArrayList<>();
    private final Map<ObjectId, List<String>> secretFields = new HashMap<>();
    private final Map<ObjectId, Integer> counts = new HashMap<>();

    /** Hooks may share a name or have none, and each must still have an id of its own. */
    void add(Manifest manifest, List<String> pointers) {
      DesiredObject object = DesiredObject.of(manifest);
      ObjectId given = object.id();
      int count = counts.merge(given, 1, Integer::sum);
      String name =
          given.name().isEmpty()
              ? manifest.body().at("/metadata/generateName").asText()
              : given.name();
      ObjectId id =
          new ObjectId(
              given.group(),
              given.kind(),
              given.namespace(),
              count == 1 ? name : name + "#" + count);
      objects.add(
          new DesiredObject(
              id,
              object.apiVersion(),
              object.origin(),
              object.json(),
              object.digest(),
              List.of(),
              object.placeholders(),
              object.treeSize()));
      if (!pointers.isEmpty()) {
        secretFields.put(id, pointers);
      }
    }

    ReleaseContent build() {
      return new ReleaseContent(List.copyOf(objects), Map.copyOf(secretFields));
    }
  }
}
