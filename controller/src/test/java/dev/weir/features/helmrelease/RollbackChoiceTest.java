package dev.weir.features.helmrelease;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.features.helmrelease.RollbackChoice.Revision;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RollbackChoiceTest {
  /**
   * Oldest first, each by its chart version: {@code !} marks a failure, {@code <2} a rollback to 2.
   */
  private static List<Revision> history(String text) {
    List<Revision> all = new ArrayList<>();
    for (String word : text.split(" ", -1)) {
      OptionalInt restored =
          word.startsWith("<")
              ? OptionalInt.of(Integer.parseInt(word.substring(1)))
              : OptionalInt.empty();
      String chart =
          restored.isPresent()
              ? all.get(restored.getAsInt() - 1).chartVersion()
              : word.replace("!", "");
      all.add(new Revision(all.size() + 1, chart, chart, !word.endsWith("!"), restored));
    }
    return all.reversed();
  }

  @ParameterizedTest
  @CsvSource({
    "1.0 1.1 1.2,       '',  2",
    "1.0 1.1 1.2!,      '',  2",
    "1.0 1.1! 1.2,      '',  1",
    "1.0 1.1 1.1,       '',  1",
    "1.0 1.1 1.1!,      '',  2",
    "1.0 1.1 1.2 <2,    '',  1",
    "1.0 1.1 1.2 <2 <4, '',  1",
    "1.0 1.1 <1 1.2,    '',  3",
    "1.0 1.1 1.2 <2,    3,   3",
    "1.0 1.1 1.2,       1.0, 1",
    "1.0+abc 1.1+def,   1.0, 1",
  })
  void chooses(String history, String to, int number) {
    assertThat(RollbackChoice.choose(to, history(history))).isEqualTo(number);
  }

  @ParameterizedTest
  @CsvSource({
    "1.0!,         '',  no revision that has worked",
    "1.0,          '',  no earlier revision",
    "1.0 1.1 <1,   '',  no earlier revision",
    "1.0 1.1! 1.2, 2,   '3 (chart 1.2), 1 (chart 1.0)'",
    "1.10 1.2,     1.1, is none of the revisions",
  })
  void saysWhatThereIs(String history, String to, String message) {
    assertThatThrownBy(() -> RollbackChoice.choose(to, history(history)))
        .hasMessageContaining(message);
  }
}
