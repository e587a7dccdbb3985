package dev.weir.engines.plan;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Digests;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The annotations of one object, as far as they store pauses.
 *
 * <p>A pause is written twice, and holds while either is in force. On the paused object, every
 * owner finds it in the very state that it is about to write or delete. The copy on the object's
 * owner outlasts {@code kubectl delete} and {@code kubectl rollout undo}, which take annotations
 * off, and tells a HelmRelease that does not watch its objects.
 */
public record PauseMarks(ObjectId id, Map<String, String> annotations) {
  public static final String UNTIL = "weir.dev/paused-until";
  public static final String MANAGER = "weir-pause";

  private static final String BY = "weir.dev/paused-by";
  private static final String REASON = "weir.dev/pause-reason";
  private static final List<String> OWN = List.of(UNTIL, BY, REASON);

  /** A dot and a hash of the object's id follow, so that two pauses never share a key. */
  private static final String COPY = "weir.dev/paused-object";

  private static final List<OwnerKind> APPLIERS =
      List.of(
          OwnerKind.KUSTOMIZATION,
          OwnerKind.HELM_RELEASE,
          OwnerKind.GENERATOR,
          OwnerKind.ofStack("", ""));

  /** Is loaded only where something is paused. */
  private static final class Json {
    private static final ObjectMapper MAPPER = new ObjectMapper();
  }

  public static PauseMarks of(JsonNode object) {
    Map<String, String> annotations = new HashMap<>();
    object
        .at("/metadata/annotations")
        .forEachEntry((key, value) -> annotations.put(key, value.asText()));
    return new PauseMarks(ObjectId.of(object), annotations);
  }

  public static boolean isPaused(ObjectMeta metadata, Instant now) {
    ObjectId id = new ObjectId("", "", metadata.namespace(), metadata.name());
    return new PauseMarks(id, metadata.annotations()).own(now).isPresent();
  }

  /** Whether it stores no pause, not even one that has ended. Most objects store none. */
  public boolean isEmpty() {
    for (String key : annotations.keySet()) {
      if (key.equals(UNTIL) || key.startsWith(COPY)) {
        return false;
      }
    }
    return true;
  }

  /** The object's own pause. A copy that names no object may mean any, so it pauses the owner. */
  public Optional<SyncPause> own(Instant now) {
    return inForce(now).filter(pause -> pause.object().equals(id)).findFirst();
  }

  /** The pauses of the objects that this one applies, in the order of their names. */
  public List<SyncPause> copies(Instant now) {
    return inForce(now)
        .filter(pause -> !pause.object().equals(id))
        .sorted(Comparator.comparing(SyncPause::toString))
        .toList();
  }

  public Optional<SyncPause> copyFor(ObjectId object, Instant now) {
    return inForce(now).filter(pause -> pause.object().equals(object)).findFirst();
  }

  private Stream<SyncPause> inForce(Instant now) {
    return keys().map(this::read).filter(pause -> pause.isInForce(now));
  }

  /** A key for each pause, the object's own first. */
  private Stream<String> keys() {
    return Stream.concat(
        Stream.of(UNTIL).filter(annotations::containsKey),
        annotations.keySet().stream().filter(key -> key.startsWith(COPY + ".")).sorted());
  }

  private SyncPause read(String key) {
    if (key.equals(UNTIL)) {
      return new SyncPause(id, timeOf(text(UNTIL)), text(BY), text(REASON));
    }
    JsonNode copy = parse(text(key));
    ObjectId object =
        new ObjectId(
            copy.path("group").asText(),
            copy.path("kind").asText(),
            copy.path("namespace").asText(),
            copy.path("name").asText());
    return key.equals(keyFor(object))
        ? new SyncPause(
            object,
            timeOf(copy.path("until").asText()),
            copy.path("by").asText(),
            copy.path("reason").asText())
        : new SyncPause(id, Optional.empty(), "", "the annotation " + key + " cannot be read");
  }

  /** The merge patch that stores a pause on this object: as its own, or else as a copy. */
  public ObjectNode patchFor(SyncPause pause) {
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    ObjectNode marks = patch.withObject("/metadata/annotations");
    ObjectId object = pause.object();
    String until = pause.until().orElseThrow().toString();
    if (object.equals(id)) {
      marks.put(UNTIL, until).put(BY, pause.by());
      marks.put(REASON, pause.reason().isEmpty() ? null : pause.reason());
    } else {
      ObjectNode copy =
          patch
              .objectNode()
              .put("group", object.group())
              .put("kind", object.kind())
              .put("namespace", object.namespace())
              .put("name", object.name())
              .put("until", until)
              .put("by", pause.by())
              .put("reason", pause.reason());
      marks.put(keyFor(object), copy.toString());
    }
    return patch;
  }

  /** The merge patch that takes off what this object has of one object's pause, if anything. */
  public Optional<ObjectNode> removalOf(ObjectId object) {
    return removalOf(keys().filter(key -> read(key).object().equals(object)));
  }

  public boolean hasEnded(Instant now) {
    return keys().anyMatch(key -> !read(key).isInForce(now));
  }

  /**
   * The merge patch that takes off the pauses which have ended, unless the object has changed since
   * it was read. One that a manifest sets stays, since its owner would put it back for ever.
   */
  public static Optional<ObjectNode> removalOfEnded(JsonNode live, Instant now) {
    PauseMarks marks = of(live);
    Optional<ObjectNode> patch =
        marks.removalOf(
            marks.keys().filter(key -> !marks.read(key).isInForce(now) && !isApplied(live, key)));
    patch.ifPresent(found ->
        found.withObject("/metadata").set("resourceVersion", live.at("/metadata/resourceVersion")));
    return patch;
  }

  private Optional<ObjectNode> removalOf(Stream<String> keys) {
    List<String> all = new ArrayList<>();
    keys.forEach(key -> all.addAll(key.equals(UNTIL) ? OWN : List.of(key)));
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    all.forEach(key -> patch.withObject("/metadata/annotations").putNull(key));
    return Optional.of(patch).filter(_ -> !all.isEmpty());
  }

  private static boolean isApplied(JsonNode live, String key) {
    JsonPointer field = JsonPointer.compile("/metadata/annotations").appendProperty(key);
    return FieldOwner.of(live, field).stream()
        .anyMatch(setter -> APPLIERS.stream().anyMatch(setter::is));
  }

  private String text(String key) {
    return annotations.getOrDefault(key, "");
  }

  private static String keyFor(ObjectId object) {
    return COPY + "." + Digests.sha256(object.group() + "/" + object).substring(0, 12);
  }

  private static Optional<Instant> timeOf(String text) {
    try {
      return Optional.of(OffsetDateTime.parse(text.strip()).toInstant());
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }

  private static JsonNode parse(String text) {
    try {
      return Json.MAPPER.readTree(text);
    } catch (JsonProcessingException _) {
      return MissingNode.getInstance();
    }
  }
}
