package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.clients.kube.ResourceVersion;
import dev.weir.engines.template.Surroundings;
import dev.weir.services.cluster.Target;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/**
 * What templates see of a cluster. {@code lookup} sees what the release's own identity may see.
 *
 * @param ahead how far the clock is set forward
 * @param secrets is given each Secret that is found, and gives what the template gets
 */
record LiveSurroundings(
    Target target, SecureRandom source, Duration ahead, UnaryOperator<JsonNode> secrets)
    implements Surroundings {
  @Override
  public Instant now() {
    return Instant.now().plus(ahead);
  }

  @Override
  public RandomGenerator random(String file) {
    return source;
  }

  @Override
  public Optional<JsonNode> lookup(String apiVersion, String kind, String namespace, String name) {
    ResourceType type = target.kube().discovery().find(apiVersion, kind).orElse(null);
    if (type == null || (type.namespaced() && namespace.isEmpty() && !name.isEmpty())) {
      return Optional.empty();
    }
    if (!name.isEmpty()) {
      return target.kube().get(type.ref(namespace, name)).map(found -> hidden(kind, found));
    }
    ObjectNode list = KubeJson.object().put("apiVersion", apiVersion).put("kind", kind + "List");
    ArrayNode items = list.putArray("items");
    ResourceVersion version =
        target.kube().list(Query.all(type, namespace), item -> items.add(hidden(kind, item)));
    list.putObject("metadata").put("resourceVersion", version.text());
    return Optional.of(list);
  }

  private JsonNode hidden(String kind, ObjectNode object) {
    if (!kind.equals("Secret")) {
      return object;
    }
    target.run().scrubber().hideValuesOf(object);
    target.run().scrubber().noteWentIntoAll();
    return secrets.apply(object);
  }
}
