package dev.weir.engines.validate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.build.Sealed;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Tells the values of an object that will be others when it is applied, and then may be of any
 * type. SOPS ciphertext always is one.
 *
 * @param placeholders whether a string or a key holds a stand-in
 * @param encrypted whether the object's {@code sops} field goes when it is decrypted
 */
public record Unknowns(Predicate<String> placeholders, boolean encrypted) {
  public static final Unknowns NONE = new Unknowns(_ -> false, false);

  boolean isIn(String text) {
    return text.startsWith("ENC[") || placeholders.test(text);
  }

  public boolean is(JsonNode value) {
    return value.isTextual() && (value instanceof Sealed || isIn(value.textValue()));
  }

  boolean isWithin(JsonNode value) {
    for (Map.Entry<String, JsonNode> entry : value.properties()) {
      if (isIn(entry.getKey())) {
        return true;
      }
    }
    for (JsonNode child : value) {
      if (isWithin(child)) {
        return true;
      }
    }
    return is(value);
  }

  boolean isSopsKey(String name) {
    return encrypted && name.equals("sops");
  }
}
