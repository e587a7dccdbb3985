package dev.weir.clients.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ListReaderTest {
  private final Random random = new Random(1);
  private final ListReader<JsonNode> reader = new ListReader<>(Set.of("skipped"), item -> item);

  private JsonNode value(int depth) {
    return switch (random.nextInt(depth > 3 ? 4 : 6)) {
      case 0 -> IntNode.valueOf(random.nextInt());
      case 1 -> DoubleNode.valueOf(random.nextDouble());
      case 2 -> TextNode.valueOf("é\"" + random.nextInt());
      case 3 -> NullNode.getInstance();
      case 4 -> KubeJson.array().add(value(depth + 1)).add(value(depth + 1)).add(true);
      default -> object(depth + 1);
    };
  }

  private ObjectNode object(int depth) {
    ObjectNode object = KubeJson.object();
    List.of("a", "skipped", "items").forEach(name -> object.set(name, value(depth)));
    return object;
  }

  private static JsonNode withoutSkipped(JsonNode node) {
    if (node instanceof ObjectNode map && map.path("skipped").isContainerNode()) {
      map.remove("skipped");
    }
    node.forEach(ListReaderTest::withoutSkipped);
    return node;
  }

  @Test
  void readsTheItemsAsAWholeParseDoesButForWhatItSkips() throws IOException {
    for (int round = 0; round < 200; round++) {
      ArrayNode items = KubeJson.array().add(object(0)).add(object(0));
      ObjectNode list = KubeJson.object().set("metadata", object(0));
      byte[] bytes = KubeJson.write(list.set("items", items));

      assertThat(reader.read(new ByteArrayInputStream(bytes)).items())
          .containsExactlyElementsOf(withoutSkipped(items));
      // A list that was cut off must not pass for a shorter one.
      int cut = random.nextInt(bytes.length);
      assertThatThrownBy(() -> reader.read(new ByteArrayInputStream(bytes, 0, cut)))
          .isInstanceOf(IOException.class);
    }
  }
}
