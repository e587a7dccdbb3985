package dev.weir.values.manifest;

import dev.weir.api.meta.ObjectMeta;
import org.jspecify.annotations.Nullable;

/** The namespace and name of an object whose kind is known. */
public record Key(String namespace, String name) {
  public static Key of(ObjectMeta metadata) {
    return new Key(metadata.namespace(), metadata.name());
  }

  /** What a reference names, where a missing namespace is this object's. */
  public Key resolve(@Nullable String otherNamespace, String otherName) {
    return new Key(
        otherNamespace == null || otherNamespace.isEmpty() ? namespace : otherNamespace, otherName);
  }

  @Override
  public String toString() {
    return namespace.isEmpty() ? name : namespace + "/" + name;
  }
}
