package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.values.manifest.CommitInfo;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The Events about one object, and about earlier ones of its name.
 *
 * @param events the newest first
 * @param notes what was left out
 */
public record ObjectEvents(List<Event> events, List<String> notes) {
  private static final int MOST_READ = 1000;
  private static final int MOST_SHOWN = 100;
  private static final int LONGEST_MESSAGE = 4000;

  /**
   * Something that has happened {@code count} times.
   *
   * @param reporter the controller that tells of it
   */
  public record Event(
      boolean warning, String reason, String message, String reporter, int count, Instant last) {}

  public static ObjectEvents of(KubeClient kube, Kinds kinds, ObjectId object) {
    String about =
        "involvedObject.kind=%s,involvedObject.name=%s"
            .formatted(object.kind(), object.name().replaceAll("[\\\\,=]", "\\\\$0"));
    // That is where Kubernetes puts the Events of an object that has no namespace.
    String namespace = object.namespace().isEmpty() ? "default" : object.namespace();
    List<ObjectNode> found =
        kube.stream(Query.all(ResourceType.EVENT, namespace), about)
            .limit(MOST_READ)
            .filter(event -> isOfGroup(event, object.group()))
            .sorted(Comparator.comparing(ObjectEvents::lastTimeOf).reversed())
            .toList();
    KnownSecrets secrets =
        new KnownSecrets(kube, kinds).around(found.isEmpty() ? List.of() : List.of(object));
    return new ObjectEvents(
        found.stream().limit(MOST_SHOWN).map(event -> read(event, secrets)).toList(),
        found.size() > MOST_SHOWN
            ? List.of("Only %d are shown. `kubectl events` prints all.".formatted(MOST_SHOWN))
            : List.of());
  }

  /** Some reporters leave the API version out. */
  private static boolean isOfGroup(JsonNode event, String group) {
    String apiVersion = event.at("/involvedObject/apiVersion").asText();
    return apiVersion.isEmpty() || ObjectId.groupOf(apiVersion).equals(group);
  }

  private static Event read(JsonNode event, KnownSecrets secrets) {
    String reporter = event.path("reportingComponent").asText();
    return new Event(
        event.path("type").asText().equals("Warning"),
        CommitInfo.cut(secrets.scrub(event.path("reason").asText()), LONGEST_MESSAGE),
        CommitInfo.cut(secrets.scrub(event.path("message").asText()), LONGEST_MESSAGE),
        reporter.isEmpty() ? event.at("/source/component").asText() : reporter,
        Math.max(1, event.at("/series/count").asInt(event.path("count").asInt())),
        lastTimeOf(event));
  }

  private static Instant lastTimeOf(JsonNode event) {
    return Stream.of(
            "/series/lastObservedTime",
            "/lastTimestamp",
            "/eventTime",
            "/metadata/creationTimestamp")
        .flatMap(field -> FluxObject.timeOf(event.at(field)).stream())
        .findFirst()
        .orElse(Instant.EPOCH);
  }
}
