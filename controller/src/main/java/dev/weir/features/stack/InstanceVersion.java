package dev.weir.features.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.gate.Version;
import dev.weir.engines.stack.Children;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.gate.SecretFields;
import dev.weir.services.gate.VersionSnapshot;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.util.List;

/**
 * What an instance has at one version. The data of its connection Secrets is no part of that, so a
 * new password reaches the copy without waiting at a gate.
 */
record InstanceVersion(List<DesiredObject> objects, List<Children.Copy> secrets, String revision) {
  private static final String SECRETS = "connectionSecrets";

  private record StoredCopy(ObjectId source, JsonNode copy) {}

  static InstanceVersion of(Children children, String revision) {
    return new InstanceVersion(
        children.objects().stream().map(Manifest::copy).map(DesiredObject::of).toList(),
        children.secrets(),
        revision);
  }

  static InstanceVersion of(VersionSnapshot snapshot) {
    return new InstanceVersion(
        snapshot.objects(),
        snapshot
            .settings()
            .path(SECRETS)
            .valueStream()
            .map(json -> ApiJson.decode(json, StoredCopy.class))
            .map(stored ->
                new Children.Copy(
                    stored.source, new Manifest(stored.copy.deepCopy(), Location.of(SECRETS))))
            .toList(),
        snapshot.version().revision());
  }

  Version version() {
    return VersionSnapshot.versionOf(objects, settings(), revision);
  }

  VersionSnapshot snapshot(Scrubber scrubber) {
    return new VersionSnapshot(
        version(), KubeJson.object(), settings(), objects, SecretFields.foundBy(scrubber, objects));
  }

  private ObjectNode settings() {
    ObjectNode settings = KubeJson.object();
    secrets.forEach(secret ->
        settings
            .withArrayProperty(SECRETS)
            .add(ApiJson.encode(new StoredCopy(secret.source(), secret.copy().body()))));
    return settings;
  }
}
