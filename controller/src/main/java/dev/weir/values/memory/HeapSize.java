package dev.weir.values.memory;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/** Estimates of what values take on the heap, with the JVM options that Weir ships. */
public final class HeapSize {
  private static final long STRING = 40;
  private static final int SCALAR = 16;
  private static final int MAP = 152;
  private static final int ENTRY = 40;
  private static final int LIST = 96;
  private static final int ITEM = 6;

  /**
   * Writing a tree as text holds a buffer that doubles, the string and its bytes. A character
   * beyond Latin-1 doubles the first two.
   */
  private static final int COPIES_WHILE_WRITING = 5;

  private HeapSize() {}

  public static long of(String text) {
    return STRING + text.length();
  }

  /** A tree as Jackson reads it from the API server. One that was read from YAML takes less. */
  public static long of(JsonNode node) {
    if (node.isObject()) {
      long bytes = MAP;
      for (Map.Entry<String, JsonNode> entry : node.properties()) {
        bytes += ENTRY + of(entry.getValue());
      }
      return bytes;
    }
    if (node.isArray()) {
      long bytes = LIST;
      for (JsonNode item : node) {
        bytes += ITEM + of(item);
      }
      return bytes;
    }
    return SCALAR + (node.isTextual() ? of(node.textValue()) : 0);
  }

  /** What it takes for a moment to write a tree as JSON or YAML. */
  public static long toWrite(JsonNode node) {
    return COPIES_WHILE_WRITING * textLength(node);
  }

  /** About the length of a tree as JSON. */
  public static long textLength(JsonNode node) {
    if (node.isObject()) {
      long length = 2;
      for (Map.Entry<String, JsonNode> entry : node.properties()) {
        length += entry.getKey().length() + 4 + textLength(entry.getValue());
      }
      return length;
    }
    long length = node.isTextual() ? node.textValue().length() + 2 : 4;
    for (JsonNode item : node) {
      length += 1 + textLength(item);
    }
    return length;
  }
}
