package dev.weir.engines.chart;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.template.functions.JsonReader;
import dev.weir.engines.template.value.GoError;
import dev.weir.engines.template.value.Trees;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * The language of {@code helm --set}, as in {@code a.b[0]=1,c={x,y}}. It writes into the maps and
 * lists that a tree already has. The text may come from a Secret, where a stray comma makes a key
 * of part of the value, so no message quotes anything after the first "=".
 */
public final class Assignments {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final int END = -1;

  private final String text;
  private final Limits limits;
  private int position;
  private int stoppedAt;
  private String subject = "";
  private long padding;

  private sealed interface Step {}

  private record Key(String name) implements Step {}

  private record Index(int value) implements Step {}

  private Assignments(String text, Limits limits) {
    this.text = text;
    this.limits = limits;
  }

  /** As {@code --set}: booleans, null and integers without a leading zero are typed. */
  public static void set(ObjectNode values, String assignments, Limits limits) {
    new Assignments(assignments, limits).applyAll(values, parser -> parser.value(true));
  }

  /** As {@code --set-string}. */
  public static void setString(ObjectNode values, String assignments, Limits limits) {
    new Assignments(assignments, limits).applyAll(values, parser -> parser.value(false));
  }

  /** As {@code --set-json}: the values, changed by assignments of JSON or merged with an object. */
  public static ObjectNode withJson(ObjectNode values, String argument, Limits limits) {
    try {
      if (argument.strip().startsWith("{")) {
        return HelmValues.merge(
            values, (ObjectNode) Trees.toTree(JsonReader.read(argument.strip())));
      }
    } catch (GoError e) {
      throw new WeirException("--set-json: the object is not JSON: " + e.getMessage());
    }
    ObjectNode changed = values.deepCopy();
    new Assignments(argument, limits).applyAll(changed, Assignments::json);
    return changed;
  }

  /** Stores a value as it is at one path, which is written as for {@code --set}. */
  public static void setPath(ObjectNode values, String path, JsonNode value, Limits limits) {
    Assignments parser = new Assignments(path + "=", limits);
    parser.subject = "\"" + path + "\"";
    List<Step> steps = parser.path();
    if (parser.position < parser.text.length()) {
      throw parser.invalid("has \"=\" in a key; write it as \"\\=\"");
    }
    parser.store(values, steps, value);
  }

  private void applyAll(ObjectNode values, Function<Assignments, JsonNode> value) {
    String first = "\"" + text.split("[=,]", 2)[0] + "\"";
    for (int count = 1; position < text.length(); count++) {
      subject = count == 1 ? first : "the text after " + first + "'s comma " + (count - 1);
      store(values, path(), value.apply(this));
    }
  }

  private List<Step> path() {
    List<Step> steps = new ArrayList<>();
    do {
      steps.add(new Key(until("=[,.")));
      while (stoppedAt == '[') {
        steps.add(index());
        if (!until("=[.").isEmpty()) {
          throw invalid("has text right after a list index");
        }
      }
      limits.check(Limit.YAML_DEPTH, steps.size(), subject);
    } while (stoppedAt == '.');
    if (stoppedAt != '=') {
      throw invalid("has no value; a comma starts another assignment unless written as \"\\,\"");
    }
    if (steps.contains(new Key(""))) {
      throw invalid("has an empty key; a dot nests unless written as \"\\.\"");
    }
    return steps;
  }

  private Index index() {
    String digits = until("]");
    if (stoppedAt == END || !digits.matches("\\+?[0-9]+")) {
      throw invalid("has a list index that is not a number from 0 in brackets");
    }
    long value = digits.length() > 18 ? Long.MAX_VALUE : Long.parseLong(digits);
    limits.check(Limit.LIST_INDEX, value, subject);
    return new Index((int) Math.min(value, Integer.MAX_VALUE));
  }

  private JsonNode value(boolean typed) {
    if (!text.startsWith("{", position)) {
      return scalar(until(","), typed);
    }
    position++;
    ArrayNode items = NODES.arrayNode();
    do {
      items.add(scalar(until(",}"), typed));
    } while (stoppedAt == ',');
    if (stoppedAt == END) {
      throw invalid("has a list that does not end with \"}\"");
    }
    if (text.startsWith(",", position)) {
      position++;
    }
    return items;
  }

  /** No value at all is null. */
  private JsonNode json() {
    if (skipSeparator()) {
      return NODES.nullNode();
    }
    try {
      JsonReader.Prefix read = JsonReader.readFrom(text, position);
      position = read.end();
      skipSeparator();
      return Trees.toTree(read.value());
    } catch (GoError _) {
      throw invalid("has a value that is not JSON; a string needs double quotes");
    }
  }

  /** Skips blanks and then one comma. False if something else follows the blanks. */
  private boolean skipSeparator() {
    while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
      position++;
    }
    if (text.startsWith(",", position)) {
      position++;
      return true;
    }
    return position == text.length();
  }

  private static JsonNode scalar(String value, boolean typed) {
    if (!typed) {
      return NODES.textNode(value);
    }
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "true" -> NODES.booleanNode(true);
      case "false" -> NODES.booleanNode(false);
      case "null" -> NODES.nullNode();
      default -> integerOrText(value);
    };
  }

  private static JsonNode integerOrText(String value) {
    try {
      return value.matches("0|[+\\-1-9][0-9]*")
          ? NODES.numberNode(Long.parseLong(value))
          : NODES.textNode(value);
    } catch (NumberFormatException _) {
      return NODES.textNode(value);
    }
  }

  /** Reads past the next of the given characters that has no backslash before it. */
  private String until(String stops) {
    StringBuilder read = new StringBuilder();
    while (position < text.length()) {
      char next = text.charAt(position++);
      if (stops.indexOf(next) >= 0) {
        stoppedAt = next;
        return read.toString();
      }
      if (next != '\\') {
        read.append(next);
      } else if (position < text.length()) {
        read.append(text.charAt(position++));
      }
    }
    stoppedAt = END;
    return read.toString();
  }

  private void store(ObjectNode values, List<Step> steps, JsonNode value) {
    JsonNode holder = values;
    for (int i = 0; i < steps.size() - 1; i++) {
      holder = descend(holder, steps.get(i), steps.get(i + 1) instanceof Index);
    }
    put(holder, steps.getLast(), value);
  }

  private JsonNode descend(JsonNode holder, Step step, boolean toList) {
    JsonNode found =
        switch (step) {
          case Key key -> holder.path(key.name());
          case Index index -> holder.path(index.value());
        };
    if (toList ? found.isArray() : found.isObject()) {
      return found;
    }
    boolean replaceable = step instanceof Index && (found.isNull() || !toList);
    if (!found.isMissingNode() && !replaceable) {
      throw invalid("leads through a value that is not a " + (toList ? "list" : "map"));
    }
    JsonNode created = toList ? NODES.arrayNode() : NODES.objectNode();
    put(holder, step, created);
    return created;
  }

  private void put(JsonNode holder, Step step, JsonNode value) {
    switch (step) {
      case Key key -> ((ObjectNode) holder).set(key.name(), value);
      case Index index -> {
        ArrayNode list = (ArrayNode) holder;
        // Counted over the whole text, or many short assignments could each fill a long list.
        padding += Math.max(0, index.value() - list.size());
        limits.check(Limit.LIST_INDEX, padding, subject);
        while (list.size() <= index.value()) {
          list.addNull();
        }
        list.set(index.value(), value);
      }
    }
  }

  private WeirException invalid(String problem) {
    return new WeirException(subject + " " + problem);
  }
}
