package dev.weir.engines.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.stack.Instance;
import dev.weir.api.stack.InstanceOptions;
import dev.weir.engines.kustomize.Kustomize;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.memory.HeapSize;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one instance becomes.
 *
 * @param unbound a line for each field of the instance that has no effect
 * @param warnings of kustomize
 */
public record Children(
    List<Manifest> objects, List<Copy> secrets, List<String> unbound, List<String> warnings) {

  /** A connection Secret, and its copy but for the data. */
  public record Copy(ObjectId source, Manifest copy) {}

  /** Tells whether a child's kind is namespaced. */
  public interface Scopes {
    boolean isNamespaced(String apiVersion, String kind);
  }

  /** About what the objects take on the heap. */
  public long heapSize() {
    return objects.stream().mapToLong(child -> HeapSize.of(child.body())).sum();
  }

  /** Marks, in place, those with an owner reference, so that its later removal can be noticed. */
  public Children markedFor(String uid) {
    Stream.concat(objects.stream(), secrets.stream().map(Copy::copy))
        .forEach(child -> Parentage.markIfReferring(uid, child.body()));
    return this;
  }

  public static Children of(
      StackPackage stackPackage, Classes classes, Instance instance, Scopes scopes) {
    Behavior behavior = stackPackage.behavior();
    Parentage parent = new Parentage(behavior.apiVersion(), behavior.kind(), instance.metadata());
    Predicate<JsonNode> namespaced =
        child ->
            scopes.isNamespaced(child.path("apiVersion").asText(), child.path("kind").asText());
    boolean retained = classes.reclaimPolicyOf(instance).equals(InstanceOptions.RETAIN);

    ObjectNode values = Values.map();
    values.set(
        "metadata",
        ApiJson.encode(instance.metadata())
            .retain("name", "namespace", "uid", "labels", "annotations"));
    values.set("spec", classes.specOf(instance));
    ChildBuilder builder = new ChildBuilder(stackPackage, parent, namespaced, retained);
    ChildBuilder.Result result = builder.build(values, instance.metadata().namespace());
    Kustomize.Result built = result.built();

    List<Copy> copies = new ArrayList<>();
    Set<ObjectId> taken =
        built.objects().stream().map(Manifest::id).collect(Collectors.toCollection(HashSet::new));
    for (ConnectionSecret secret : behavior.secrets()) {
      Manifest copy =
          new Manifest(
              Values.map().put("apiVersion", "v1").put("kind", "Secret"), secret.child().at());
      copy.body()
          .putObject("metadata")
          .put("name", instance.metadata().name() + "-" + secret.name());
      parent.adopt(copy.body(), true, retained);
      ObjectId source = result.sourceOf(secret);
      if (!taken.add(copy.id()) || source.equals(copy.id())) {
        throw new WeirException(
            copy.origin(),
            copy.id() + " is in use already; give the connection Secret another name");
      }
      copies.add(new Copy(source, copy));
    }
    return new Children(
        built.objects(), copies, behavior.unboundIn(instance.spec()), built.warnings());
  }
}
