package dev.weir.values.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class CompactMapTest {
  @Test
  void behavesAsALinkedHashMapOnBothSidesOfItsLimit() {
    Random random = new Random(19);
    for (int round = 0; round < 300; round++) {
      int keys = 1 + random.nextInt(3 * CompactMap.MOST_IN_ARRAY);
      Map<String, JsonNode> expected = new LinkedHashMap<>();
      CompactMap actual = new CompactMap();
      for (int step = 0; step < 80; step++) {
        var operation =
            operation(random, "k" + random.nextInt(keys), new IntNode(random.nextInt(9)));
        assertThat(operation.apply(actual)).isEqualTo(operation.apply(expected));
        assertThat(List.copyOf(actual.entrySet())).isEqualTo(List.copyOf(expected.entrySet()));
        assertThat(actual).isEqualTo(expected);
        assertThat(expected).isEqualTo(actual);
        assertThat(actual.hashCode()).isEqualTo(expected.hashCode());
        if (random.nextInt(10) == 0) {
          CompactMap original = actual;
          actual = original.deepCopy();
          original.replaceAll((_, _) -> new IntNode(-1));
        }
      }
    }
  }

  private static Function<Map<String, JsonNode>, @Nullable Object> operation(
      Random random, String key, JsonNode value) {
    return switch (random.nextInt(16)) {
      case 0 -> map -> map.remove(key);
      case 1 -> map -> map.values().removeIf(value::equals);
      case 2 -> map -> map.keySet().removeAll(List.of(key, "k0"));
      case 3 ->
          map ->
              map.entrySet().stream().toList().stream()
                  .filter(entry -> entry.getKey().equals(key))
                  .map(entry -> entry.setValue(value))
                  .toList();
      case 4 -> map -> map.get(key);
      case 5 -> map -> map.containsKey(key);
      default -> map -> map.put(key, value);
    };
  }
}
