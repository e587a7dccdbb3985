package dev.weir.values.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.fault.Limits;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the tables {@code _} is the invisible character, and {@code /} ends a line. */
class InvisibleBlanksTest {
  private static final Yaml YAML = Yaml.handwritten(Dialect.HELM, Limits.DEFAULT);

  private static List<String> spellings(String text) {
    return "\u00A0\u2003\u2007\u200B\u202F\u2060\u3000"
        .chars()
        .mapToObj(blank -> text.replace('_', (char) blank).replace('/', '\n'))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          image:/__tag: hunter2          ; 2
          image:/ _tag: hunter2          ; 2
          image:/_ tag: hunter2          ; 2
          image:/  a: b/__"tag": hunter2 ; 3
          image:/  tag:_hunter2          ; 2
          image:/  tag_: hunter2         ; 2
          image:/  tag: _hunter2         ; 2
          image:/  tag: _"hunter 2"      ; 2
          a: 1/b:_hunter2/c: 1           ; 2
          on: false_                     ; 1
          on: _                          ; 1
          on: false_# hunter2            ; 1
          on: false_#hunter2             ; 1
          on: v1_#hunter2                ; 1
          on: two words _# hunter2       ; 1
          a:/  b: two words/    _/c: d   ; 3
          a: 1/__# note: hunter2         ; 2
          list:/__- hunter2              ; 2
          list:/  -_hunter2              ; 2
          list:/- a/  __- hunter2        ; 3
          list:/- name:_hunter2          ; 2
          list: [a,_hunter2]             ; 1
          map: {a:_hunter2}              ; 1
          a: 1/---/_b: hunter2           ; 3
          """)
  void refusesOneThatChangesTheMeaning(String text, int line) {
    for (String spelled : spellings(text)) {
      assertThatThrownBy(() -> YAML.documents(spelled, "f"))
          .hasMessageStartingWith("f:" + line + ": ")
          .hasMessageContaining("(U+")
          .hasMessageNotContaining("hunter2");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a: 10_km",
        "a: 10_000",
        "a: issue_#4",
        "a: Note:_see issue_#4",
        "a: a sentence ends._",
        "a: _a sentence starts",
        "a: a long sentence/  _goes on",
        "a: _日本語",
        "a: '_'",
        "'_a': \"b_\"",
        "a: |/  __text: b_/",
        "a: b #_note_/#__c: d"
      })
  void keepsOneThatIsText(String text) {
    for (String spelled : spellings(text)) {
      assertThat(YAML.documents(spelled, "f")).isEqualTo(Yaml.HELM.documents(spelled, "f"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          a:/__b: c       ; KEYS STORED_VALUES CHART_VALUES MANIFEST HANDWRITTEN
          a:/  __- b      ; KEYS STORED_VALUES CHART_VALUES MANIFEST HANDWRITTEN
          a:/  -_b        ; KEYS STORED_VALUES CHART_VALUES MANIFEST HANDWRITTEN
          a:/  b:_c       ; KEYS STORED_VALUES CHART_VALUES MANIFEST HANDWRITTEN
          a_: b           ; KEYS STORED_VALUES MANIFEST HANDWRITTEN
          a: false_       ; STORED_VALUES CHART_VALUES MANIFEST HANDWRITTEN
          a: _3           ; CHART_VALUES MANIFEST HANDWRITTEN
          a: false_#never ; STORED_VALUES CHART_VALUES MANIFEST HANDWRITTEN
          a: 3_#4         ; CHART_VALUES MANIFEST HANDWRITTEN
          a: _"b"         ; MANIFEST HANDWRITTEN
          a: b_# c        ; MANIFEST HANDWRITTEN
          a: null_        ; MANIFEST HANDWRITTEN
          a: CHF_         ; HANDWRITTEN
          a: _            ; HANDWRITTEN
          a: _*           ; HANDWRITTEN
          a:/- _/- _km    ; HANDWRITTEN
          """)
  void whatIsRefusedDependsOnWhoWroteTheText(String text, String refusing) {
    for (String spelled : spellings(text)) {
      assertThat(Stream.of(BlankCheck.values()).filter(check -> refuses(check, spelled)))
          .map(BlankCheck::name)
          .containsExactly(refusing.split(" "));
    }
  }

  private static boolean refuses(BlankCheck check, String text) {
    return catchThrowable(() -> new Yaml(Dialect.HELM, Limits.DEFAULT, check).first(text, "f"))
        instanceof YamlException;
  }

  @ParameterizedTest
  @ValueSource(strings = {"CHF_", "_", "5_", "true_", "_[a]", "-_a", "a:_b", "a_#b"})
  void aManifestThatWeWriteCanBeReadAgain(String text) {
    for (String spelled : spellings(text)) {
      ObjectNode map = JsonNodeFactory.instance.objectNode().put(spelled, spelled);
      map.putArray("list").add(spelled);

      assertThat(
              new Yaml(Dialect.KUSTOMIZE, Limits.DEFAULT, BlankCheck.MANIFEST)
                  .first(YamlWriter.MANIFESTS.write(map), "f"))
          .isEqualTo(map);
    }
  }
}
