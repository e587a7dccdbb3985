package dev.weir.features.preview;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.api.source.ArtifactGeneratorSpec;
import dev.weir.engines.diff.Decoys;
import dev.weir.engines.generator.Generator;
import dev.weir.engines.plan.DataKinds;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Tree;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Renders an ArtifactGenerator that manages namespaces, so that a diff shows what it does to them.
 */
record Generators(Sources sources, Limits limits) {
  /**
   * Its Namespaces, and its ExternalArtifacts as entries of its inventory only: their content shows
   * in the objects of those who read them.
   */
  List<RenderedObject> of(Attempt attempt) {
    RenderedObject generator = Sources.requireKnown(attempt, attempt.unit().address());
    List<Manifest> objects = objectsOf(attempt, generator.as(ArtifactGenerator.class).spec());
    List<ObjectNode> decoys =
        generator.body().equals(generator.decoy())
            ? objects.stream().map(Manifest::body).toList()
            : Decoys.match(
                objects,
                withDecoys(attempt, generator),
                body -> Decoys.ofUnmatched(body, attempt.scrubber()));
    return IntStream.range(0, objects.size())
        .mapToObj(i -> {
          Manifest object = objects.get(i);
          boolean isApplied =
              DataKinds.isNamespace(ObjectId.of(object.body()))
                  && !OwnerKind.GENERATOR.isExempt(object.body());
          return RenderedObject.rendered(
              object,
              decoys.get(i),
              object.body(),
              isApplied ? RenderedObject.Role.OBJECT : RenderedObject.Role.SKIPPED,
              "",
              attempt.scrubber());
        })
        .toList();
  }

  private List<Manifest> objectsOf(Attempt attempt, ArtifactGeneratorSpec spec) {
    OwnerNode unit = attempt.unit();
    Owner owner = unit.owner();
    Generator generator = new Generator(owner.key(), spec, limits);
    Function<String, Tree> files = sources.inputsOf(attempt, unit.address(), spec, List.of());
    List<Generator.Output> outputs = generator.outputs(files);
    return Stream.concat(
            generator.namespacesOf(outputs, files).stream()
                .map(namespace -> owner.label(namespace.manifest())),
            outputs.stream().map(output -> output.manifestFor(owner.key())))
        .map(body -> new Manifest(body, unit.manifest().origin()))
        .toList();
  }

  /** The objects as they would be if the Secrets that went into the spec had other values. */
  private List<Manifest> withDecoys(Attempt attempt, RenderedObject generator) {
    try {
      return objectsOf(attempt, ApiJson.decode(generator.decoy(), ArtifactGenerator.class).spec());
    } catch (WeirException | IllegalArgumentException _) {
      return List.of();
    }
  }
}
