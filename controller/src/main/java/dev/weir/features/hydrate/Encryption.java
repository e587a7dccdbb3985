package dev.weir.features.hydrate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.sops.Sops;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.TreePath;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps hydration from undoing SOPS encryption, which it could not do again. */
record Encryption(Fleet fleet) {
  static WeirException outdated(String files, String cause) {
    return new WeirException(
        ("%s: is encrypted with SOPS, but %s, and it would become plain text. Decrypt it in place"
                + " (sops decrypt -i), remove the manifests that hold it, run weir hydrate, encrypt it,"
                + " and run weir hydrate again; or keep it encrypted in the package or an overlay instead")
            .formatted(files, cause));
  }

  /** Fails if a change would put plain text in the place of ciphertext, or remove its only copy. */
  void requireKept(Changes changes, Map<String, Blob> wanted) {
    // rendered/ comes before manifests/, whose faults may only follow from its.
    for (Changes.Change change : changes.all().reversed()) {
      String path = change.path();
      if (!change.exists() || !isEncrypted(path)) {
        continue;
      }
      Blob content = change.content();
      if (path.startsWith(Fleet.MANIFESTS + "/")) {
        requireKeptInManifests(path, wanted);
      } else if (content == null && isOnlyCopy(path)) {
        throw new WeirException(
            path
                + ": is encrypted with SOPS, and no package writes it any more; move it to where its content now goes, or remove it yourself");
      } else if (content != null && !Sops.hasCiphertext(content.bytes())) {
        throw outdated(path, "its package has changed or the lock does not cover it");
      }
    }
  }

  /** Whether a file of the output was encrypted where it is, and so cannot be made again. */
  boolean isOnlyCopy(String path) {
    if (!isEncrypted(path)) {
      return false;
    }
    String[] parts = path.split("/", 3);
    return parts[0].equals(Fleet.RENDERED)
        ? !Lock.of(fleet, parts[1]).encrypted().contains(parts[2])
        : documentsOf(path).stream().allMatch(Sops::isEncrypted);
  }

  /** A manifest may lose an encrypted object, and its number may change. */
  private void requireKeptInManifests(String path, Map<String, Blob> wanted) {
    List<ObjectId> encrypted =
        documentsOf(path).stream().filter(Sops::isEncrypted).map(ObjectId::of).toList();
    wanted.forEach((other, content) -> {
      if (!TreePath.parent(other).equals(TreePath.parent(path))) {
        return;
      }
      List<JsonNode> objects = fleet.yaml().documents(content.bytes(), other);
      boolean revealsObject =
          objects.stream()
              .anyMatch(each -> !Sops.isEncrypted(each) && encrypted.contains(ObjectId.of(each)));
      // SOPS may have encrypted the names too, so that no object can be recognised.
      boolean revealsFile =
          overlayOf(other).equals(overlayOf(path))
              && !objects.isEmpty()
              && !Sops.hasCiphertext(content.bytes())
              && isOnlyCopy(path);
      if (revealsObject || revealsFile) {
        throw new WeirException(
            "%s: holds objects encrypted with SOPS, which %s would hold as plain text; encrypt them in rendered/, the package or the overlay, or remove the file if plain text is meant"
                .formatted(path, other.equals(path) ? "its new content" : other));
      }
    });
  }

  private static String overlayOf(String manifest) {
    return TreePath.name(manifest).replaceFirst("^kpt-\\d+-", "");
  }

  private boolean isEncrypted(String path) {
    return fleet.plainFile(path).filter(file -> Sops.hasCiphertext(file.bytes())).isPresent();
  }

  private List<JsonNode> documentsOf(String path) {
    Optional<Blob> file = fleet.plainFile(path);
    try {
      return file.map(content -> fleet.yaml().documents(content.bytes(), path)).orElse(List.of());
    } catch (WeirException _) {
      // As after a merge conflict. It then counts as encrypted as a whole.
      return List.of();
    }
  }
}
