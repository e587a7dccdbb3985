package dev.weir.services.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ResourceType;
import dev.weir.values.tree.Digests;
import java.util.HashSet;
import java.util.Set;

/**
 * Something that changes what the API server makes of a manifest: a mutating webhook or policy, or
 * a CRD with its defaults.
 *
 * @param digest changes when its effect may
 * @param reach the resources that it acts on, each as {@code plural.group}; either may be {@code *}
 */
record Mutator(String name, String digest, Set<String> reach) {
  /** From a CRD's metadata. */
  static Mutator ofCrd(ObjectNode crd) {
    String name = nameOf(crd);
    return new Mutator(name, KubeJson.uidOf(crd) + crd.at("/metadata/generation"), Set.of(name));
  }

  /** A renewed certificate changes nothing of what the webhooks do. */
  static Mutator ofWebhooks(ObjectNode configuration) {
    JsonNode webhooks = configuration.path("webhooks");
    webhooks.findParents("caBundle").forEach(config -> ((ObjectNode) config).remove("caBundle"));
    Set<String> reach = new HashSet<>();
    webhooks.forEach(webhook -> reach.addAll(reachOf(webhook.path("rules"))));
    return new Mutator(nameOf(configuration), Digests.sha256(webhooks.toString()), reach);
  }

  /** A MutatingAdmissionPolicy, or a binding, which does not say what its policy acts on. */
  static Mutator ofPolicy(ObjectNode policy) {
    JsonNode rules = policy.at("/spec/matchConstraints/resourceRules");
    return new Mutator(
        nameOf(policy),
        Digests.sha256(policy.path("spec").toString()),
        rules.isEmpty() ? Set.of("*.*") : reachOf(rules));
  }

  static boolean reaches(Set<String> reach, ResourceType type) {
    return reach.contains(type.plural() + "." + type.group())
        || reach.contains("*." + type.group())
        || reach.contains(type.plural() + ".*")
        || reach.contains("*.*");
  }

  private static Set<String> reachOf(JsonNode rules) {
    Set<String> reach = new HashSet<>();
    for (JsonNode rule : rules) {
      for (JsonNode group : rule.path("apiGroups")) {
        for (JsonNode resource : rule.path("resources")) {
          // Only "*/*" and "pods/*" take in the resource itself beside its subresources.
          reach.add(resource.asText().replaceFirst("/\\*$", "") + "." + group.asText());
        }
      }
    }
    return reach;
  }

  private static String nameOf(JsonNode object) {
    return object.at("/metadata/name").asText();
  }
}
