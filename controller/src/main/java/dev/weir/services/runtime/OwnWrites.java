package dev.weir.services.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import java.time.Instant;
import java.util.Optional;

/** What a controller writes to the objects of its own kind: their status and its finalizer. */
record OwnWrites(Reconciler<?> reconciler, Store<?> store, KubeClient kube) {
  void publish(ObjectMeta metadata, Status status) {
    JsonNode latest =
        Optional.of(metadata)
            .filter(store::verify)
            .flatMap(this::latest)
            .orElseThrow(() -> new WeirException("the object is gone"))
            .json()
            .path("status");
    ObjectNode draft = status.draft(latest, Instant.now());
    if (!draft.equals(latest)) {
      writeStatus(metadata, draft);
    }
  }

  private void writeStatus(ObjectMeta metadata, ObjectNode status) {
    ArrayNode patch = KubeJson.array();
    patch.addObject().put("op", "test").put("path", "/metadata/uid").put("value", metadata.uid());
    patch.addObject().put("op", "add").put("path", "/status").set("value", status);
    store.wrote(
        kube.patch(
            refOf(metadata), KubeClient.Patch.JSON, patch, reconciler.statusManager(), "status"));
  }

  /** Even the default observedGeneration of -1 must go, or no wait for the object would end. */
  void makeStatic(ObjectMeta metadata, JsonNode json) {
    if (!json.path("status").isEmpty()) {
      writeStatus(metadata, KubeJson.object());
    }
    setFinalizer(metadata, false);
  }

  /** False if the object went, or began to, before the finalizer could be added. */
  boolean setFinalizer(ObjectMeta object, boolean wanted) {
    for (int attempt = 1; ; attempt++) {
      ObjectMeta metadata = latest(object).map(Stored::metadata).orElse(null);
      if (metadata == null || (wanted && metadata.deletionTimestamp() != null)) {
        return false;
      }
      if (reconciler.finalizer().isEmpty()
          || metadata.finalizers().contains(reconciler.finalizer()) == wanted) {
        return true;
      }
      ObjectNode patch = KubeJson.object();
      ArrayNode finalizers =
          patch
              .putObject("metadata")
              .put("resourceVersion", metadata.resourceVersion())
              .putArray("finalizers");
      metadata.finalizers().stream()
          .filter(name -> !name.equals(reconciler.finalizer()))
          .forEach(finalizers::add);
      if (wanted) {
        finalizers.add(reconciler.finalizer());
      }
      try {
        store.wrote(
            kube.patch(refOf(metadata), KubeClient.Patch.MERGE, patch, reconciler.statusManager()));
        return true;
      } catch (KubeException e) {
        if (e.isNotFound()) {
          return false;
        }
        if (!e.isConflict() || attempt == 5) {
          throw e;
        }
        store.refresh(Key.of(metadata));
      }
    }
  }

  private Optional<Stored> latest(ObjectMeta metadata) {
    return store
        .stored(Key.of(metadata))
        .filter(stored -> stored.metadata().uid().equals(metadata.uid()));
  }

  private ObjectRef refOf(ObjectMeta metadata) {
    return store.type().ref(metadata.namespace(), metadata.name());
  }
}
