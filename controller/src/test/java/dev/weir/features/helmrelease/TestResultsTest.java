package dev.weir.features.helmrelease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.helm.TestHookStatus;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TestResultsTest {
  @ParameterizedTest
  @CsvSource({
    "Succeeded, Succeeded, true,  false",
    "Succeeded, ,          true,  true",
    "Succeeded, Running,   true,  true",
    "Unknown,   Succeeded, true,  true",
    ",          ,          true,  true",
    "Failed,    ,          true,  false",
    "Succeeded, ,          false, false",
    "Running,   ,          false, true"
  })
  void testsAreDueUntilOneHasFailedOrAllThatAreSelectedHavePassed(
      @Nullable String first, @Nullable String second, boolean selectsSecond, boolean due) {
    Map<String, TestHookStatus> tests = Map.of("first", in(first), "second", in(second));
    assertThat(TestResults.areDue(tests, name -> selectsSecond || name.equals("first")))
        .isEqualTo(due);
  }

  @Test
  void aChartWithoutTestsIsTestedOnce() {
    assertThat(TestResults.areDue(null, _ -> true)).isTrue();
    assertThat(TestResults.areDue(Map.of(), _ -> true)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"Failed, Succeeded", "Failed, ", ", Succeeded"})
  void hooksOfOneNameShowTheWorseResult(@Nullable String worse, @Nullable String better) {
    assertThat(TestResults.worseOf(in(worse), in(better))).isEqualTo(in(worse));
    assertThat(TestResults.worseOf(in(better), in(worse))).isEqualTo(in(worse));
  }

  private static TestHookStatus in(@Nullable String phase) {
    return new TestHookStatus(null, null, phase);
  }
}
