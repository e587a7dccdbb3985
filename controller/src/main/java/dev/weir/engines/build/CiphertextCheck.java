package dev.weir.engines.build;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.kustomize.KustomizationSpec;
import dev.weir.api.meta.CommonMetadata;
import dev.weir.engines.sops.Ciphertext;
import dev.weir.engines.sops.Sops;
import dev.weir.engines.sops.Undecrypted;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Fails a build that would send SOPS ciphertext to the cluster, and names the file it is from. */
record CiphertextCheck(Workspace files, KustomizationSpec spec, Sops sops) {
  private static final String COVERS =
      " covers only whole objects, patches[].path, the files and envs of a"
          + " secretGenerator and files in a Secret's data, so move it to one of those";

  /**
   * Checks the objects as they will be applied.
   *
   * @param hasKeys false for an offline build, which masks what it cannot decrypt
   * @param read the paths of the files that the build has read
   */
  void require(List<Manifest> objects, boolean hasKeys, Supplier<List<String>> read) {
    CommonMetadata common = spec.commonMetadata();
    if (common != null && Sops.exempts(common.annotations())) {
      return;
    }
    objects.forEach(CiphertextCheck::refuseWholeSecret);
    for (Manifest object : objects) {
      if (hasKeys || isCertainWithoutKeys(object)) {
        refuseValues(object, read);
      }
    }
  }

  /** The one case that Flux refuses too, in its words. */
  private static void refuseWholeSecret(Manifest object) {
    JsonNode body = object.body();
    if (object.id().is("", "Secret") && Sops.isEncrypted(body) && !Sops.isExempt(body)) {
      throw new WeirException(
          object.origin(),
          Ciphertext.redact(object.id().toString())
              + " is SOPS encrypted, configuring decryption is required for this secret to be"
              + " reconciled; set spec.decryption");
    }
  }

  private void refuseValues(Manifest object, Supplier<List<String>> read) {
    for (Ciphertext found : Undecrypted.in(object.body())) {
      if (!sops.hasUncovered(found)) {
        Location at = placeOf(found, read.get()).orElse(object.origin());
        throw Undecrypted.failure(object.body(), at, found, remedy(object));
      }
    }
  }

  /**
   * Whether the object's ciphertext would stay even with the keys. Without them that is known only
   * of a generated ConfigMap and its like: anything else may have come from a decrypted file.
   */
  private boolean isCertainWithoutKeys(Manifest object) {
    return spec.decryption() == null
        || (!mayBeDecrypted(object) && object.id().is("", "ConfigMap"));
  }

  private String remedy(Manifest object) {
    if (spec.decryption() != null) {
      return "spec.decryption" + COVERS;
    }
    return mayBeDecrypted(object) ? "set spec.decryption" : "set spec.decryption, which" + COVERS;
  }

  private static boolean mayBeDecrypted(Manifest object) {
    return Sops.isEncrypted(object.body()) || object.id().is("", "Secret");
  }

  /** A generated or patched value does not know its file, but its text is unique. */
  private Optional<Location> placeOf(Ciphertext found, List<String> read) {
    return read.stream()
        .sorted()
        .flatMap(path ->
            files.tree().file(path).stream()
                .filter(
                    blob -> blob.size() > 0 && blob.size() <= files.limits().get(Limit.FILE_BYTES))
                .map(blob -> new Location(files.show(path), found.lineIn(blob.bytes()))))
        .filter(place -> place.line() > 0)
        .findFirst();
  }
}
