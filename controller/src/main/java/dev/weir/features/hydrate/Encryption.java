package dev.weir.features.hydrate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.sops.Ciphertext;
import dev.weir.engines.sops.Sops;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.TreePath;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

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
      } else if (content != null && !Ciphertext.isIn(content.bytes())) {
        throw outdated(path, "its package has changed");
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
        ? !Lock.of(fleet, parts[1]).copied().contains(parts[2])
        : documentsOf(path).stream().allMatch(Sops::isEncrypted);
  }

  /**
   * Fails unless a file of {@code rendered/} that has just been encrypted may hold {@code wanted}.
   * We have no key, so we compare what SOPS leaves readable, and the plain copies that the last run
   * left in the manifests.
   *
   * @return whether such copies confirm the encrypted data
   */
  boolean requireMayHold(String path, List<JsonNode> wanted, List<String> manifests) {
    List<JsonNode> encrypted = documentsOf(path);
    List<JsonNode> plain =
        manifests.stream()
            .filter(manifest -> overlayOf(manifest).equals(path.split("/", 3)[1] + ".yaml"))
            .flatMap(manifest -> documentsOf(manifest).stream())
            .filter(object -> !Sops.isEncrypted(object))
            .toList();
    boolean confirmed = true;
    boolean fits = encrypted.size() == wanted.size();
    for (int i = 0; fits && i < wanted.size(); i++) {
      JsonNode object = wanted.get(i);
      ObjectId id = ObjectId.of(object).inNamespace("");
      List<List<JsonNode>> copies =
          plain.stream()
              .filter(copy -> ObjectId.of(copy).inNamespace("").equals(id))
              .map(Encryption::dataOf)
              .toList();
      fits =
          mayHold(encrypted.get(i), object)
              && (copies.isEmpty() || copies.contains(dataOf(object)));
      confirmed &= !copies.isEmpty() && (object.has("data") || object.has("stringData"));
    }
    if (!fits) {
      throw outdated(path, "its package has changed");
    }
    return confirmed;
  }

  private static List<JsonNode> dataOf(JsonNode object) {
    return List.of(object.path("data"), object.path("stringData"));
  }

  private static boolean mayHold(JsonNode encrypted, JsonNode plain) {
    if (plain.isObject()) {
      return encrypted.size() - (Sops.isEncrypted(encrypted) ? 1 : 0) == plain.size()
          && plain
              .propertyStream()
              .allMatch(entry -> mayHold(encrypted.path(entry.getKey()), entry.getValue()));
    }
    if (plain.isArray()) {
      // SOPS turns a comment in a list into an item, so only lists of one size can be compared.
      return encrypted.size() > plain.size()
          || IntStream.range(0, plain.size())
              .allMatch(i -> mayHold(encrypted.path(i), plain.get(i)));
    }
    return Ciphertext.isIn(encrypted.asText()) || encrypted.asText().equals(plain.asText());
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
              && !Ciphertext.isIn(content.bytes())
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
    return fleet.plainFile(path).filter(file -> Ciphertext.isIn(file.bytes())).isPresent();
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
