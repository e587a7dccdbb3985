package dev.weir.engines.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;

/** The label and annotations that Helm adds on apply, by which it knows a release's objects. */
public record Marks(String name, String namespace) {
  public static final String NAME = "meta.helm.sh/release-name";
  private static final String NAMESPACE = "meta.helm.sh/release-namespace";

  public static final List<String> ANNOTATIONS = List.of(NAME, NAMESPACE);

  /** The release that an object names. */
  public static Optional<Marks> on(JsonNode object) {
    JsonNode annotations = object.at("/metadata/annotations");
    return Optional.of(
            new Marks(annotations.path(NAME).asText(""), annotations.path(NAMESPACE).asText("")))
        .filter(marks -> !marks.name().isEmpty());
  }

  public boolean areOn(JsonNode object) {
    return on(object).filter(this::equals).isPresent();
  }

  /** Changes the object, and returns it. */
  public ObjectNode putOn(ObjectNode object) {
    ObjectNode metadata = object.withObjectProperty("metadata");
    metadata.withObjectProperty("labels").put("app.kubernetes.io/managed-by", "Helm");
    metadata.withObjectProperty("annotations").put(NAME, name).put(NAMESPACE, namespace);
    return object;
  }

  @Override
  public String toString() {
    return "the Helm release " + namespace + "/" + name;
  }
}
