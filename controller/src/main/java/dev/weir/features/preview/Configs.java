package dev.weir.features.preview;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.build.Sealed;
import dev.weir.engines.release.DecoyValues;
import dev.weir.engines.sops.Sops;
import dev.weir.values.fault.WeirException;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Reads the ConfigMaps and Secrets of an owner's namespace, with placeholders for what cannot be
 * known.
 */
public final class Configs {
  private static final String PLACEHOLDER = "UNRESOLVED_";

  /**
   * The entries of one object, a Secret's decoded.
   *
   * @param sealed the keys whose values are encrypted, and are placeholders here
   */
  record Data(
      RenderedObject item,
      Map<String, String> real,
      Map<String, String> decoy,
      Set<String> sealed) {}

  private Configs() {}

  static String placeholder(String name) {
    return PLACEHOLDER + name.replaceAll("\\W", "_");
  }

  /** Also in lower case, as {@code ${name,,}} makes it. */
  public static boolean holdsPlaceholder(String text) {
    return text.contains(PLACEHOLDER) || text.contains(PLACEHOLDER.toLowerCase(Locale.ROOT));
  }

  public static boolean holdsPlaceholder(JsonNode node) {
    return node.isTextual()
        ? node.textValue().contains(PLACEHOLDER)
        : node.valueStream().anyMatch(Configs::holdsPlaceholder);
  }

  static Optional<Data> read(Attempt attempt, String kind, String name, boolean optional) {
    Address address = attempt.unit().address().resolve("", kind, null, name);
    RenderedObject item = attempt.world().find(address).orElse(null);
    if (item == null) {
      if (!optional) {
        attempt.miss(address);
      }
      return Optional.empty();
    }
    attempt.learnSecrets(item);
    Data data = new Data(item, new TreeMap<>(), new TreeMap<>(), new TreeSet<>());
    item.body()
        .path("data")
        .forEachEntry((key, value) -> {
          if (value instanceof Sealed
              || (Sops.isEncrypted(item.body()) && value.asText().startsWith("ENC["))) {
            data.sealed().add(key);
            data.real().put(key, placeholder(key));
            data.decoy().put(key, placeholder(key));
          } else if (kind.equals("Secret")) {
            String text = new String(decode(item, key), UTF_8);
            data.real().put(key, text);
            data.decoy().put(key, DecoyValues.of(text));
          } else {
            data.real().put(key, value.asText(""));
            data.decoy().put(key, item.decoy().path("data").path(key).asText(""));
          }
        });
    if (kind.equals("Secret") || !data.real().equals(data.decoy())) {
      attempt.noteSecrets();
    }
    if (!data.sealed().isEmpty() || holdsPlaceholder(item.body().path("data"))) {
      attempt.report(
          Finding.Severity.UNRESOLVED,
          "reads %s, whose content is not all known".formatted(item.label()));
    }
    return Optional.of(data);
  }

  /** A Secret with keys or credentials, if its content is known. */
  static Optional<Map<String, byte[]>> secret(Attempt attempt, Address address) {
    return attempt
        .world()
        .find(address)
        .filter(item -> !item.isSealed())
        .map(item -> {
          attempt.scrubber().hideValuesOf(item.body());
          return item.body()
              .path("data")
              .propertyStream()
              .collect(Collectors.toMap(Map.Entry::getKey, entry -> decode(item, entry.getKey())));
        });
  }

  private static byte[] decode(RenderedObject secret, String key) {
    try {
      return Base64.getDecoder()
          .decode(secret.body().path("data").path(key).asText("").replaceAll("[\\r\\n]", ""));
    } catch (IllegalArgumentException _) {
      throw new WeirException(
          secret.origin(),
          "%s: data.%s is not base64; use stringData for plain text"
              .formatted(secret.label(), key));
    }
  }
}
