package dev.weir.values.fault;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeadlineTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.yaml:3: not found~  included from b.yaml:4          | a.yaml:3: not found~  included from b.yaml:4
          values don't meet the schema:~  a: no~  b: no         | values don't meet the schema: a: no~  b: no
          denied the request: ~~Pod was blocked ~~labels:~  team: is required~  defined at a.yaml:1 | denied the request: Pod was blocked labels: team: is required~  defined at a.yaml:1
          error at (NOTES.txt:9): ~VALIDATION:~redis: no password~    Set one. | error at (NOTES.txt:9): VALIDATION: redis: no password~    Set one.
          nothing follows:~~                                    | nothing follows:
          """)
  void movesAnAnnouncedCauseIntoTheFirstLine(String message, String expected) {
    assertThat(Headline.withCause(message.replace('~', '\n')))
        .isEqualTo(expected.replace('~', '\n'));
  }

  @Test
  void appendsToTheFirstLine() {
    assertThat(Headline.append("failed:\n a\n b", "; undone")).isEqualTo("failed: a; undone\n b");
  }
}
