package dev.weir.services.approval;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitingChangeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # waits for                      | override | approval           | left              | rollback
          ''                               | false    | needs no approval  | ''                | goes
          AwaitingApproval                 | false    | goes               | ''                | goes
          AwaitingApproval                 | true     | goes               | ''                | goes
          AwaitingApproval OutsideWindow   | false    | goes               | OutsideWindow     | pass --override
          AwaitingApproval OutsideWindow   | true     | goes               | ''                | goes
          OutsideWindow                    | false    | pass --override    | OutsideWindow     | pass --override
          OutsideWindow AwaitingPromotion  | true     | goes               | AwaitingPromotion | AwaitingPromotion
          AwaitingPromotion                | true     | passes nothing else | AwaitingPromotion | AwaitingPromotion
          DependencyHeld                   | false    | goes by itself     | DependencyHeld    | DependencyHeld
          PolicyInvalid AwaitingApproval   | true     | no approval releases | PolicyInvalid   | PolicyInvalid
          RolledBack                       | true     | weir resume Kustomization/x/app | RolledBack | RolledBack
          """)
  void anApprovalEndsItsOwnWaitAndAnOverrideThatForAWindow(
      String waits, boolean override, String approval, String left, String rollback) {
    WaitingChange change = Plans.waitingFor(waits, "a");
    Consent consent = new Consent(override, "why");

    assertThat(change.objectionToApproval(consent).isEmpty()).isEqualTo(approval.equals("goes"));
    assertThat(change.objectionToApproval(consent).orElse("goes")).contains(approval);
    assertThat(WaitingChange.messagesOf(change.waitsAfter(consent))).isEqualTo(left);
    assertThat(change.objectionToRollback(consent).orElse("goes")).contains(rollback);
  }
}
