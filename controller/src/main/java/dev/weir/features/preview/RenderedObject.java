package dev.weir.features.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.engines.build.Sealed;
import dev.weir.engines.diff.Masking;
import dev.weir.engines.sops.Sops;
import dev.weir.services.desired.DesiredObject;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;

/**
 * One rendered object. Nobody may change its trees.
 *
 * @param body as it is applied, Secret values included: never print it
 * @param decoy as it would be if every Secret value were another; see {@link Masking}
 * @param shown the body with all that stems from a Secret masked
 * @param rerolled as it would be with other random values at another time
 * @param digest equal for owners that want the same
 */
public record RenderedObject(
    ObjectNode body,
    ObjectNode decoy,
    ObjectNode shown,
    ObjectNode rerolled,
    Location origin,
    Role role,
    String digest) {
  /** What its owner does with it. */
  public enum Role {
    OBJECT,
    /** In the inventory, but not applied: it asks for that, or it is a part of Flux. */
    SKIPPED,
    HOOK,
    /** From a chart's {@code crds/}. */
    CRD
  }

  /** An object that was not rendered, but given or read from a cluster. */
  static RenderedObject given(Manifest manifest) {
    DesiredObject.of(manifest);
    ObjectNode body = manifest.body();
    return new RenderedObject(
        body, body, Masking.ofSecret(body), body, manifest.origin(), Role.OBJECT, "");
  }

  static RenderedObject rendered(
      Manifest real,
      ObjectNode decoy,
      ObjectNode rerolled,
      Role role,
      String digest,
      Scrubber scrubber) {
    ObjectNode shown = Masking.ofSecret((ObjectNode) Masking.against(real.body(), decoy, scrubber));
    return new RenderedObject(real.body(), decoy, shown, rerolled, real.origin(), role, digest);
  }

  public ObjectId id() {
    return ObjectId.of(body);
  }

  /** The name to print, since even a name may come from a Secret. */
  public String label() {
    return ObjectId.of(shown).toString();
  }

  /** As {@link #shown}, and without the predictable values that stand in for random ones. */
  public JsonNode withoutStandIns() {
    return Masking.both(shown, Masking.against(body, rerolled, new Scrubber()));
  }

  /** Whether it is encrypted, in whole or in part, for want of the key. */
  public boolean isSealed() {
    return body.path("data").valueStream().anyMatch(Sealed.class::isInstance)
        || Sops.isEncrypted(body);
  }

  /** Fails with the object's place if the API server would not take it. */
  <T> T as(Class<T> type) {
    try {
      return ApiJson.decode(body, type);
    } catch (IllegalArgumentException e) {
      throw new WeirException(origin, label() + ": " + WeirException.messageOf(e));
    }
  }

  RenderedObject inNamespace(String namespace) {
    return id().namespace().equals(namespace)
        ? this
        : new RenderedObject(
            moved(body, namespace),
            moved(decoy, namespace),
            moved(shown, namespace),
            moved(rerolled, namespace),
            origin,
            role,
            digest);
  }

  private static ObjectNode moved(ObjectNode object, String namespace) {
    ObjectNode metadata =
        object.path("metadata") instanceof ObjectNode own ? own.deepCopy() : object.objectNode();
    if (namespace.isEmpty()) {
      metadata.remove("namespace");
    } else {
      metadata.put("namespace", namespace);
    }
    ObjectNode copy = object.objectNode().setAll(object);
    return copy.set("metadata", metadata);
  }

  @Override
  public String toString() {
    return label();
  }
}
