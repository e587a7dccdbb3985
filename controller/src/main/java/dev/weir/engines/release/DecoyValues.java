package dev.weir.engines.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.ChartFile;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.SecretValue;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Stand-ins for Secret values. Each has the shape of its value, so that a render takes the same
 * turns, and whatever then comes out differently stems from a Secret, in whichever form.
 */
public final class DecoyValues {
  private static final Pattern WORD = Pattern.compile("\\S+");
  private static final Pattern PART = Pattern.compile("[\\p{L}\\p{N}]+");
  private static final Pattern PLACE = Pattern.compile("[\\w./-]+/templates/[\\w./-]+[:,\\d]*");

  private DecoyValues() {}

  /**
   * Every letter and digit becomes another. A switch stays, since it decides what is rendered at
   * all.
   */
  public static String of(String value) {
    if (value.isBlank() || value.strip().matches("true|false|null")) {
      return value;
    }
    StringBuilder decoy = new StringBuilder();
    value.codePoints().map(DecoyValues::next).forEach(decoy::appendCodePoint);
    return value.contentEquals(decoy) ? value + "x" : decoy.toString();
  }

  private static int next(int c) {
    if (c >= '0' && c <= '9') {
      return '1' + (c - '0') % 9;
    }
    if (c < 128 && Character.isLetter(c)) {
      return c == 'z' || c == 'Z' ? c - 25 : c + 1;
    }
    return c < 128 ? c : 'x';
  }

  /** The decoy of a value, of which the scrubber learns both. */
  public static String hidden(String value, Scrubber scrubber) {
    String decoy = of(value);
    if (!decoy.equals(value)) {
      scrubber.hide(value);
      scrubber.hide(decoy);
    }
    return decoy;
  }

  /** What {@code lookup} found, a Secret or a list of them, with other values. */
  public static JsonNode ofLookup(JsonNode found, Scrubber scrubber) {
    JsonNode copy = found.deepCopy();
    for (JsonNode secret : copy.has("items") ? copy.path("items") : List.of(copy)) {
      for (Map.Entry<String, JsonNode> entry : secret.path("data").properties()) {
        String decoy = hidden(SecretValue.decode(entry.getValue().asText(), UTF_8), scrubber);
        entry.setValue(TextNode.valueOf(SecretValue.encode(decoy, UTF_8)));
      }
    }
    return copy;
  }

  public static JsonNode mapLeaves(JsonNode node, UnaryOperator<JsonNode> change) {
    if (node instanceof ObjectNode map) {
      ObjectNode copy = map.objectNode();
      map.forEachEntry((key, value) -> copy.set(key, mapLeaves(value, change)));
      return copy;
    }
    if (node instanceof ArrayNode list) {
      return list.arrayNode()
          .addAll(list.valueStream().map(item -> mapLeaves(item, change)).toList());
    }
    return change.apply(node);
  }

  /** A copy of values with a decoy for each text that the scrubber would mask. */
  public static ObjectNode ofHidden(ObjectNode values, Scrubber scrubber) {
    return (ObjectNode)
        mapLeaves(
            values,
            leaf ->
                leaf.isTextual() && !scrubber.scrub(leaf.asText()).equals(leaf.asText())
                    ? TextNode.valueOf(of(leaf.asText()))
                    : leaf);
  }

  /**
   * A copy with a decoy for each text and each number from 100 up. It is for values that a Secret
   * went into by substitution, after which nothing tells where it is.
   */
  public static ObjectNode ofAll(ObjectNode values) {
    return (ObjectNode)
        mapLeaves(
            values,
            leaf -> {
              if (leaf.isNumber() && Math.abs(leaf.doubleValue()) >= 100) {
                return DoubleNode.valueOf(leaf.doubleValue() * 3 + 1);
              }
              return leaf.isTextual() ? TextNode.valueOf(of(leaf.asText())) : leaf;
            });
  }

  /**
   * Whether a word of a message is a place in the chart or is written in its templates. With these
   * a message stays useful where the decoys fail at another place, or not at all.
   */
  public static Predicate<String> wordsOf(Chart chart) {
    Set<String> written =
        templatesOf(chart)
            .flatMap(file -> partsOf(file.name() + " " + new String(file.data(), UTF_8)))
            .collect(Collectors.toSet());
    return word ->
        (word.startsWith(chart.name() + "/") && PLACE.matcher(word).matches())
            || (partsOf(word).findAny().isPresent() && partsOf(word).allMatch(written::contains));
  }

  private static Stream<String> partsOf(String text) {
    return PART.matcher(text).results().map(MatchResult::group);
  }

  private static Stream<ChartFile> templatesOf(Chart chart) {
    return Stream.concat(
        chart.templates().stream(), chart.subcharts().stream().flatMap(DecoyValues::templatesOf));
  }

  /** A message without the words that the same failure lacks when it comes of the decoys. */
  public static String message(String real, String decoy, Predicate<String> isHarmless) {
    Set<String> common = Set.copyOf(List.of(decoy.split("\\s+", -1)));
    return WORD.matcher(real)
        .replaceAll(word ->
            common.contains(word.group()) || isHarmless.test(word.group()) ? "$0" : Scrubber.MASK);
  }
}
