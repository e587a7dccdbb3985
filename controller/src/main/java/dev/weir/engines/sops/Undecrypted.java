package dev.weir.engines.sops;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Locale;

/** Keeps ciphertext out of the cluster, where it would be taken for the password itself. */
public final class Undecrypted {
  private Undecrypted() {}

  /** The ciphertext in an object, unless something in the cluster is meant to decrypt it. */
  public static List<Ciphertext> in(JsonNode object) {
    ObjectId id = ObjectId.of(object);
    if (Sops.isExempt(object) || isOfSopsOperator(id)) {
      return List.of();
    }
    return Ciphertext.in(object).stream().filter(found -> !isExpected(id, found.field())).toList();
  }

  /** Several operators have a SopsSecret or a GlobalSopsSecret, which they decrypt themselves. */
  private static boolean isOfSopsOperator(ObjectId id) {
    return id.kind().toLowerCase(Locale.ROOT).contains("sops") && !Ciphertext.isIn(id.kind());
  }

  /** A Kustomization's own build decrypts its patches, and a schema may show an example. */
  private static boolean isExpected(ObjectId id, String field) {
    return (id.is("kustomize.toolkit.fluxcd.io", "Kustomization")
            && field.matches("spec\\.patches\\.\\d+\\.patch"))
        || (id.isCrd() && field.contains(".openAPIV3Schema."));
  }

  /** Fails for an object that no Kustomization has built, and that nothing could have decrypted. */
  public static void refuse(JsonNode object, Location origin) {
    List<Ciphertext> found = in(object);
    if (!found.isEmpty()) {
      throw failure(
          object,
          origin,
          found.getFirst(),
          "only a Kustomization with spec.decryption decrypts, so move it into a Secret that one applies");
    }
  }

  /** Names the object and the field, and both ways out. */
  public static WeirException failure(
      JsonNode object, Location at, Ciphertext found, String remedy) {
    return new WeirException(
        at,
        Ciphertext.redact(
            "%s is SOPS encrypted in %s; %s; if something in the cluster decrypts it, annotate the object with %s: disabled"
                .formatted(ObjectId.of(object), found.field(), remedy, Sops.SWITCH)));
  }
}
