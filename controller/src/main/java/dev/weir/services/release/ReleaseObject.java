package dev.weir.services.release;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.services.cluster.SecretUse;
import dev.weir.services.cluster.Target;
import dev.weir.services.desired.Normalization;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An object that is about to be written.
 *
 * @param origin its template, for messages
 */
record ReleaseObject(ObjectRef ref, ObjectNode body, Location origin) {

  /** Takes over the manifest's body. Fails if the cluster does not serve its kind. */
  static ReleaseObject of(Manifest manifest, String defaultNamespace, Target target) {
    target.run().scrubber().hideValuesOf(manifest.body());
    ObjectId id = manifest.id();
    try {
      ResourceType type = target.kube().discovery().require(manifest.apiVersion(), id.kind());
      ObjectRef ref =
          type.ref(id.namespace().isEmpty() ? defaultNamespace : id.namespace(), id.name());
      ObjectNode body = manifest.body();
      Normalization.apply(body);
      if (type.namespaced()) {
        body.withObjectProperty("metadata").put("namespace", ref.namespace());
      } else {
        body.withObjectProperty("metadata").remove("namespace");
      }
      return new ReleaseObject(ref, body, manifest.origin());
    } catch (WeirException e) {
      throw new WeirException(manifest.origin() + ": " + id + ": " + e.getMessage(), e);
    }
  }

  /** The objects of a revision, marked as its own. Of two that name one object, the last counts. */
  static List<ReleaseObject> allOf(Release release, List<Manifest> objects, Target target) {
    SecretUse.ofRelease(target.run(), release.usedSecret());
    Map<ObjectId, ReleaseObject> byId = new LinkedHashMap<>();
    for (Manifest object : objects) {
      ReleaseObject member = of(object, release.namespace(), target);
      release.marks().putOn(target.owner().label(member.body()));
      byId.put(member.id(), member);
    }
    return List.copyOf(byId.values());
  }

  /** A hook as it is known in the cluster, where its name may be another. */
  ReleaseObject named(String name) {
    return new ReleaseObject(ref.type().ref(ref.namespace(), name), body, origin);
  }

  ObjectId id() {
    return ref.id();
  }
}
