package dev.weir.features.helmrelease;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.helm.HelmReleaseSpec;
import dev.weir.api.meta.ApiJson;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.gate.Version;
import dev.weir.engines.release.ReleaseId;
import dev.weir.services.gate.ChangeDiff;
import dev.weir.services.gate.SecretFields;
import dev.weir.services.gate.VersionSnapshot;
import dev.weir.services.release.ReleaseContent;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.ObjectId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the gates keep of a release's version beside its objects. A digest is empty if it is not
 * known.
 *
 * @param spec without its values: how the version is healed and rolled back to
 * @param inputs the digest of the chart, the values and all else that goes into its render
 * @param rendered the digest of what those render
 * @param stored the content digest of the revisions in Helm's storage that have this version
 * @param postRenderers what the status has to record of them while the version is deployed
 * @param commonMetadata the same for those
 */
record ReleaseDetails(
    JsonNode spec,
    String inputs,
    String rendered,
    String stored,
    @Nullable String postRenderers,
    @Nullable String commonMetadata) {

  static ReleaseDetails of(VersionSnapshot snapshot) {
    return ApiJson.decode(snapshot.details(), ReleaseDetails.class);
  }

  static JsonNode specOf(HelmRelease object) {
    return ApiJson.encode(object.spec()).without("values");
  }

  /** The HelmRelease as it was at this version. */
  HelmRelease formOf(HelmRelease object) {
    return new HelmRelease(
        object.metadata(), ApiJson.decode(spec, HelmReleaseSpec.class), object.status());
  }

  /** What decides where and how an action writes, and shows in no object. */
  static JsonNode settingsOf(HelmRelease object, ReleaseId id, String chart) {
    ObjectNode spec = ApiJson.encode(object.spec());
    ObjectNode settings =
        KubeJson.object()
            .put("chart", chart)
            .put("releaseName", id.name())
            .put("targetNamespace", id.namespace())
            .put("storageNamespace", id.storageNamespace());
    if (spec.has("kubeConfig")) {
      settings.set("kubeConfig", spec.get("kubeConfig"));
    }
    for (String action : List.of("install", "upgrade")) {
      if (spec.path(action).path("crds").asText().equals("CreateReplace")) {
        settings.withObjectProperty(action).put("crds", "CreateReplace");
      }
    }
    if (spec.at("/upgrade/force").asBoolean()) {
      settings.withObjectProperty("upgrade").put("force", true);
    }
    return settings;
  }

  VersionSnapshot snapshotOf(
      Version version, JsonNode settings, ReleaseContent content, Scrubber scrubber) {
    Map<ObjectId, List<String>> secretFields = new HashMap<>(content.secretFields());
    secretFields.put(ChangeDiff.SETTINGS, SecretFields.foundIn(scrubber, settings));
    return new VersionSnapshot(
        version, ApiJson.encode(this), settings, content.objects(), secretFields);
  }
}
