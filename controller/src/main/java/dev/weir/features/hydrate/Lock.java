package dev.weir.features.hydrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.kpt.Listing;
import dev.weir.features.hydrate.FieldText.Layout;
import dev.weir.features.hydrate.FieldText.Span;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import dev.weir.values.yaml.YamlWriter;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * {@code rendered/<package>/weir.lock}: where the output holds generated values. It holds none of
 * them and no digest of one, since every digest is of a render with stand-ins.
 *
 * @param time the {@code now} of the templates, if they use it
 * @param objects those with generated fields, by names such as {@code Secret/db/login}
 * @param digests of the files that are encrypted by hand or hold such objects
 * @param copied the files that the package itself holds encrypted
 */
record Lock(
    String salt,
    Optional<Instant> time,
    Map<String, ObjectEntry> objects,
    Map<String, String> digests,
    List<String> copied) {
  private static final Lock EMPTY = new Lock("", Optional.empty(), Map.of(), Map.of(), List.of());

  private static final String HEADING =
      "# Written by weir hydrate. Commit it: without it, generated passwords and keys change.\n";

  /** An object's place in the output, and its generated fields by their JSON pointers. */
  record ObjectEntry(String file, int document, Map<String, FieldEntry> fields) {}

  /**
   * A generated field.
   *
   * @param digest changes when the chart makes the field in another way
   * @param renewal when a certificate that it depends on is due
   */
  record FieldEntry(String digest, Layout layout, Optional<Instant> renewal) {}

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
    if (!json.has("salt")) {
      throw new IllegalArgumentException("there is no salt");
    }
    Map<String, ObjectEntry> objects = new TreeMap<>();
    for (Map.Entry<String, JsonNode> entry : json.path("objects").properties()) {
      JsonNode object = entry.getValue();
      Map<String, FieldEntry> fields = new TreeMap<>();
      object
          .path("fields")
          .forEachEntry(
              (path, field) -> fields.put(JsonPointer.compile(path).toString(), parseField(field)));
      objects.put(
          entry.getKey(),
          new ObjectEntry(object.path("file").asText(), object.path("document").asInt(), fields));
    }
    return new Lock(
        json.path("salt").asText(),
        timeAt(json, "time"),
        objects,
        KubeJson.textsOf(json.path("digests")),
        json.path("copied").valueStream().map(JsonNode::asText).toList());
  }

  private static FieldEntry parseField(JsonNode field) {
    int length = field.path("length").asInt();
    List<Span> spans = new ArrayList<>();
    for (JsonNode each : field.path("values")) {
      Span span =
          new Span(
              each.path("call").asText(), each.path("start").asInt(), each.path("end").asInt());
      int free = spans.isEmpty() ? 0 : spans.getLast().end();
      if (span.start() < free || span.end() <= span.start() || span.end() > length) {
        throw new IllegalArgumentException("a value lies outside its field");
      }
      spans.add(span);
    }
    return new FieldEntry(
        field.path("digest").asText(),
        new Layout(field.path("base64").asBoolean(), length, spans),
        timeAt(field, "renewal"));
  }

  private static Optional<Instant> timeAt(JsonNode map, String field) {
    return map.has(field) ? Optional.of(Instant.parse(map.path(field).asText())) : Optional.empty();
  }

  boolean hasGeneratedValues() {
    return !objects.isEmpty() || time.isPresent();
  }

  Blob file() {
    ObjectNode json = KubeJson.object().put("salt", salt);
    time.ifPresent(instant -> json.put("time", instant.toString()));
    objects.forEach((name, object) -> {
      ObjectNode entry = json.withObjectProperty("objects").putObject(name);
      entry.put("file", object.file()).put("document", object.document());
      ObjectNode fields = entry.putObject("fields");
      object.fields().forEach((path, field) -> write(field, fields.putObject(path)));
    });
    digests.forEach((file, digest) -> json.withObjectProperty("digests").put(file, digest));
    copied.forEach(file -> json.withArrayProperty("copied").add(file));
    return Blob.of((HEADING + YamlWriter.STANDARD.write(json)).getBytes(UTF_8));
  }

  private static void write(FieldEntry field, ObjectNode json) {
    json.put("digest", field.digest());
    field.renewal().ifPresent(instant -> json.put("renewal", instant.toString()));
    for (Span span : field.layout().spans()) {
      json.put("base64", field.layout().base64()).put("length", field.layout().length());
      ObjectNode value = json.withArrayProperty("values").addObject();
      value.put("call", span.call()).put("start", span.start()).put("end", span.end());
    }
  }
}
