package dev.weir.engines.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.yaml.Yaml;
import dev.weir.values.yaml.YamlWriter;
import java.util.Map;

/**
 * The type that a scalar ends up with. Kustomize edits YAML as text, and a new value takes on the
 * quotes of the one it replaces: {@code 2} written over {@code "500m"} is the string {@code "2"}.
 */
final class Scalars {
  private Scalars() {}

  /** A string that the build wrote, and whether it stands in quotes. */
  private static final class Styled extends TextNode {
    private final boolean quoted;

    Styled(String text, boolean quoted) {
      super(text);
      this.quoted = quoted;
    }
  }

  static boolean isQuoted(JsonNode node) {
    if (node instanceof Styled styled) {
      return styled.quoted;
    }
    if (!node.isTextual() || Yaml.line(node) > 0) {
      return Yaml.isQuoted(node);
    }
    // A string from no file has quotes only if it needs them.
    return !Yaml.isRewrittenDate(node)
        && !YamlWriter.PRETTY.write(node).equals(node.asText() + "\n");
  }

  /** The text as written; empty for a map, a list or a missing node. */
  static String text(JsonNode node) {
    return Yaml.text(node);
  }

  /** As {@link #text}, but empty for null too. */
  static String value(JsonNode node) {
    return node.isNull() ? "" : Yaml.text(node);
  }

  static boolean isAbsent(JsonNode node) {
    return node.isMissingNode() || node.isNull();
  }

  static JsonNode quoted(JsonNode scalar) {
    return over(new Styled("", true), scalar);
  }

  /** A value of its own type, written over another. */
  static JsonNode over(JsonNode old, JsonNode value) {
    if (isQuoted(old)) {
      return styled(value, true);
    }
    return value.isTextual() && !Yaml.isRewrittenDate(value) && !old.isMissingNode()
        ? styled(value, false)
        : value;
  }

  private static JsonNode styled(JsonNode value, boolean quoted) {
    return Yaml.line(value) > 0 ? Yaml.restyled(value, quoted) : new Styled(text(value), quoted);
  }

  /** The same string, with the line of the setting that wrote it as its origin. */
  static JsonNode setBy(Location setting, JsonNode value) {
    return value.isTextual() && setting.line() > 0
        ? Yaml.restyled(Yaml.placed(value, setting), isQuoted(value))
        : value;
  }

  /** Text of no type, written over a value: without quotes it may read as a number. */
  static JsonNode untyped(JsonNode old, String text) {
    return over(old, Yaml.KUSTOMIZE.scalar(text));
  }

  /** New text for a value that keeps its type. */
  static JsonNode retext(JsonNode old, String text) {
    if (old.isTextual() && !Yaml.isRewrittenDate(old)) {
      return over(old, new TextNode(text));
    }
    JsonNode value = Yaml.KUSTOMIZE.scalar(text);
    if (!isAbsent(old) && value.getNodeType() != old.getNodeType()) {
      throw new WeirException(
          "the field holds %s and the new value is %s; write the field's placeholder as one too"
              .formatted(describe(old), describe(value)));
    }
    return value;
  }

  /** Forgets how the scalars of a tree were written, as a trip through JSON does. */
  static JsonNode respell(JsonNode node, boolean quoteAll) {
    if (node instanceof ObjectNode map) {
      for (Map.Entry<String, JsonNode> field : map.properties()) {
        field.setValue(respell(field.getValue(), quoteAll));
      }
    } else if (node instanceof ArrayNode list) {
      for (int i = 0; i < list.size(); i++) {
        list.set(i, respell(list.get(i), quoteAll));
      }
    } else if (node.isTextual()) {
      TextNode bare = new TextNode(node.asText());
      if (Yaml.line(node) == 0 || Yaml.isRewrittenDate(node)) {
        return quoteAll ? quoted(bare) : bare;
      }
      return styled(node, quoteAll || (isQuoted(node) && isQuoted(bare)));
    } else if (Yaml.line(node) == 0 || !text(node).equals(node.asText())) {
      return node.isNull() ? NullNode.getInstance() : Yaml.KUSTOMIZE.scalar(node.asText());
    }
    return node;
  }

  /** The type of a node in words. Messages never give a value, which may be a secret. */
  static String describe(JsonNode node) {
    return switch (node.getNodeType()) {
      case OBJECT -> "a map";
      case ARRAY -> "a list";
      case NUMBER -> "a number";
      case BOOLEAN -> "a boolean";
      case NULL, MISSING -> "nothing";
      case STRING, BINARY, POJO -> "a string";
    };
  }
}
