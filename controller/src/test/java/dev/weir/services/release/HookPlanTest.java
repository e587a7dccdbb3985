package dev.weir.services.release;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HookPlanTest {
  private static final Map<String, String> PHASES =
      Map.of("ok", "Succeeded", "failed", "Failed", "running", "Running");

  /**
   * A hook whose name starts with "job" is a Job. Its marks are {@code :edited} for another
   * manifest, {@code :values} for other values and {@code :upgrades} if it is an upgrade hook too.
   * Its place in the chart follows {@code @}.
   */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a first attempt runs all            | map job                    | ''                   | RUN RUN
          what succeeded is not run again     | map job                    | map:ok job:ok        | SKIP SKIP
          not even with new values            | map:edited job:edited      | map:ok job:ok        | SKIP SKIP
          a Job at work is waited for         | job jobb                   | job:running          | AWAIT RUN
          one that failed is made anew        | job jobb                   | job:ok jobb:failed   | SKIP REPLACE
          a Job gets back what it needs       | map job                    | map:ok job:failed    | RESTORE REPLACE
          and the fix for its failure         | map:edited job             | map:ok job:failed    | RUN REPLACE
          but not while it is at work         | map:edited job             | map:ok job:running   | RESTORE AWAIT
          a new chart's new hook runs         | job jobb                   | jobb:ok              | RUN SKIP
          an upgrade hook sees new values     | job:upgrades:values        | job:ok               | RUN
          also if it was at work              | job:upgrades:edited        | job:running          | REPLACE
          a restart does not repeat it        | job:upgrades               | job:ok               | SKIP
          a revision in a name is no new hook | job-2                      | job-1:ok             | SKIP
          a numbered step is                  | job-1 job-2                | job-1:ok             | SKIP RUN
          one run answers for one hook        | job-2 job-3                | job-1:ok             | SKIP RUN
          a random name is found by its place | job-xy@a                   | job-pq@a:ok          | SKIP
          and waited for                      | job-xy@a                   | job-pq@a:running     | AWAIT
          but not in another place            | job-xy@b                   | job-pq@a:ok          | RUN
          a name counts before a place        | jobb@a job@b               | job@a:ok             | RUN SKIP
          also one with another number        | jobb@a job-2@b             | job-1@a:ok           | RUN SKIP
          """)
  void runsWhatIsStillOwed(String title, String hooks, String earlier, String ways) {
    List<HookPlan.Entry> plan =
        HookPlan.of(
            words(hooks).map(HookPlanTest::wanted).toList(),
            words(earlier).map(HookPlanTest::run).toList());
    assertThat(plan.stream().map(entry -> entry.way().name()).collect(Collectors.joining(" ")))
        .as(title)
        .isEqualTo(ways);
  }

  private static HookPlan.Wanted wanted(String word) {
    String name = word.split(":", -1)[0];
    return new HookPlan.Wanted(
        new HookRun(
            nameOf(name),
            placeOf(name),
            nameOf(name),
            "",
            word.contains(":edited") ? "new" : "old",
            word.contains(":values") ? "new" : "old"),
        name.startsWith("job"),
        word.contains(":upgrades"));
  }

  private static HookRun run(String word) {
    String[] parts = word.split(":", -1);
    return new HookRun(
        nameOf(parts[0]),
        placeOf(parts[0]),
        nameOf(parts[0]),
        requireNonNull(PHASES.get(parts[1])),
        "old",
        "old");
  }

  private static String nameOf(String hook) {
    return hook.split("@", -1)[0];
  }

  private static String placeOf(String hook) {
    return hook.substring(hook.indexOf('@') + 1);
  }

  private static Stream<String> words(String text) {
    return Stream.of(text.split(" ", -1)).filter(word -> !word.isEmpty());
  }
}
