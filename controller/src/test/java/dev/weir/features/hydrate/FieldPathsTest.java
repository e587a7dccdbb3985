package dev.weir.features.hydrate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.yaml.Yaml;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldPathsTest {
  /** A field with an X is generated. The result maps today's fields to the earlier ones. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a: X                                | b: X                                    | {}
          {kind: Secret, stringData: {a: X}}  | {kind: Secret, data: {a: X}}            | {/data/a=/stringData/a}
          l: [{name: a, v: X}]                | l: [{name: b, v: X}, {name: a, v: X}]   | {/l/1/v=/l/0/v}
          l: [{name: a, v: X}]                | l: [{name: b, v: X}]                    | {}
          l: [--a, X]                         | l: [--b, X, --a, X]                     | {/l/3=/l/1}
          l: [--a=X, b]                       | l: [b, --a=cX]                          | {/l/1=/l/0}
          l: [{at: a, v: X}, {at: b, v: X}]   | l: [{at: b, v: X}, {at: c, v: X}]       | {/l/0/v=/l/1/v}
          l: [{at: a, v: X}]                  | l: [{at: b, v: X}]                      | {/l/0/v=/l/0/v}
          l: [X, X]                           | l: [a, X, X]                            | {/l/1=/l/0, /l/2=/l/1}
          """)
  void aFieldIsRecognisedByNamesAndNotByPositions(String earlier, String today, String expected) {
    Map<String, String> matches =
        FieldPaths.match(parse(today), generated(today), parse(earlier), generated(earlier));

    assertThat(new TreeMap<>(matches)).hasToString(expected);
  }

  private static Map<String, String> generated(String yaml) {
    JsonNode object = parse(yaml);
    return FieldPaths.differing(object, parse(yaml.replace('X', 'Z'))).stream()
        .collect(Collectors.toMap(field -> field, field -> object.at(field).asText()));
  }

  private static JsonNode parse(String yaml) {
    return Yaml.KUBECTL.first(yaml, "object.yaml");
  }
}
