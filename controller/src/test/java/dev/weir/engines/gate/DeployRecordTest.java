package dev.weir.engines.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeployRecordTest {
  private static final DeployRecord EMPTY =
      new DeployRecord("uid", "salt", Map.of(), null, List.of(), List.of(), null, null, 0);

  private static Version version(String name) {
    return new Version(name, "main@sha1:" + name.repeat(40));
  }

  /** Each step is a version's name, then how far it got: begun (-), written (.) or healthy (+). */
  private static DeployRecord after(String steps) {
    DeployRecord record = EMPTY;
    for (String step : steps.split(" ", -1)) {
      record = record.beginning(version(step.substring(0, 1)));
      record = step.endsWith("-") ? record : record.completing(record.salt() + step);
      record = step.endsWith("+") ? record.passing() : record;
    }
    return record;
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # steps,          is at, falls back to, keeps
          a+,               a,     '',            a
          a.,               a,     '',            a
          a+ b.,            b,     a,             ab
          a+ b+,            b,     '',            ab
          a+ b+ c+,         c,     '',            bc
          a+ b. c.,         c,     a,             ac
          a+ b+ a.,         a,     b,             ab
          a+ b-,            '',    a,             ab
          a+ b- a-,         '',    '',            ab
          a+ b- c- d- e-,   '',    a,             ae
          """)
  void knowsWhatIsAppliedAndWhereToReturnTo(String steps, String at, String fallback, String kept) {
    DeployRecord record = after(steps);

    assertThat(
            String.join(
                "",
                Stream.of("a", "b", "c", "d", "e")
                    .filter(name -> record.isAt(version(name)))
                    .toList()))
        .isEqualTo(at);
    assertThat(record.fallback().map(Version::digest).orElse("")).isEqualTo(fallback);
    assertThat(String.join("", record.needed().map(Version::digest).distinct().sorted().toList()))
        .isEqualTo(kept);
  }

  @Test
  void aRollbackThatFailsIsNotRolledBack() {
    Pin pin = new Pin(version("a"), List.of("b"), "admin", "", "", "");

    assertThat(after("a+ b+ a.").withPin(pin).fallback()).isEmpty();
  }

  @Test
  void aTokenLastsThroughRetriesAndNotBeyondAChange() {
    String token = after("a+").tokenFor(List.of("b"));

    assertThat(after("a+ b-").tokenFor(List.of("b"))).isEqualTo(token);
    assertThat(after("a+").tokenFor(List.of("c"))).isNotEqualTo(token);
    assertThat(after("a+ b+ a+").tokenFor(List.of("b"))).isNotEqualTo(token);
  }

  @ParameterizedTest
  @CsvSource({"b, '', true", "c, '', false", "a, '', false", "b, then, true", "b, now, false"})
  void aPinHoldsWhatItLeftUntilItIsResumed(String coming, String resumedAt, boolean holds) {
    Pin pin =
        new Pin(
            version("a"),
            after("a+ b.").leftFor(version("a"), Optional.empty()),
            "admin",
            "",
            "",
            "then");

    assertThat(
            pin.holds(
                version(coming),
                resumedAt.isEmpty() ? Map.of() : Map.of(Pin.RESUMED_AT, resumedAt)))
        .isEqualTo(holds);
  }

  @ParameterizedTest
  @CsvSource({
    "'', b",
    "aaaaaaa, a",
    "sha1:aaaaaa, a",
    "v1.2, d",
    "0123456789012345678901234567890123456789, ''"
  })
  void aRollbackGoesToTheRevisionThatIsNamed(String to, String digest) {
    List<Version> healthy =
        List.of(version("c"), version("b"), version("a"), new Version("d", "v1.2@sha256:1234"));

    assertThat(RollbackTarget.choose(to, healthy, after("c+")).digest()).isEqualTo(digest);
  }

  @Test
  void aSecondRollbackGoesFurtherBack() {
    DeployRecord record =
        after("c+ b+").withPin(new Pin(version("b"), List.of("c"), "admin", "", "", ""));

    assertThat(RollbackTarget.choose("", List.of(version("b"), version("c"), version("a")), record))
        .isEqualTo(version("a"));
  }

  @ParameterizedTest
  @CsvSource({
    "'', no earlier healthy revision",
    "aaa, none of the healthy",
    "main, none of the healthy"
  })
  void aRollbackWithNoTargetSaysWhy(String to, String message) {
    assertThatThrownBy(() -> RollbackTarget.choose(to, List.of(version("a")), after("a+")))
        .hasMessageContaining(message);
  }
}
