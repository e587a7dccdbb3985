package dev.weir.engines.release;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.yaml.JsonWriter;
import dev.weir.values.yaml.KeyOrder;
import dev.weir.values.yaml.KeyPath;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds which of a chart's values each value of its output comes from, by experiment: it changes
 * inputs, renders again, and sees which outputs change. That holds through any template, where a
 * match of names or values would be a guess.
 *
 * <p>Each text and number gets a mark of its own, so one render traces all that are passed on as
 * they are. Where an output changes in another way, as for a switch or {@code b64enc}, the changed
 * inputs are halved until one is left.
 */
public final class ValueTrace {
  /** What has not been traced after so many renders is left without a source. */
  private static final int MOST_RENDERS = 2000;

  /** Six digits, since a float of seven is printed with an exponent. */
  private static final int FIRST_NUMBER = 700_001;

  private static final Pattern MARK = Pattern.compile("zq(\\d{1,6})qz");
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  /** A scalar, or an empty map or list, and its path as people read it. */
  public record Leaf(JsonPointer pointer, String path, JsonNode value) {}

  private final ObjectNode inputs;
  private final UnaryOperator<JsonNode> render;
  private final JsonNode original;
  private final List<Leaf> outputs;
  private final List<Leaf> candidates;
  private final Map<Leaf, List<Leaf>> sources = new LinkedHashMap<>();
  private int renders;

  private ValueTrace(ObjectNode inputs, JsonNode output, UnaryOperator<JsonNode> render) {
    this.inputs = inputs;
    this.render = render;
    this.original = output;
    this.outputs = leavesOf(output);
    this.candidates = leavesOf(inputs).stream().filter(this::isCandidate).toList();
  }

  /**
   * The inputs of each output that has any.
   *
   * @param output what the inputs give
   * @param render gives the output for other inputs, or a missing node
   */
  public static Map<JsonPointer, List<Leaf>> of(
      ObjectNode inputs, JsonNode output, UnaryOperator<JsonNode> render) {
    ValueTrace trace = new ValueTrace(inputs, output, render);
    List<Integer> marked = new ArrayList<>();
    List<Integer> switches = new ArrayList<>();
    for (int i = 0; i < trace.candidates.size(); i++) {
      JsonNode value = trace.candidates.get(i).value();
      (value.isBoolean() || isBlank(value) ? switches : marked).add(i);
    }
    trace.probe(marked);
    trace.probe(switches);
    Map<JsonPointer, List<Leaf>> found = new HashMap<>();
    trace.sources.forEach((leaf, all) -> found.put(leaf.pointer(), mostDirect(leaf, all)));
    return found;
  }

  /** A value that is passed on says more than the switch that has let it through. */
  private static List<Leaf> mostDirect(Leaf output, List<Leaf> all) {
    List<Leaf> same = all.stream().filter(input -> isSame(input.value(), output.value())).toList();
    List<Leaf> data = all.stream().filter(input -> !input.value().isBoolean()).toList();
    return !same.isEmpty() ? same : !data.isEmpty() ? data : all;
  }

  /** In the order of their keys. */
  public static List<Leaf> leavesOf(JsonNode tree) {
    List<Leaf> leaves = new ArrayList<>();
    collect(JsonPointer.empty(), "", tree, leaves);
    return leaves;
  }

  private static void collect(JsonPointer pointer, String path, JsonNode value, List<Leaf> into) {
    KeyOrder.BYTES
        .entries(value)
        .forEach(entry ->
            collect(
                pointer.appendProperty(entry.getKey()),
                KeyPath.below(path, entry.getKey()),
                entry.getValue(),
                into));
    for (int i = 0; value.isArray() && i < value.size(); i++) {
      collect(pointer.appendIndex(i), path + "[" + i + "]", value.get(i), into);
    }
    if (value.isEmpty() && !pointer.matches()) {
      into.add(new Leaf(pointer, path, value));
    }
  }

  /** An input that is not set is the source only of an output that is not set either. */
  private boolean isCandidate(Leaf input) {
    return !isBlank(input.value())
        || outputs.stream().anyMatch(output -> output.value().equals(input.value()));
  }

