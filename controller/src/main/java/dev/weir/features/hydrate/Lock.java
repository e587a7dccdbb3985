package dev.weir.features.hydrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.kpt.Listing;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import dev.weir.values.yaml.YamlWriter;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * {@code rendered/<package>/weir.lock}: what the next run must know about this one, and cannot read
 * from the output once somebody has encrypted it.
 *
 * @param secrets the digest of each plain file that holds a Secret and no generated field
 * @param encrypted the files that the package itself holds encrypted
 */
record Lock(Generated generated, Map<String, String> secrets, List<String> encrypted) {
  static final Lock EMPTY = new Lock(Generated.NONE, Map.of(), List.of());

  private static final String HEADING =
      "# Written by weir hydrate. Commit it: without it, generated passwords and keys change.\n";

  /**
   * The values that charts made up.
   *
   * @param sealed the {@link KeptValues}, sealed with the values of the fields. So the lock tells
   *     nothing to someone who cannot read those, and needs no encrypting when they are encrypted
   * @param renewal when a certificate among them is due
   */
  record Generated(GeneratedFields fields, String sealed, Optional<Instant> renewal) {
    static final Generated NONE = new Generated(GeneratedFields.NONE, "", Optional.empty());
  }

  static String pathOf(String name) {
    return Fleet.RENDERED + "/" + name + "/" + Listing.LOCK;
  }

  static Lock of(Fleet fleet, String name) {
    String path = pathOf(name);
    try {
      return fleet
          .plainFile(path)
          .map(file -> parse(fleet.yaml().first(file.bytes(), path)))
          .orElse(EMPTY);
    } catch (WeirException | DateTimeParseException | IllegalArgumentException e) {
      throw new WeirException(
          "%s: is damaged; after a merge conflict, take all of rendered/%s from one side"
              .formatted(path, name),
          e);
    }
  }

  private static Lock parse(JsonNode json) {
    JsonNode generated = json.path("generated");
    SortedMap<String, List<String>> pointers = new TreeMap<>();
    generated
        .path("fields")
        .forEachEntry((file, fields) ->
            pointers.put(
                file,
                fields
                    .valueStream()
                    .map(field -> JsonPointer.compile(field.asText()).toString())
                    .toList()));
    Lock lock =
        new Lock(
            new Generated(
                new GeneratedFields(pointers, generated.path("digest").asText()),
                generated.path("sealed").asText(),
                KeptValues.timeAt(generated, "renewal")),
            KubeJson.textsOf(json.path("secrets")),
            json.path("encrypted").valueStream().map(JsonNode::asText).toList());
    if (lock.equals(EMPTY)) {
      throw new WeirException("an empty lock is never written");
    }
    return lock;
  }

  boolean hasGeneratedValues() {
    return !generated.fields().isEmpty();
  }

  /** Empty if there is nothing to remember. */
  Optional<Blob> file() {
    ObjectNode json = KubeJson.object();
    if (hasGeneratedValues()) {
      ObjectNode part =
          json.putObject("generated")
              .put("digest", generated.fields().digest())
              .put("sealed", generated.sealed());
      generated.renewal().ifPresent(time -> part.put("renewal", time.toString()));
      ObjectNode files = part.putObject("fields");
      generated.fields().pointers().forEach((file, all) -> all.forEach(files.putArray(file)::add));
    }
    secrets.forEach((file, digest) -> json.withObjectProperty("secrets").put(file, digest));
    encrypted.forEach(file -> json.withArrayProperty("encrypted").add(file));
    return json.isEmpty()
        ? Optional.empty()
        : Optional.of(Blob.of((HEADING + YamlWriter.STANDARD.write(json)).getBytes(UTF_8)));
  }
}
