package dev.weir.engines.release;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.helm.HelmRelease;
import dev.weir.api.helm.HelmReleaseSpec;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Digests;

/**
 * Which Helm release.
 *
 * @param namespace where its objects go unless they name another
 * @param storageNamespace where Helm's Secrets about it are
 */
public record ReleaseId(String name, String namespace, String storageNamespace) {
  private static final String SECRET_PREFIX = "sh.helm.release.v1.";
  private static final int LONGEST_NAME = 53;
  private static final int HASH_DIGITS = 12;

  public static ReleaseId of(HelmRelease object) {
    HelmReleaseSpec spec = object.spec();
    String own = object.metadata().namespace();
    String prefix = spec.targetNamespace() == null ? "" : spec.targetNamespace() + "-";
    return new ReleaseId(
        shortened(requireNonNullElse(spec.releaseName(), prefix + object.metadata().name())),
        requireNonNullElse(spec.targetNamespace(), own),
        requireNonNullElse(spec.storageNamespace(), own));
  }

  /** Whether an object is a revision of any release in Helm's storage. */
  public static boolean isStorageSecret(ObjectId id) {
    return id.is("", "Secret") && id.name().startsWith(SECRET_PREFIX);
  }

  /** How the names of this release's Secrets begin. */
  public String secretPrefix() {
    return SECRET_PREFIX + name;
  }

  public Marks marks() {
    return new Marks(name, namespace);
  }

  private static String shortened(String name) {
    return name.length() <= LONGEST_NAME
        ? name
        : name.substring(0, LONGEST_NAME - HASH_DIGITS - 1)
            + "-"
            + Digests.sha256(name).substring(0, HASH_DIGITS);
  }

  @Override
  public String toString() {
    return namespace + "/" + name;
  }
}
