package dev.weir.engines.diagnosis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.manifest.LabelSelector;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.yaml.Yaml;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Some objects of one namespace at ten minutes past noon. Each one's UID is its name. */
final class Scene implements Evidence {
  private static final Instant NOW = Instant.parse("2026-01-01T12:10:00Z");

  private final List<JsonNode> objects = new ArrayList<>();
  int eventReads;

  /** Takes the type as {@code apps/v1/Deployment}, and times as {@code @09:30} after noon. */
  JsonNode add(String type, String name, String fields) {
    String yaml = fields.replaceAll("@(\\d\\d:\\d\\d)", "'2026-01-01T12:$1Z'");
    ObjectNode object = (ObjectNode) Yaml.KUBECTL.first("{" + yaml + "}", "live.yaml");
    int slash = type.lastIndexOf('/');
    object.put("apiVersion", type.substring(0, slash)).put("kind", type.substring(slash + 1));
    object
        .withObjectProperty("metadata")
        .put("name", name)
        .put("uid", name)
        .put("namespace", "shop");
    objects.add(object);
    return object;
  }

  /** An Event about an object, and about its container {@code c} if it has one. */
  void event(String about, String time, String reason, String message) {
    String fields =
        "reason: %s, lastTimestamp: %s, involvedObject: {uid: %s, fieldPath: 'spec.containers{c}'}"
            .formatted(reason, time, about);
    ((ObjectNode) add("v1/Event", "event", fields)).put("message", message);
  }

  Optional<Diagnosis> diagnose(JsonNode live, Patience patience) {
    return new Causes(this, NOW, patience).of(live);
  }

  Diagnosis diagnosis(JsonNode live) {
    return diagnose(live, Patience.NONE).orElseThrow();
  }

  /** Empty if no cause is found. */
  String message(JsonNode live) {
    return diagnose(live, Patience.NONE).map(Diagnosis::message).orElse("");
  }

  @Override
  public Optional<JsonNode> get(Kind kind, String namespace, String name) {
    return list(kind, namespace, LabelSelector.EVERYTHING)
        .filter(object -> ObjectId.of(object).name().equals(name))
        .findFirst();
  }

  @Override
  public Stream<JsonNode> list(Kind kind, String namespace, LabelSelector selector) {
    return objects.stream()
        .filter(object -> ObjectId.of(object).is(kind.group, kind.kind))
        .filter(object -> selector.matches(object.at("/metadata/labels")));
  }

  @Override
  public Stream<JsonNode> listMetadata(Kind kind, String namespace, LabelSelector selector) {
    return list(kind, namespace, selector)
        .map(object -> object.<ObjectNode>deepCopy().retain("apiVersion", "kind", "metadata"));
  }

  @Override
  public List<JsonNode> eventsOf(JsonNode object) {
    eventReads++;
    return objects.stream()
        .filter(event -> event.at("/involvedObject/uid").equals(object.at("/metadata/uid")))
        .toList();
  }
}
