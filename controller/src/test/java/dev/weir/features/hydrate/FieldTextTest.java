package dev.weir.features.hydrate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engines.template.Draw;
import dev.weir.features.hydrate.RandomCalls.Result;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldTextTest {
  /** Each digit stands for a call. The result maps today's calls to the earlier ones. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1             | 2                 | {2=111111}
          db://a:1@old  | db://b:1@new      | {1=111111}
          a=1 b=2       | c=1 b=2 a=3       | {2=222222, 3=111111}
          a=1 b=2       | b=1               | {1=222222}
          a=1 x b=2     | a=1 y b=2         | {1=111111, 2=222222}
          p=1 p=2       | p=1 p=2           | {1=111111, 2=222222}
          p=1 p=2       | p=1 p=2 p=3       | {}
          a=1 b=2       | a=1 c=2           | {}
          a=1           | b=1 c=2           | {}
          """)
  void aValueIsReadBackOnlyWhereItsPlaceIsCertain(String earlier, String today, String expected) {
    assertThat(new TreeMap<>(text(today).valuesFrom(text(earlier)))).hasToString(expected);
  }

  private static FieldText text(String pattern) {
    Draw draw = new Draw(List.of("randNumeric", "6"), Optional.empty());
    Map<String, Result> results = new HashMap<>();
    Map<String, Result> standIns = new HashMap<>();
    for (String id : List.of("1", "2", "3")) {
      results.put(id, new Result(draw, List.of(id.repeat(6))));
      standIns.put(id, new Result(draw, List.of("000000")));
    }
    return FieldText.of(
        pattern.replaceAll("\\d", "$0".repeat(6)),
        results,
        pattern.replaceAll("\\d", "000000"),
        standIns);
  }
}
