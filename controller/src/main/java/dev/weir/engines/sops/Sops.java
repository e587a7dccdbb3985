package dev.weir.engines.sops;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.yaml.Dialect;
import dev.weir.values.yaml.TextDecoder;
import dev.weir.values.yaml.Yaml;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decrypts files and objects, and tells the scrubber of every value that it uncovers. */
public final class Sops {
  static final String METADATA = "sops";
  static final String SWITCH = "kustomize.toolkit.fluxcd.io/decrypt";

  private final Keyring keys;
  private final Scrubber scrubber;
  private final Yaml yaml;
  private final Set<String> uncovered = new HashSet<>();

  public Sops(Keyring keys, Scrubber scrubber, Limits limits) {
    this.keys = keys;
    this.scrubber = scrubber;
    this.yaml = new Yaml(Dialect.KUSTOMIZE, limits);
  }

  /** Whether an object was encrypted as a whole and still is. */
  public static boolean isEncrypted(JsonNode object) {
    return !object.path(METADATA).path("mac").asText("").isEmpty();
  }

  /** Whether the object is meant to reach the cluster as it is, for some other decryptor. */
  public static boolean isExempt(JsonNode object) {
    return isDisabled(object.path("metadata").path("annotations").path(SWITCH).asText());
  }

  /** Whether these annotations would make an object {@link #isExempt exempt}. */
  public static boolean exempts(Map<String, String> annotations) {
    return isDisabled(annotations.getOrDefault(SWITCH, ""));
  }

  private static boolean isDisabled(String value) {
    return value.equalsIgnoreCase("disabled");
  }

  /** Whether this was inside a value that has been decrypted, and so was encrypted twice. */
  public boolean hasUncovered(Ciphertext inner) {
    return uncovered.contains(inner.text());
  }

  /** The plain content of a file, or empty if it is not encrypted in that format. */
  public Optional<byte[]> decryptFile(byte[] content, Format format, String file) {
    return format.marks(content)
        ? Optional.of(convert(content, format, format, file))
        : Optional.empty();
  }

  /** Decrypts, in place, a whole object or else the encrypted files in a Secret's data. */
  public void decrypt(Manifest object) {
    ObjectNode body = object.body();
    if (isExempt(body)) {
      return;
    }
    String name = object.origin() + ": " + object.id();
    if (isEncrypted(body)) {
      decryptDocuments(List.of(body), name);
      Comments.strip(body);
    } else if (object.id().kind().equals("Secret")) {
      for (Map.Entry<String, JsonNode> entry : body.path("data").properties()) {
        decryptEntry(entry.getValue().asText(), entry.getKey(), name + " data." + entry.getKey())
            .ifPresent(
                plain -> entry.setValue(body.textNode(Base64.getEncoder().encodeToString(plain))));
      }
    }
  }

  private Optional<byte[]> decryptEntry(String base64, String key, String name) {
    byte[] content;
    try {
      content = Base64.getDecoder().decode(base64.replace("\n", ""));
    } catch (IllegalArgumentException _) {
      return Optional.empty(); // The API server will say so.
    }
    for (Format format : Format.values()) {
      if (format.marks(content)) {
        return Optional.of(convert(content, format, Format.of(key), name));
      }
    }
    return Optional.empty();
  }

  private byte[] convert(byte[] content, Format from, Format to, String name) {
    List<JsonNode> documents = from.read(TextDecoder.decode(content, name), name, yaml);
    decryptDocuments(documents, name);
    try {
      return to.write(documents);
    } catch (WeirException e) {
      throw new WeirException(name + ": cannot decrypt: " + e.getMessage(), e);
    }
  }

  /** Each document has its own metadata, since a file may have been joined from several. */
  private void decryptDocuments(List<JsonNode> documents, String name) {
    try {
      if (documents.stream().noneMatch(Sops::isEncrypted)) {
        throw new WeirException("it looks encrypted, but has no top-level sops section");
      }
      for (JsonNode document : documents) {
        if (isEncrypted(document)) {
          JsonNode metadata = Comments.strip(((ObjectNode) document).remove(METADATA));
          Set<Ciphertext> outer = new HashSet<>(Ciphertext.in(document));
          new ValueDecryptor(metadata, keys.dataKey(metadata), scrubber).decrypt(document);
          Ciphertext.in(document).stream()
              .filter(found -> !outer.contains(found))
              .forEach(inner -> uncovered.add(inner.text()));
        }
      }
    } catch (WeirException e) {
      throw new WeirException(name + ": cannot decrypt: " + e.getMessage(), e);
    }
  }
}
