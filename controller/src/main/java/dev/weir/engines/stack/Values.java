package dev.weir.engines.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.values.fault.WeirException;
import java.util.function.UnaryOperator;

/** Operations on an instance's values. */
final class Values {
  /** A noncharacter that stands for a dollar sign during a build, so that no var is expanded. */
  private static final char DOLLAR = (char) 0xFDD0;

  private Values() {}

  static ObjectNode map() {
    return JsonNodeFactory.instance.objectNode();
  }

  /** Maps are merged, a null changes nothing, and all else replaces. Neither side is changed. */
  static JsonNode merge(JsonNode under, JsonNode over) {
    if (over.isNull() || over.isMissingNode()) {
      return under.deepCopy();
    }
    if (!over.isObject()) {
      return over.deepCopy();
    }
    ObjectNode merged = under instanceof ObjectNode map ? map.deepCopy() : map();
    over.forEachEntry((key, value) -> {
      if (!value.isNull()) {
        merged.set(key, merge(merged.path(key), value));
      }
    });
    return merged;
  }

  /** A copy in which kustomize finds nothing to expand. */
  static JsonNode shield(JsonNode value) {
    return retext(
        value.deepCopy(),
        text -> {
          if (text.indexOf(DOLLAR) >= 0) {
            throw new WeirException("the value holds U+FDD0, which is not a character; remove it");
          }
          return text.replace('$', DOLLAR);
        });
  }

  /** Undoes {@link #shield} in a built object. */
  static void unshield(ObjectNode object) {
    retext(object, text -> text.replace(DOLLAR, '$'));
  }

  /** A copy of the same shape, in which every letter, digit, number and switch is another. */
  static JsonNode scrambled(JsonNode value) {
    if (value.isObject()) {
      ObjectNode copy = map();
      value.forEachEntry((key, field) -> copy.set(key, scrambled(field)));
      return copy;
    }
    if (value instanceof ArrayNode list) {
      return list.arrayNode().addAll(list.valueStream().map(Values::scrambled).toList());
    }
    if (value.isNumber()) {
      return LongNode.valueOf(Long.parseLong(scrambled(String.valueOf(value.intValue()))));
    }
    if (value.isBoolean()) {
      return BooleanNode.valueOf(!value.booleanValue());
    }
    return value.isTextual() ? new TextNode(scrambled(value.textValue())) : value;
  }

  static String scrambled(String text) {
    StringBuilder other = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isDigit(c)) {
        other.append((char) ('1' + Character.digit(c, 10) % 9));
      } else if (Character.isLetter(c)) {
        other.append(c == 'z' || c == 'Z' ? 'a' : (char) (c + 1));
      } else {
        other.append(c);
      }
    }
    return other.toString();
  }

  private static JsonNode retext(JsonNode node, UnaryOperator<String> change) {
    if (node instanceof ObjectNode map) {
      map.properties().forEach(field -> field.setValue(retext(field.getValue(), change)));
    } else if (node instanceof ArrayNode list) {
      for (int i = 0; i < list.size(); i++) {
        list.set(i, retext(list.get(i), change));
      }
    } else if (node.isTextual()) {
      String text = change.apply(node.textValue());
      return text.equals(node.textValue()) ? node : new TextNode(text);
    }
    return node;
  }
}
