package dev.weir.clients.kube;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Reads a list of any length as it arrives, an item at a time.
 *
 * @param skipped the names of fields that are left out, at any depth, if they hold a map or a list
 */
record ListReader<T>(Set<String> skipped, Function<ObjectNode, T> extract) {

  record Listed<T>(List<T> items, ResourceVersion version) {}

  Listed<T> read(InputStream list) throws IOException {
    List<T> items = new ArrayList<>();
    ObjectNode rest = KubeJson.object();
    try (JsonParser parser = KubeJson.MAPPER.createParser(list)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new IOException("its answer is not a JSON object");
      }
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        if (parser.nextToken() == JsonToken.START_ARRAY && name.equals("items")) {
          while (parser.nextToken() == JsonToken.START_OBJECT) {
            items.add(extract.apply(object(parser)));
          }
        } else {
          rest.set(name, value(parser));
        }
      }
    }
    return new Listed<>(items, ResourceVersion.of(rest));
  }

  /** Takes out of an object that came whole what a list would have left out. */
  static void trim(JsonNode node, Set<String> skipped) {
    if (node instanceof ObjectNode map) {
      map.properties()
          .removeIf(
              field -> skipped.contains(field.getKey()) && field.getValue().isContainerNode());
    }
    node.forEach(child -> trim(child, skipped));
  }

  private ObjectNode object(JsonParser parser) throws IOException {
    ObjectNode object = KubeJson.object();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      if (parser.nextToken().isStructStart() && skipped.contains(name)) {
        parser.skipChildren();
      } else {
        object.set(name, value(parser));
      }
    }
    return object;
  }

  private JsonNode value(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(parser);
      case START_ARRAY -> {
        ArrayNode array = KubeJson.array();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(value(parser));
        }
        yield array;
      }
      case VALUE_STRING -> TextNode.valueOf(parser.getText());
      case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(parser.getBooleanValue());
      case VALUE_NULL -> NullNode.getInstance();
      default -> KubeJson.MAPPER.readTree(parser);
    };
  }
}
