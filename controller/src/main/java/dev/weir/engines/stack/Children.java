package dev.weir.engines.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.stack.Instance;
import dev.weir.api.stack.InstanceOptions;
import dev.weir.engines.kustomize.Draft;
import dev.weir.engines.kustomize.Kustomize;
import dev.weir.engines.sops.Undecrypted;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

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

  public static Children of(
      StackPackage stackPackage, Classes classes, Instance instance, Scopes scopes) {
    Behavior behavior = stackPackage.behavior();
    Parentage parent = new Parentage(behavior.apiVersion(), behavior.kind(), instance.metadata());
    Predicate<JsonNode> namespaced =
        child ->
            scopes.isNamespaced(child.path("apiVersion").asText(), child.path("kind").asText());
    boolean retained = classes.reclaimPolicyOf(instance).equals(InstanceOptions.RETAIN);

    Draft draft = stackPackage.draft();
    List<Draft.Item> items = draft.items();
    ObjectNode values = Values.map();
    values.set(
        "metadata",
        ApiJson.encode(instance.metadata())
            .retain("name", "namespace", "uid", "labels", "annotations"));
    values.set("spec", classes.specOf(instance));
    behavior.secrets().forEach(secret -> secret.requireUnsteered(behavior.bindings(), items));
    behavior.bindings().forEach(binding -> binding.apply(values, items));
    Kustomize.Result built =
        draft.finish(child -> parent.prefixFor(ObjectId.of(child), namespaced.test(child)));
    for (Manifest child : built.objects()) {
      Values.unshield(child.body());
      Undecrypted.refuse(child.body(), child.origin());
      Parentage.deletionPriorityOf(child.body());
      parent.adopt(child.body(), namespaced.test(child.body()), retained);
    }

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
      ObjectId source = secret.sourceIn(secret.childIn(items));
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
