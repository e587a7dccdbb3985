package dev.weir.clients.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;

/** JSON as the API server reads and writes it. */
public final class KubeJson {
  static final ObjectMapper MAPPER =
      new ObjectMapper(
          JsonFactory.builder()
              .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
              .streamReadConstraints(StreamReadConstraints.builder().maxNameLength(1 << 20).build())
              .build());

  private KubeJson() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static ArrayNode array() {
    return MAPPER.createArrayNode();
  }

  /** Reads back what {@link #write} wrote. */
  public static ObjectNode read(byte[] json) {
    try {
      return (ObjectNode) MAPPER.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The server reads an apply body as YAML, which refuses escaped surrogate pairs and alters raw
   * control characters. So emoji stay raw and those characters are escaped.
   */
  public static byte[] write(JsonNode node) {
    String json;
    try {
      json = MAPPER.writeValueAsString(node);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
    StringBuilder safe = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < json.length(); i++) {
      char c = json.charAt(i);
      if (c >= 0x7f && (c <= 0x9f || c == 0x2028 || c == 0x2029 || c == 0xfeff || c >= 0xfffe)) {
        safe.append(json, copied, i).append("\\u").append(HexFormat.of().toHexDigits(c));
        copied = i + 1;
      }
    }
    return (copied == 0 ? json : safe.append(json, copied, json.length()).toString())
        .getBytes(UTF_8);
  }

  /** A map of strings, such as labels or a ConfigMap's data. */
  public static Map<String, String> textsOf(JsonNode map) {
    Map<String, String> texts = new TreeMap<>();
    map.forEachEntry((key, value) -> texts.put(key, value.asText()));
    return texts;
  }

  /** A Secret's data, decoded. */
  public static Map<String, byte[]> bytesOf(JsonNode data) {
    Map<String, byte[]> values = new TreeMap<>();
    data.forEachEntry((key, value) -> values.put(key, Base64.getDecoder().decode(value.asText())));
    return values;
  }

  public static String uidOf(JsonNode object) {
    return object.path("metadata").path("uid").asText("");
  }
}
