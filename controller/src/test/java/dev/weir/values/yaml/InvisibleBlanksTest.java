package dev.weir.values.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.values.fault.Limits;
import java.util.List;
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
}
