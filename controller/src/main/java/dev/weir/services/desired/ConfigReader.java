package dev.weir.services.desired;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.http.SecretData;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.services.runtime.ReconcileContext;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads the data of ConfigMaps and Secrets. */
public interface ConfigReader {
  Optional<Map<String, String>> configMap(String namespace, String name);

  Optional<Map<String, byte[]>> secret(String namespace, String name);

  /** Reads for a run, so that a change of what was read starts another. */
  static ConfigReader of(ReconcileContext run) {
    return new ConfigReader() {
      @Override
      public Optional<Map<String, String>> configMap(String namespace, String name) {
        return run.configMap(name);
      }

      @Override
      public Optional<Map<String, byte[]>> secret(String namespace, String name) {
        return run.secret(namespace, name);
      }
    };
  }

  /** Reads through a function that gives an object's {@code data}. */
  static ConfigReader of(Function<ObjectRef, Optional<JsonNode>> data) {
    return new ConfigReader() {
      @Override
      public Optional<Map<String, String>> configMap(String namespace, String name) {
        return data.apply(ResourceType.CONFIG_MAP.ref(namespace, name)).map(KubeJson::textsOf);
      }

      @Override
      public Optional<Map<String, byte[]>> secret(String namespace, String name) {
        return data.apply(ResourceType.SECRET.ref(namespace, name)).map(KubeJson::bytesOf);
      }
    };
  }

  /** As the source of a HelmRelease's {@code valuesFrom}. */
  default ReleaseValues.Configs valuesIn(String namespace) {
    return (kind, name) ->
        kind.equals("Secret")
            ? secret(namespace, name).map(SecretData::asText)
            : configMap(namespace, name);
  }
}
