package dev.weir.services.runtime;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ResourceVersion;
import dev.weir.values.manifest.Key;

/**
 * An object as a store keeps it: as bytes, which take a fraction of a tree's memory.
 *
 * @param hold see {@link DependencyState#holdOf}; empty if there is none
 */
record Stored(
    ObjectMeta metadata,
    ResourceVersion version,
    boolean suspended,
    String hold,
    Summary summary,
    byte[] bytes) {
  static Stored of(ApiKind<?> kind, ObjectNode object) {
    ObjectNode metadata = object.withObjectProperty("metadata");
    metadata.remove("managedFields");
    return new Stored(
        ApiJson.decode(metadata, ObjectMeta.class),
        ResourceVersion.of(object),
        !kind.userDefined() && object.path("spec").path("suspend").asBoolean(),
        DependencyState.holdOf(object).orElse(""),
        Summary.of(object),
        KubeJson.write(object));
  }

  Key key() {
    return Key.of(metadata);
  }

  ObjectNode json() {
    return KubeJson.read(bytes);
  }

  boolean isSameObjectAs(Stored other) {
    return metadata.uid().equals(other.metadata.uid());
  }
}
