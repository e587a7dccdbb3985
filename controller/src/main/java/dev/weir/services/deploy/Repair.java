package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.Leftover;
import dev.weir.services.runtime.ReconcileContext;
import java.util.List;

/**
 * What gets an apply past the API server's refusal.
 *
 * @param patch a JSON patch to send before the apply; it is refused if the object has moved on
 * @param patched the live object with the {@code managedFields} that the patch gives it
 * @param result the object after the apply
 * @param removed the fields that the apply then removes
 * @param losses those of them that others had set, in words; empty if there are none
 */
public record Repair(
    ArrayNode patch, ObjectNode patched, ObjectNode result, List<Leftover> removed, String losses) {
  /** Call once the object is written. */
  public void report(ReconcileContext run, ObjectRef ref) {
    if (!losses.isEmpty()) {
      run.warning(
          "FieldsRemoved",
          "%s has lost what the API server does not accept beside its manifest: %s"
              .formatted(ref, losses));
    }
  }
}
