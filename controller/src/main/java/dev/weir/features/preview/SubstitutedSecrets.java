package dev.weir.features.preview;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.diff.Decoys;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.release.DecoyValues;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/** Finds, in an object of the cluster, the values that its Kustomization took from Secrets. */
record SubstitutedSecrets(LiveCluster cluster) {
  /** The same HelmRelease or ConfigMap, with a decoy that differs wherever such a value is. */
  RenderedObject marked(RenderedObject item) {
    ObjectNode decoy = item.body().deepCopy();
    UnaryOperator<JsonNode> change = changeFor(item.body());
    for (JsonNode values : List.of(decoy.at("/spec/values"), decoy.path("data"))) {
      values
          .properties()
          .forEach(entry -> entry.setValue(DecoyValues.mapLeaves(entry.getValue(), change)));
    }
    return RenderedObject.rendered(
        new Manifest(item.body(), item.origin()),
        decoy,
        item.body(),
        item.role(),
        "",
        new Scrubber());
  }

  private UnaryOperator<JsonNode> changeFor(JsonNode object) {
    try {
      List<String> secrets = secretsOf(object);
      return leaf -> decoyOf(leaf, secrets);
    } catch (KubeException _) {
      // Without the right to read the Secrets, any value may be one of theirs.
      return Decoys::ofAll;
    }
  }

  private static JsonNode decoyOf(JsonNode leaf, List<String> secrets) {
    String text = leaf.asText();
    for (String secret : secrets) {
      text = text.replace(secret, DecoyValues.of(secret));
    }
    if (text.equals(leaf.asText())) {
      return leaf;
    }
    return leaf.isTextual() ? TextNode.valueOf(text) : Decoys.ofAll(leaf);
  }

  /** The longest first, since one may hold another. Substitution drops their line breaks. */
  private List<String> secretsOf(JsonNode object) {
    return OwnerKind.KUSTOMIZATION.holderOf(object).stream()
        .map(Owner::id)
        .flatMap(id -> cluster.get(id).stream())
        .flatMap(owner ->
            owner
                .at("/spec/postBuild/substituteFrom")
                .valueStream()
                .filter(reference -> reference.path("kind").asText().equals("Secret"))
                .map(reference ->
                    new ObjectId(
                        "",
                        "Secret",
                        ObjectId.of(owner).namespace(),
                        reference.path("name").asText())))
        .flatMap(id -> cluster.get(id).stream())
        .flatMap(secret -> KubeJson.bytesOf(secret.path("data")).values().stream())
        .map(value -> new String(value, UTF_8).replace("\n", "").strip())
        .filter(value -> !value.isEmpty())
        .sorted(Comparator.comparingInt(String::length).reversed())
        .toList();
  }
}
