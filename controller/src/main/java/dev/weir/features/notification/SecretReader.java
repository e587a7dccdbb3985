package dev.weir.features.notification;

import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ResourceType;
import dev.weir.values.manifest.Key;
import java.util.Map;
import java.util.Optional;

/** Reads a Secret outside a run. */
interface SecretReader {
  Optional<Map<String, byte[]>> read(Key key);

  static SecretReader of(KubeClient kube) {
    return key ->
        kube.get(ResourceType.SECRET.ref(key.namespace(), key.name()))
            .map(secret -> KubeJson.bytesOf(secret.path("data")));
  }
}
