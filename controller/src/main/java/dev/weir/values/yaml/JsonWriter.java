package dev.weir.values.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.fault.WeirException;
import java.util.HexFormat;
import java.util.Map;

/**
 * Writes JSON with the bytes of Go's encoding/json, and no final newline.
 *
 * @param escapeHtml whether {@code <}, {@code >} and {@code &} are escaped
 * @param indent one level of indentation; empty for a single line
 */
public record JsonWriter(KeyOrder order, boolean escapeHtml, String indent) {
  /** {@code json.Marshal}: kustomize's hashes and Helm's {@code toJson}. */
  public static final JsonWriter COMPACT = new JsonWriter(KeyOrder.BYTES, true, "");

  /** Without HTML escapes: {@code toRawJson}. */
  public static final JsonWriter RAW = new JsonWriter(KeyOrder.BYTES, false, "");

  /** {@code json.MarshalIndent} with two spaces: {@code toPrettyJson}. */
  public static final JsonWriter PRETTY = new JsonWriter(KeyOrder.BYTES, true, "  ");

  public String write(JsonNode node) {
    StringBuilder out = new StringBuilder();
    write(node, 0, out);
    return out.toString();
  }

  private void write(JsonNode node, int depth, StringBuilder out) {
    switch (node.getNodeType()) {
      case OBJECT -> object(node, depth, out);
      case ARRAY -> array(node, depth, out);
      case NUMBER -> out.append(node.isIntegralNumber() ? node.asText() : real(node.doubleValue()));
      case BOOLEAN -> out.append(node.booleanValue());
      case NULL, MISSING -> out.append("null");
      case STRING, BINARY, POJO -> string(node.asText(), out);
    }
  }

  private void object(JsonNode object, int depth, StringBuilder out) {
    String separator = "{";
    for (Map.Entry<String, JsonNode> entry : order.entries(object)) {
      newLine(depth + 1, out.append(separator));
      string(entry.getKey(), out);
      write(entry.getValue(), depth + 1, out.append(indent.isEmpty() ? ":" : ": "));
      separator = ",";
    }
    (object.isEmpty() ? out.append('{') : newLine(depth, out)).append('}');
  }

  private void array(JsonNode array, int depth, StringBuilder out) {
    String separator = "[";
    for (JsonNode item : array) {
      write(item, depth + 1, newLine(depth + 1, out.append(separator)));
      separator = ",";
    }
    (array.isEmpty() ? out.append('[') : newLine(depth, out)).append(']');
  }

  private StringBuilder newLine(int depth, StringBuilder out) {
    return indent.isEmpty() ? out : out.append('\n').repeat(indent, depth);
  }

  private static String real(double value) {
    if (!Double.isFinite(value)) {
      throw new WeirException("json: unsupported value: " + GoFloats.json(value));
    }
    return GoFloats.json(value);
  }

  /**
   * Copies what lies between escapes in one piece, since a release holds whole files as strings.
   */
  private void string(String text, StringBuilder out) {
    out.append('"');
    int copied = 0;
    for (int i = 0, length = text.length(); i < length; i++) {
      char c = text.charAt(i);
      boolean html = escapeHtml && (c == '<' || c == '>' || c == '&');
      if (c < ' ' || c == '"' || c == '\\' || c == 0x2028 || c == 0x2029 || html) {
        out.append(text.substring(copied, i)).append(escaped(c));
        copied = i + 1;
      }
    }
    out.append(text.substring(copied)).append('"');
  }

  private static String escaped(char c) {
    return switch (c) {
      case '"' -> "\\\"";
      case '\\' -> "\\\\";
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      case '\b' -> "\\b";
      case '\f' -> "\\f";
      default -> "\\u" + HexFormat.of().toHexDigits(c);
    };
  }
}