  private void probe(List<Integer> group) {
    if (group.isEmpty() || renders++ >= MOST_RENDERS) {
      return;
    }
    ObjectNode changed = inputs.deepCopy();
    group.forEach(index -> change(changed, index));
    JsonNode result = render.apply(changed);
    Map<Leaf, List<Leaf>> found = new LinkedHashMap<>();
    for (Leaf output : outputs) {
      JsonNode now = result.at(output.pointer());
      if (isSame(now, output.value())) {
        continue;
      }
      List<Leaf> marks = marksIn(now, output.value());
      if (!marks.isEmpty()) {
        found.put(output, marks);
      } else if (group.size() > 1) {
        probe(group.subList(0, group.size() / 2));
        probe(group.subList(group.size() / 2, group.size()));
        return;
      } else if (!now.isMissingNode() && !mayHaveMoved(output.pointer(), result)) {
        Leaf input = candidates.get(group.getFirst());
        if (!isBlank(input.value()) || input.value().equals(output.value())) {
          found.put(output, List.of(input));
        }
      }
    }
    found.forEach(
        (output, more) -> sources.computeIfAbsent(output, _ -> new ArrayList<>()).addAll(more));
  }

  /** In a list that has gained or lost an item, the same index may be another item. */
  private boolean mayHaveMoved(JsonPointer pointer, JsonNode result) {
    return Stream.iterate(pointer.head(), Objects::nonNull, JsonPointer::head)
        .anyMatch(list ->
            original.at(list).isArray() && original.at(list).size() != result.at(list).size());
  }

  private void change(ObjectNode values, int index) {
    Leaf leaf = candidates.get(index);
    JsonNode value = leaf.value();
    String mark = "zq" + index + "qz";
    JsonNode other =
        switch (value.getNodeType()) {
          case BOOLEAN -> NODES.booleanNode(!value.booleanValue());
          case NUMBER ->
              value.isIntegralNumber()
                  ? NODES.numberNode((long) FIRST_NUMBER + index)
                  : NODES.numberNode((double) FIRST_NUMBER + index);
          case OBJECT -> NODES.objectNode().put(mark, mark);
          case ARRAY -> NODES.arrayNode().add(mark);
          // Before the final newline, or a block of text would gain a line.
          default -> NODES.textNode(value.asText("").replaceFirst("\\n*\\z", mark + "$0"));
        };
    JsonPointer last = leaf.pointer().last();
    switch (values.at(leaf.pointer().head())) {
      case ArrayNode list -> list.set(last.getMatchingIndex(), other);
      case JsonNode map -> ((ObjectNode) map).set(last.getMatchingProperty(), other);
    }
  }

  /** The inputs whose marks are all that has changed an output; none if more has. */
  private List<Leaf> marksIn(JsonNode now, JsonNode before) {
    if (now.isNumber() || (now.isTextual() && now.textValue().matches("\\d{6}"))) {
      long index = now.asLong() - FIRST_NUMBER;
      return index >= 0
              && index < candidates.size()
              && isSame(candidates.get((int) index).value(), before)
          ? List.of(candidates.get((int) index))
          : List.of();
    }
    return now.isTextual() && MARK.matcher(now.textValue()).replaceAll("").equals(textOf(before))
        ? MARK.matcher(now.textValue())
            .results()
            .map((MatchResult mark) -> Integer.parseInt(mark.group(1)))
            .distinct()
            .filter(index -> index < candidates.size())
            .map(candidates::get)
            .toList()
        : List.of();
  }

  /** A template may quote a number, or print a text without quotes. */
  private static boolean isSame(JsonNode one, JsonNode other) {
    return one.equals(other)
        || (one.isValueNode() && other.isValueNode() && textOf(one).equals(textOf(other)));
  }

  private static String textOf(JsonNode value) {
    return value.isTextual() ? value.textValue() : JsonWriter.RAW.write(value);
  }

  private static boolean isBlank(JsonNode value) {
    return value.isContainerNode() || value.asText("").isEmpty();
  }
}
