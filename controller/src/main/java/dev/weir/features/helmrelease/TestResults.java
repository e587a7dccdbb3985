package dev.weir.features.helmrelease;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.helm.TestHookStatus;
import dev.weir.services.release.StoredHook;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads the {@code testHooks} of a history entry, which are null until tests have been run. */
final class TestResults {
  private TestResults() {}

  static boolean hasFailure(@Nullable Map<String, TestHookStatus> tests) {
    return tests != null
        && tests.values().stream().anyMatch(test -> phaseOf(test).equals(StoredHook.FAILED));
  }

  /**
   * Whether the tests have yet to give a verdict: none has failed, and one that the filters select
   * never started or was cut short.
   */
  static boolean areDue(@Nullable Map<String, TestHookStatus> tests, Predicate<String> selected) {
    return tests == null
        || (!hasFailure(tests)
            && tests.entrySet().stream()
                .filter(test -> selected.test(test.getKey()))
                .anyMatch(test -> !phaseOf(test.getValue()).equals(StoredHook.SUCCEEDED)));
  }

  /** Hooks of several kinds may share a name, and so an entry. It shows the worse result. */
  static TestHookStatus worseOf(TestHookStatus one, TestHookStatus other) {
    List<String> bestFirst = List.of(StoredHook.SUCCEEDED, "", StoredHook.FAILED);
    return bestFirst.indexOf(phaseOf(one)) > bestFirst.indexOf(phaseOf(other)) ? one : other;
  }

  private static String phaseOf(TestHookStatus test) {
    return requireNonNullElse(test.phase(), "");
  }
}
