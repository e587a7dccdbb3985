package dev.weir.services.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

class EncodingTest {
  private static final int WORDS = 490_000;

  @Test
  void storesNumbersAsGoSpellsThemAndFilesInBase64OnOneLine() throws IOException {
    ObjectNode json = KubeJson.object().put("text", "é\n\"").put("file", new byte[90]);
    json.putArray("values").add(1.0).add(1e10).add(true).addNull().addObject();

    assertThat(unpack(Encoding.encode(new Release(json))))
        .isEqualTo(
            "{\"text\":\"é\\n\\\"\",\"file\":\"%s\",\"values\":[1,10000000000,true,null,{}]}"
                .formatted("A".repeat(120)));
  }

  /** The quick level packs this text to over a Secret's size, and Helm's level to under it. */
  @Test
  void storesAReleaseThatOnlyJustFitsUnderHelm() throws IOException {
    String manifest = words(WORDS);

    assertThat(unpack(Encoding.encode(releaseOf(manifest)))).contains(manifest);
  }

  @Test
  void refusesAReleaseThatNoSecretHolds() {
    assertThatThrownBy(() -> Encoding.encode(releaseOf(words(2 * WORDS))))
        .hasMessageContaining("a Secret holds 1048576");
  }

  private static Release releaseOf(String manifest) {
    return new Release(KubeJson.object().put("manifest", manifest));
  }

  private static String words(int count) {
    StringBuilder text = new StringBuilder();
    new Random(1).ints(count, 0, 200).forEach(word -> text.append("a-common-word-").append(word));
    return text.toString();
  }

  private static String unpack(String data) throws IOException {
    byte[] zipped = Base64.getDecoder().decode(Base64.getDecoder().decode(data));
    return new String(new GZIPInputStream(new ByteArrayInputStream(zipped)).readAllBytes(), UTF_8);
  }
}
