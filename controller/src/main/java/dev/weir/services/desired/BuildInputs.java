package dev.weir.services.desired;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.kustomize.Decryption;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.kustomize.PostBuild;
import dev.weir.api.kustomize.SubstituteReference;
import dev.weir.api.meta.ApiJson;
import dev.weir.clients.http.SecretData;
import dev.weir.clients.kube.KubeJson;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.tree.Digests;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a build takes from the cluster: variables and decryption keys.
 *
 * @param secretVariables the names of the variables whose values are a Secret's
 */
record BuildInputs(
    Map<String, String> variables, Set<String> secretVariables, Map<String, byte[]> keys) {

  /** The default keys are those of {@code --sops-age-secret}. */
  static BuildInputs read(
      Kustomization kustomization, ConfigReader reader, Optional<Key> defaultKeys) {
    String namespace = kustomization.metadata().namespace();
    PostBuild postBuild = kustomization.spec().postBuild();
    Map<String, String> variables = new TreeMap<>();
    Set<String> secretVariables = new HashSet<>();
    for (SubstituteReference reference :
        postBuild == null ? List.<SubstituteReference>of() : postBuild.substituteFrom()) {
      Optional<Map<String, String>> data =
          reference.kind().equals("Secret")
              ? reader.secret(namespace, reference.name()).map(SecretData::asText)
              : reader.configMap(namespace, reference.name());
      if (data.isEmpty() && !reference.optional()) {
        throw new WeirException(
            "substitute from '%s/%s/%s' failed: not found; create it, or mark the entry optional"
                .formatted(reference.kind(), namespace, reference.name()));
      }
      Map<String, String> entries = data.orElse(Map.of());
      variables.putAll(entries);
      if (reference.kind().equals("Secret")) {
        secretVariables.addAll(entries.keySet());
      } else {
        secretVariables.removeAll(entries.keySet());
      }
    }
    return new BuildInputs(variables, secretVariables, keys(kustomization, reader, defaultKeys));
  }

  private static Map<String, byte[]> keys(
      Kustomization kustomization, ConfigReader reader, Optional<Key> defaultKeys) {
    Decryption decryption = kustomization.spec().decryption();
    if (decryption == null) {
      return Map.of();
    }
    Optional<Key> secret =
        Optional.ofNullable(decryption.secretRef())
            .map(reference -> new Key(kustomization.metadata().namespace(), reference.name()))
            .or(() -> defaultKeys);
    return secret
        .map(key ->
            reader
                .secret(key.namespace(), key.name())
                .orElseThrow(() ->
                    new WeirException(
                        "cannot get the decryption keys: Secret '" + key + "' not found")))
        .orElse(Map.of());
  }

  /** Stands for everything a build depends on but the source's files. */
  String digestWith(Kustomization kustomization) {
    ObjectNode all = ApiJson.encode(kustomization.spec());
    all.put("keepNewlines", kustomization.metadata().annotations().get("weir.dev/keep-newlines"));
    all.set("variables", ApiJson.encode(variables));
    new TreeMap<>(keys).forEach((name, key) -> all.put("key " + name, Digests.sha256(key)));
    return Digests.sha256(KubeJson.write(all));
  }
}
