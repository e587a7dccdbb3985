package dev.weir.engines.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.ChartFile;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.JsonFields;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.manifest.SecretValue;
import dev.weir.values.yaml.Dialect;
import dev.weir.values.yaml.Yaml;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Settles the one value of a document that Helm reads in two ways: a block scalar at its very end.
 *
 * <p>Where no line end follows it, as before {@code ---} or a last {@code end} action that trims,
 * Helm with no post-renderer gives it a final newline, and Helm 4.2's post-rendering, and so Flux,
 * does not. A password must not change because the release changes hands, so the value ends as it
 * does in the object that the release already has.
 */
final class FinalNewlines {
  private static final Pattern BLOCK_HEADER = Pattern.compile("(?m)[|>][+1-9]{0,2}[ \\t]*+(?:#|$)");
  private static final Pattern TRIMMING_END = Pattern.compile("\\{\\{-\\s++end\\s*+}}\\s*+\\z");

  private final Chart chart;
  private final ReleasedObjects released;
  private final Yaml yaml;

  FinalNewlines(Chart chart, ReleasedObjects released, Limits limits) {
    this.chart = chart;
    this.released = released;
    this.yaml = new Yaml(Dialect.KUSTOMIZE, limits);
  }

  /**
   * Takes the newline off the object's last value if the release has it without.
   *
   * @param object the last of the document, as read with a line end
   */
  void settle(String document, Manifest object) {
    String source = object.origin().file();
    boolean hasLineEnd = document.endsWith("\n");
    if (!mayEndInBlock(document, object.body()) || (hasLineEnd && !endsByTrimming(source))) {
      return;
    }
    JsonNode bare =
        Documents.unwrap(
                yaml.first(hasLineEnd ? document.stripTrailing() : document, source), source)
            .toList()
            .getLast()
            .body();
    difference(object.body(), bare, JsonPointer.empty())
        .ifPresent(path -> {
          JsonNode shorter = bare.at(path);
          released
              .get(object.id())
              .map(FinalNewlines::withStringData)
              // The line end after such an "end" is the file's, so only an unchanged value goes
              // without.
              .filter(old ->
                  hasLineEnd
                      ? old.at(path).equals(shorter)
                      : lacksNewline(old, path, shorter.asText()))
              .ifPresent(_ -> JsonFields.set(object.body(), path, shorter));
        });
  }

  /**
   * Spares most documents a second parse. A block scalar has no escapes, so one that ends the
   * document is blank or ends in the document's last word.
   */
  private static boolean mayEndInBlock(String document, JsonNode object) {
    String text = document.stripTrailing();
    int start = text.length();
    while (start > 0 && text.charAt(start - 1) > ' ' && text.charAt(start - 1) < 0x7F) {
      start--;
    }
    return hasLinesEndingIn(object, text.substring(start)) && BLOCK_HEADER.matcher(document).find();
  }

  private static boolean hasLinesEndingIn(JsonNode node, String word) {
    if (node.isTextual()) {
      String value = node.textValue();
      return value.endsWith("\n") && (value.isBlank() || value.stripTrailing().endsWith(word));
    }
    for (JsonNode child : node) {
      if (hasLinesEndingIn(child, word)) {
        return true;
      }
    }
    return false;
  }

  private boolean endsByTrimming(String source) {
    return templateAt(chart, source)
        .anyMatch(file -> TRIMMING_END.matcher(new String(file.data(), UTF_8)).find());
  }

  /** Takes a path such as {@code app/charts/db/templates/secret.yaml}. */
  private static Stream<ChartFile> templateAt(Chart chart, String path) {
    String prefix = chart.name() + "/";
    if (!path.startsWith(prefix)) {
      return Stream.empty();
    }
    String inside = path.substring(prefix.length());
    return inside.startsWith("charts/")
        ? chart.subcharts().stream()
            .flatMap(subchart -> templateAt(subchart, inside.substring("charts/".length())))
        : chart.templates().stream().filter(file -> file.name().equals(inside));
  }

  private static boolean lacksNewline(JsonNode old, JsonPointer path, String bare) {
    String there = old.at(path).isTextual() ? old.at(path).asText() : "";
    if (there.equals(bare) || there.equals(bare + "\n")) {
      return there.equals(bare);
    }
    // The value may have moved, as when an entry is added to its list.
    if (textsOf(old).anyMatch((bare + "\n")::equals)) {
      return false;
    }
    return textsOf(old).anyMatch(bare::equals) || (!there.isEmpty() && !there.endsWith("\n"));
  }

  private static Optional<JsonPointer> difference(JsonNode one, JsonNode other, JsonPointer path) {
    if (one.isValueNode()) {
      return Optional.of(path)
          .filter(_ -> other.isTextual() && one.asText().equals(other.asText() + "\n"));
    }
    Stream<Optional<JsonPointer>> below =
        one.isArray()
            ? IntStream.range(0, one.size())
                .mapToObj(i -> difference(one.path(i), other.path(i), path.appendIndex(i)))
            : one.propertyStream()
                .map(Map.Entry::getKey)
                .map(key -> difference(one.path(key), other.path(key), path.appendProperty(key)));
    return below.flatMap(Optional::stream).findFirst();
  }

  /** A live Secret has only {@code data}, and a chart may move a value between the two. */
  private static JsonNode withStringData(JsonNode object) {
    if (!ObjectId.of(object).is("", "Secret")) {
      return object;
    }
    ObjectNode secret = object.deepCopy();
    ObjectNode strings = secret.objectNode();
    object
        .path("data")
        .forEachEntry((key, value) -> strings.put(key, SecretValue.decode(value.asText(), UTF_8)));
    object.path("stringData").forEachEntry(strings::set);
    return secret.set("stringData", strings);
  }

  private static Stream<String> textsOf(JsonNode node) {
    return node.isTextual()
        ? Stream.of(node.asText())
        : node.valueStream().flatMap(FinalNewlines::textsOf);
  }
}
