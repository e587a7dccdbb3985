package dev.weir.services.approval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.yaml.Yaml;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RollbackProgressTest {
  private static final Consent CONSENT = new Consent(false, "");
  private static final WaitingChange PLAN = Plans.waitingFor("AwaitingApproval", "a");

  private static JsonNode owner(String ready, String reason, String message) {
    return Yaml.KUBECTL.first(
        """
        status:
          conditions:
            - {type: Ready, status: "%s", message: it crashes}
            - {type: ChangeHeld, status: "True", reason: %s, message: "%s"}
        """
            .formatted(ready, reason, message),
        "owner");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # Ready | ChangeHeld       | its message                       | outcome
          True    | RolledBack       | ana rolled back to 1.2.\\nThat    | ''
          False   | RolledBack       | ana rolled back to 1.2            | it crashes
          Unknown | RolledBack       | ana rolled back to 1.2.           | under way
          True    | RolledBack       | ana rolled back to 1.2.1.         | under way
          True    | AwaitingApproval | The change at revision 1.2 waits  | under way
          """)
  void endsOnceTheOwnerIsPinnedToThatVeryRevisionAndItsHealthIsKnown(
      String ready, String reason, String message, String outcome) {
    RollbackProgress progress =
        new RollbackProgress(PLAN, Optional.empty(), owner(ready, reason, message));

    assertThat(progress.result(CONSENT).map(RollbackProgress.Result::failure).orElse("under way"))
        .isEqualTo(outcome);
  }

  @Test
  void waitsWhileItsHoldStandsAndStopsWhenThePlanOrTheGatesChange() {
    JsonNode pinned = owner("True", "RolledBack", "ana rolled back to 1.2");

    assertThat(new RollbackProgress(PLAN, Optional.of(PLAN), pinned).result(CONSENT)).isEmpty();
    assertThatThrownBy(() ->
            new RollbackProgress(PLAN, Optional.of(Plans.waitingFor("", "b")), pinned)
                .result(CONSENT))
        .hasMessageContaining("the plan has changed");
    assertThatThrownBy(() ->
            new RollbackProgress(PLAN, Optional.of(Plans.waitingFor("OutsideWindow", "a")), pinned)
                .result(CONSENT))
        .hasMessageContaining("pass --override");
  }
}
