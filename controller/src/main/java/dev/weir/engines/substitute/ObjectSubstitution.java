package dev.weir.engines.substitute;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.substitute.Piece.Reference;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.yaml.KeyOrder;
import dev.weir.values.yaml.Yaml;
import dev.weir.values.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** One walk over one object, substituting in its keys and strings. */
final class ObjectSubstitution {
  private static final int LONGEST_QUOTE = 60;

  private final Substitution settings;
  private final Manifest object;
  private final ObjectId id;
  private final boolean keepNewlines;
  private final Expander expander;
  private final Findings findings;
  private final Typing typing;
  private final List<String> path = new ArrayList<>();
  private final Set<String> used = new HashSet<>();
  private final Set<String> transformed = new HashSet<>();
  private final Set<String> checkedForNewlines = new HashSet<>();

  ObjectSubstitution(
      Substitution settings,
      Manifest object,
      boolean keepNewlines,
      Expander expander,
      Findings findings) {
    this.settings = settings;
    this.object = object;
    this.id = object.id();
    this.keepNewlines = keepNewlines;
    this.expander = expander;
    this.findings = findings;
    this.typing = new Typing(settings.limits());
  }

  /** Tells the scrubber the values of the variables that the object uses. */
  void run(Scrubber scrubber) {
    visit(object.body());
    scrubber.noteSubstituted(object.body(), used);
    scrubber.noteTransformed(object.body(), transformed);
  }

  private JsonNode visit(JsonNode node) {
    if (node instanceof ObjectNode map) {
      boolean inKeys = false;
      for (Map.Entry<String, JsonNode> entry : map.properties()) {
        inKeys |= hasVariables(entry.getKey());
        entry.setValue(visitBelow(entry.getKey(), entry.getValue()));
      }
      if (inKeys) {
        renameKeys(map);
      }
    } else if (node instanceof ArrayNode list) {
      for (int i = 0; i < list.size(); i++) {
        list.set(i, visitBelow(FieldType.ITEM, list.get(i)));
      }
    } else if (node.isTextual() && hasVariables(node.textValue())) {
      return substitute(node);
    }
    return node;
  }

  private JsonNode visitBelow(String name, JsonNode child) {
    path.add(name);
    JsonNode result = visit(child);
    path.removeLast();
    return result;
  }

  private static boolean hasVariables(String text) {
    return text.contains("${") || text.contains("$$");
  }

  /** In Flux's order, which decides who wins if two keys become one. */
  private void renameKeys(ObjectNode map) {
    Map<String, JsonNode> renamed = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> entry : KeyOrder.NATURAL.entries(map)) {
      String key = entry.getKey();
      if (hasVariables(key)) {
        String text = expand(key, entry.getValue());
        key = typing.valueOf(key, text, FieldType.STRING, false).asText();
      }
      JsonNode earlier = renamed.put(key, entry.getValue());
      if (earlier != null && !earlier.equals(entry.getValue())) {
        findings.conflict(
            place(entry.getValue(), 0), "two keys become the same; rename or remove one");
      }
    }
    map.removeAll().setAll(renamed);
  }

  private JsonNode substitute(JsonNode node) {
    String text = expand(node.textValue(), node);
    boolean item = path.getLast().equals(FieldType.ITEM);
    JsonNode value = typing.valueOf(node.textValue(), text, FieldType.of(id, path), item);
    boolean retyped = value.isValueNode() && !value.isTextual();
    if (retyped && !YamlWriter.STANDARD.write(value).strip().equals(text.strip())) {
      findings.warn(
          place(node, 0),
          "the substituted text is read as a YAML %s and does not stay as written;"
                  .formatted(value.getNodeType().name().toLowerCase(Locale.ROOT))
              + " to keep a string, write ${quote}${name}${quote} with a variable quote set to \"");
    }
    return Yaml.inPlaceOf(node, value);
  }

  private String expand(String written, JsonNode node) {
    try {
      return expander.expand(
          PieceParser.parse(written),
          reference -> valueOf(reference, node),
          Yaml.origin(node, object.origin()));
    } catch (PieceParser.Malformed e) {
      findings.malformed(
          place(node, e.offset),
          () -> "cannot substitute " + quote(written, e.offset) + ": " + e.getMessage());
      return written;
    }
  }

  private String valueOf(Reference reference, JsonNode node) {
    String value = settings.variables().get(reference.name());
    if (value == null) {
      if (settings.strict()
          && reference.form() != Form.DEFAULT
          && findings.isNew(reference.name())) {
        findings.unset(place(node, reference.offset()), reference.name());
      }
      return "";
    }
    used.add(value);
    if (reference.form() != Form.VALUE && reference.form() != Form.DEFAULT) {
      transformed.add(value);
    }
    if (keepNewlines) {
      return value;
    }
    // The newline that ends a file or a | block is not missed.
    if (checkedForNewlines.add(reference.name()) && value.strip().indexOf('\n') >= 0) {
      findings.warn(
          place(node, reference.offset()),
          "newlines are removed from the variable \"%s\"; the annotation %s: enabled keeps them"
              .formatted(reference.name(), Substitution.KEEP_NEWLINES));
    }
    return value.replace("\n", "");
  }

  /** The faulty expression, unless it may be a piece of a password. */
  private String quote(String written, int offset) {
    if (id.kind().equals("Secret") || findings.isSecret(written)) {
      return "the text after ${";
    }
    int end = offset;
    while (end < Math.min(written.length(), offset + LONGEST_QUOTE)
        && written.charAt(end) != '\n') {
      if (written.charAt(end++) == '}') {
        break;
      }
    }
    return written.substring(offset, end);
  }

  private String place(JsonNode node, int offset) {
    String field = String.join(".", path).replace("." + FieldType.ITEM, FieldType.ITEM);
    return Yaml.origin(node, offset, object.origin()) + ": " + id + " " + field;
  }
}
