package dev.weir.features.source;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.api.source.ExternalArtifact;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.gate.Version;
import dev.weir.engines.generator.DesiredNamespace;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.gate.Candidate;
import dev.weir.services.gate.Deployable;
import dev.weir.services.gate.VersionSnapshot;
import dev.weir.values.fault.Location;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A generator as the gates see it. Its change is one of its Namespaces, or of which artifacts there
 * are. New files in an artifact are like a source's new revision, and meet the gates of the owners
 * that read it.
 */
record GatedGenerator(Owner owner) implements Deployable {
  private static final Location ORIGIN = Location.of("spec");

  /** What a snapshot keeps, so that the Namespaces can be healed. */
  private record Details(List<DesiredNamespace> namespaces) {}

  GatedGenerator(ArtifactGenerator generator) {
    this(new Owner(OwnerKind.GENERATOR, Key.of(generator.metadata())));
  }

  @Override
  public Optional<Version> applied() {
    return Optional.empty();
  }

  /** Takes whether the generator is Ready with these very inputs. */
  Candidate candidateOf(
      List<DesiredNamespace> namespaces, List<Key> artifacts, String revision, boolean isAsBefore) {
    Supplier<VersionSnapshot> snapshot =
        () -> {
          List<DesiredObject> objects =
              Stream.concat(
                      namespaces.stream().map(DesiredNamespace::manifest),
                      artifacts.stream().map(GatedGenerator::manifestOf))
                  .map(body -> DesiredObject.of(new Manifest(body, ORIGIN)))
                  .toList();
          ObjectNode settings = KubeJson.object();
          return new VersionSnapshot(
              VersionSnapshot.versionOf(objects, settings, revision),
              ApiJson.encode(new Details(namespaces)),
              settings,
              objects,
              Map.of());
        };
    return new Candidate(() -> snapshot.get().version(), snapshot, revision, isAsBefore);
  }

  /** The Namespaces that may be healed. */
  static List<DesiredNamespace> namespacesOf(VersionSnapshot snapshot) {
    Set<ObjectId> ids =
        snapshot.objects().stream().map(DesiredObject::id).collect(Collectors.toSet());
    return ApiJson.decode(snapshot.details(), Details.class).namespaces().stream()
        .filter(namespace -> ids.contains(namespace.id()))
        .toList();
  }

  private static ObjectNode manifestOf(Key artifact) {
    ObjectNode body =
        KubeJson.object()
            .put("apiVersion", ExternalArtifact.KIND.apiVersion())
            .put("kind", ExternalArtifact.KIND.kind());
    body.putObject("metadata").put("name", artifact.name()).put("namespace", artifact.namespace());
    return body;
  }
}
