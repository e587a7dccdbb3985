package dev.weir.services.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.services.query.Overview.Node;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverviewVersionsTest {
  private final OverviewVersions versions = new OverviewVersions("s");

  /** A name that ends with {@code !} is of an object that fails. */
  private static List<Node> nodes(String names) {
    return Stream.of(names.split(" ", -1))
        .filter(name -> !name.isEmpty())
        .map(name ->
            new Node(
                new ObjectId("g", "K", "n", name.replace("!", "")),
                name.endsWith("!") ? State.FAILING : State.READY,
                true,
                "",
                List.of(),
                List.of(),
                Optional.empty(),
                List.of()))
        .toList();
  }

  private static String describe(Overview answer) {
    return Stream.of(
            Stream.of(answer.version()),
            Stream.of("whole").filter(_ -> answer.whole()),
            answer.objects().stream()
                .map(node -> node.object().name() + (node.state() == State.FAILING ? "!" : "")),
            answer.removed().stream().map(id -> "-" + id.name()))
        .flatMap(words -> words)
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # The states in turn | after                    | the answer
          ''                   | ''                       | s-1 whole
          a b                  | ''                       | s-1 whole a b
          a b, a b             | s-1                      | s-1
          a b, a b!            | s-1                      | s-2 b!
          a b, a b c           | s-1                      | s-2 c
          a b, a               | s-1                      | s-2 -b
          a b, a               | ''                       | s-2 whole a
          a b, a, a b          | s-1                      | s-3 b
          a b c, a! b c, a! c! | s-1                      | s-3 a! c! -b
          a b c, a! c, a! c!   | s-2                      | s-3 c!
          a, a!                | other-1                  | s-2 whole a!
          a, a!                | s-3                      | s-2 whole a!
          a, a!                | s-0                      | s-2 whole a!
          a, a!                | s--1                     | s-2 whole a!
          a, a!                | s-9999999999999999999999 | s-2 whole a!
          """)
  void givesWhatHasChangedAfterAVersion(String states, String after, String expected) {
    for (String state : states.split(",", -1)) {
      versions.update(List.of(), nodes(state), List.of(), false);
    }

    assertThat(describe(versions.after(after))).isEqualTo(expected);
  }

  @Test
  void aCauseOrANoteAloneMakesAVersion() {
    Problem problem = Problem.missing(new ObjectId("g", "K", "n", "source"));
    List<ClusterStatus.Row> causes = List.of(new ClusterStatus.Row(problem, List.of(), List.of()));
    versions.update(List.of(), nodes("a"), List.of(), false);

    assertThat(versions.update(causes, nodes("a"), List.of(), false)).isTrue();
    assertThat(versions.update(causes, nodes("a"), List.of("stale"), true)).isTrue();
    assertThat(versions.update(causes, nodes("a"), List.of("stale"), true)).isFalse();
    assertThat(versions.after("s-1"))
        .isEqualTo(
            new Overview("s-3", false, causes, List.of(), List.of(), List.of("stale"), true));
  }

  @Test
  void whoeverHasMissedTooManyRemovalsGetsEverything() {
    String many =
        IntStream.rangeClosed(0, OverviewVersions.MOST_REMOVED)
            .mapToObj(number -> "x" + number)
            .collect(Collectors.joining(" "));
    for (String state : List.of("a b " + many, "a b", "a")) {
      versions.update(List.of(), nodes(state), List.of(), false);
    }

    assertThat(describe(versions.after("s-1"))).isEqualTo("s-3 whole a");
    assertThat(describe(versions.after("s-2"))).isEqualTo("s-3 -b");
  }
}
