package dev.weir.services.desired;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiJson;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.build.Builder;
import dev.weir.engines.diff.Decoys;
import dev.weir.engines.diff.SecretPointers;
import dev.weir.engines.release.DecoyValues;
import dev.weir.engines.sops.Keyring;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Tree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds what in a Kustomization's objects stems from a Secret: it builds them again with {@link
 * Decoys} for the variables, and once more without the keys, and looks at what differs.
 *
 * @param scrubber knows the Secret values of the real build
 */
record DecoyBuild(
    Builder builder,
    Tree tree,
    Kustomization kustomization,
    BuildInputs inputs,
    Scrubber scrubber) {
  private static final List<String> NAMING = List.of("targetNamespace", "namePrefix", "nameSuffix");

  /** Takes which texts of the spec and of its ConfigMaps a parent has taken from a Secret. */
  Map<ObjectId, List<String>> secretFieldsOf(
      List<DesiredObject> objects, Predicate<String> isGiven) {
    Map<String, String> variables = new TreeMap<>(inputs.variables());
    variables.replaceAll((name, value) ->
        inputs.secretVariables().contains(name) || isGiven.test(value)
            ? DecoyValues.of(value)
            : value);
    Kustomization disguised = disguised(isGiven);
    boolean substitutes =
        !variables.equals(inputs.variables()) || !disguised.spec().equals(kustomization.spec());
    boolean decrypts = kustomization.spec().decryption() != null;
    if (!substitutes && !decrypts) {
      return Map.of();
    }
    List<Manifest> real = objects.stream().map(DecoyBuild::manifestOf).toList();
    List<ObjectNode> decoys =
        substitutes
            ? Decoys.match(
                real,
                build(disguised, variables, Keyring.of(inputs.keys())),
                body -> Decoys.ofUnmatched(body, scrubber))
            : real.stream().map(Manifest::body).toList();
    if (decrypts) {
      decoys =
          Decoys.withDecrypted(
              real, decoys, build(kustomization, inputs.variables(), null), scrubber);
    }
    Map<ObjectId, List<String>> fields = new HashMap<>();
    for (int i = 0; i < real.size(); i++) {
      List<String> pointers = SecretPointers.between(real.get(i).body(), decoys.get(i), scrubber);
      if (!pointers.isEmpty()) {
        fields.put(objects.get(i).id(), pointers);
      }
    }
    return Map.copyOf(fields);
  }

  /** The Kustomization with other variables, and without what else puts a given text in objects. */
  private Kustomization disguised(Predicate<String> isGiven) {
    ObjectNode manifest = ApiJson.encode(kustomization);
    ObjectNode spec = manifest.withObjectProperty("spec");
    Decoys.removeWhere(spec, List.of("patches", "images", "commonMetadata"), isGiven);
    spec.at("/postBuild/substitute").properties().stream()
        .filter(entry -> isGiven.test(entry.getValue().asText()))
        .forEach(entry -> entry.setValue(Decoys.ofAll(entry.getValue())));
    // A diff without any name is of no use, so here a mere doubt is not enough.
    NAMING.stream()
        .filter(field -> spec.has(field) && isGiven.test(spec.path(field).asText()))
        .filter(field -> scrubber.overlapsSecret(spec.path(field).asText()))
        .forEach(field -> spec.set(field, Decoys.ofAll(spec.path(field))));
    return ApiJson.decode(manifest, Kustomization.class);
  }

  /** Empty if it fails, after which every value counts as secret. */
  private List<Manifest> build(
      Kustomization from, Map<String, String> variables, @Nullable Keyring keys) {
    try {
      return builder.build(tree, from, variables, keys, new Scrubber()).objects().stream()
          .map(object -> DesiredObject.ofKustomization(object, from.spec().commonMetadata()))
          .map(DecoyBuild::manifestOf)
          .toList();
    } catch (WeirException _) {
      return List.of();
    }
  }

  private static Manifest manifestOf(DesiredObject object) {
    return new Manifest(KubeJson.read(object.json()), object.origin());
  }
}
