package dev.weir.services.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.services.desired.DesiredObject;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SnapshotCodecTest {
  private static VersionSnapshot snapshot(Random random) {
    List<DesiredObject> objects = new ArrayList<>();
    for (int i = random.nextInt(4); i >= 0; i--) {
      ObjectNode body = KubeJson.object().put("apiVersion", "v1").put("kind", "ConfigMap");
      body.putObject("metadata").put("name", "c" + i);
      int[] text =
          random
              .ints(20, 0, 9)
              .map(pick -> "a\n\r\"\\\u2028é\0😀".codePoints().toArray()[pick])
              .toArray();
      body.putObject("data").put("key", new String(text, 0, text.length));
      objects.add(
          DesiredObject.ofKustomization(new Manifest(body, new Location("a.yaml", i)), null));
    }
    ObjectNode settings = KubeJson.object();
    return new VersionSnapshot(
        VersionSnapshot.versionOf(objects, settings, "v1"),
        KubeJson.object().put("prune", false),
        settings,
        objects,
        Map.of(objects.getFirst().id(), List.of("/data/key")));
  }

  @Test
  void whatIsStoredIsReadWhole() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      VersionSnapshot stored = snapshot(random);

      assertThat(SnapshotCodec.read(SnapshotCodec.write(stored)))
          .usingRecursiveComparison()
          .withEqualsForType(JsonNode::equals, JsonNode.class)
          .isEqualTo(stored);
    }
  }

  @Test
  void oneThatIsCutShortIsNeverTakenForFewerObjects() {
    byte[] bytes = SnapshotCodec.write(snapshot(new Random(2)));
    for (int length = 0; length < bytes.length; length++) {
      byte[] cut = Arrays.copyOf(bytes, length);

      assertThatThrownBy(() -> SnapshotCodec.read(cut)).isInstanceOf(WeirException.class);
    }
  }
}
