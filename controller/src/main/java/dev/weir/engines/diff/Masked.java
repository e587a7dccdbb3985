package dev.weir.engines.diff;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.values.fault.Scrubber;

/** A value that prints masked, and can still be compared with another. */
public final class Masked extends TextNode {
  private final transient JsonNode real;

  Masked(String text, JsonNode real) {
    super(text);
    this.real = real;
  }

  /** Hides a value whole, with the keys that it may have. */
  public static Masked of(JsonNode value) {
    return new Masked(Scrubber.MASK, unmasked(value));
  }

  /** For comparing only. */
  public static JsonNode unmasked(JsonNode node) {
    return node instanceof Masked masked ? masked.real : node;
  }
}
