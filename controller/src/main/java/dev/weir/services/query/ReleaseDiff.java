package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.helm.ValuesReference;
import dev.weir.api.meta.ApiJson;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.engines.diff.StoredSecrets;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.engines.release.ReleaseValues.Layer;
import dev.weir.services.cluster.SecretUse;
import dev.weir.services.desired.ConfigReader;
import dev.weir.services.release.Release;
import dev.weir.services.release.ReleaseContent;
import dev.weir.services.release.StoredReleases;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares two revisions of a release in Helm's storage. */
record ReleaseDiff(KubeClient kube, ObjectCache cache, SecretFlow flow, FluxObject owner) {

  RevisionDiff between(String from, String to) {
    if (owner.isRemote()) {
      throw new WeirException(
          owner.id()
              + " stores its revisions in the cluster of its kubeConfig; read them there with helm get manifest");
    }
    List<ReleaseContent> sides =
        ReleaseContent.ofStored(
            List.of(read(from), read(to)), secrets(), kube.discovery(), Limits.DEFAULT);
    return RevisionDiff.between(
        RevisionDiff.side(sides.getFirst().objects(), sides.getFirst().secretFields()),
        RevisionDiff.side(sides.getLast().objects(), sides.getLast().secretFields()),
        object ->
            OwnerKind.HELM_RELEASE.mustKeep(object)
                || object.at("/metadata/annotations").has("helm.sh/hook"),
        List.of(
            "These are the manifests and hooks that Helm has stored, without the chart's crds folder.",
            "*** stands for whatever may stem from a Secret."));
  }

  private Release read(String version) {
    if (!version.matches("[1-9]\\d{0,8}")) {
      throw new WeirException(
          "name a release's revisions by their numbers, as helm history lists them");
    }
    String name = owner.json().at("/status/history/0/name").asText();
    String namespace = owner.status("storageNamespace");
    if (name.isEmpty() || namespace.isEmpty()) {
      throw new WeirException(owner.id() + " has stored no revision yet");
    }
    try {
      return new StoredReleases(kube, Limits.DEFAULT)
          .read(namespace, name, Integer.parseInt(version))
          .orElseThrow(() ->
              new WeirException(
                  "revision %s of %s is not in Helm's storage; spec.maxHistory says how many are kept"
                      .formatted(version, owner.id())));
    } catch (KubeException e) {
      throw e.isForbidden()
          ? new WeirException(
              "Helm stores revisions as Secrets, so a diff takes the right to get Secrets in "
                  + namespace,
              e)
          : e;
    }
  }

  private StoredSecrets secrets() {
    JsonNode json = owner.json();
    boolean usesSecrets =
        SecretUse.readsSecrets(json)
            || Stream.concat(
                    Stream.of(json),
                    SecretUse.configsOf(json).flatMap(id -> cache.get(id).stream()))
                .anyMatch(input -> flow.into(input).isPresent());
    KnownSecrets known = new KnownSecrets(cache);
    known.addAround(json);
    return new StoredSecrets(
        openValues(), flow.hasPlainInputs(json), usesSecrets, known.scrubber());
  }

  /** The values in force that are known to be no secret, by their JSON pointers. */
  private Map<String, JsonNode> openValues() {
    Map<String, JsonNode> values = new HashMap<>();
    for (Layer layer : layers()) {
      JsonNode open =
          plainHolderOf(layer)
              .map(holder -> flow.openValuesOf(holder, layer))
              .orElse(MissingNode.getInstance());
      StoredSecrets.leavesOf(layer.values())
          .forEach((pointer, value) ->
              values.compute(
                  pointer, (_, _) -> SecretFlow.isSame(open.at(pointer), value) ? value : null));
    }
    return values;
  }

  /** If the values cannot be put together, only those of the spec are known. */
  private List<Layer> layers() {
    ConfigReader configs = ConfigReader.of(ref -> kube.get(ref).map(found -> found.path("data")));
    try {
      return ReleaseValues.of(
              ApiJson.decode(owner.json(), HelmRelease.class),
              configs.valuesIn(owner.id().namespace()),
              Limits.DEFAULT,
              new Scrubber())
          .layers();
    } catch (WeirException _) {
      return List.of(new Layer(null, owner.json().at("/spec/values")));
    }
  }

  /** The HelmRelease or the ConfigMap that has a layer; empty for a Secret. */
  private Optional<JsonNode> plainHolderOf(Layer layer) {
    ValuesReference reference = layer.reference();
    if (reference == null) {
      return Optional.of(owner.json());
    }
    return layer.isSecret() ? Optional.empty() : cache.get(MaskedMerge.holderOf(reference, owner));
  }
}
