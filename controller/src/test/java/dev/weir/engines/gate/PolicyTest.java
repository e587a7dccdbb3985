package dev.weir.engines.gate;

import static dev.weir.engines.gate.TestPolicies.policy;
import static dev.weir.engines.gate.TestPolicies.windows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          schedule: '61 * * * *', duration: 1h                       | .schedule: "61 * * * *" is not a cron expression (Value 61 not in range [0, 59])
          schedule: '0 0 9 * * *', duration: 1h                      | .schedule: "0 0 9 * * *" does not have five fields
          schedule: '@daily', duration: 1h                           | .schedule: "@daily" does not have five fields
          schedule: 'CRON_TZ=UTC 0 9 * * *', duration: 1h            | .schedule: "CRON_TZ=UTC 0 9 * * *" has a time zone; move that to timeZone
          schedule: '0 9 * * FRI-MON', duration: 1h                  | .schedule: "0 9 * * FRI-MON" is not a cron expression: a range runs backwards
          schedule: '0 0 30 2 *', duration: 1h                       | .schedule: "0 0 30 2 *" never fires
          schedule: '0 0 31 4,6 *', duration: 1h                     | .schedule: "0 0 31 4,6 *" never fires
          schedule: '0 9 * * *'                                      | .duration: is missing
          duration: 1h                                               | .schedule: is missing
          schedule: '0 9 * * *', duration: 2d                        | .duration: invalid duration "2d"
          schedule: '0 9 * * *', duration: 0s                        | .duration: is under a second
          schedule: '0 9 * * *', duration: 1h, timeZone: Europe/Berln | .timeZone: "Europe/Berln" is not a time zone (did you mean "Europe/Berlin"?)
          schedule: '0 9 * * *', duration: 1h, timeZone: UTC+2       | .timeZone: "UTC+2" is not a time zone
          schedule: '0 9 * * *', duration: 1h, from: '2027-01-01'    | : write either schedule and duration, or from and until, not both
          reason: none                                               | : write either schedule and duration, or from and until
          from: '2027-01-01'                                         | .until: is missing
          from: '2027-02-30', until: '2027-03-01'                    | .from: "2027-02-30" is not a date
          from: '2027-01-01', until: '+999999999-01-01'              | .until: "+999999999-01-01" is not a date
          from: '2027-01-02', until: '2027-01-01'                    | .until: 2027-01-01 is not after from
          """)
  void namesTheFieldOfAWindowThatCannotBeRead(String window, String problem) {
    Policy policy =
        windows("type: Allow, from: '2027-01-01', until: '2027-01-01'", "type: Deny, " + window);

    assertThat(policy.problem().orElse("")).startsWith("spec.windows[1]" + problem);
    assertThat(policy.selects(owner("Kustomization/shop/web"), Map.of())).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {approval: true}                                       | spec.owners: list at least one selector
          {owners: [{namespace: bank}]}                          | spec.owners[0].namespace: a policy in shop cannot select owners in "bank"
          {owners: [{namespace: 'sh*'}]}                         | spec.owners[0].namespace: a policy in shop cannot select owners in "sh*"
          {owners: [{name: '*-prod'}]}                           | spec.owners[0].name: "*-prod" is no name
          {owners: [{}], approval: 'yes please'}                 | spec: approval
          {owners: [{}], onFailure: Retry}                       | spec.onFailure: write Rollback
          {owners: [{}], after: [{name: a, soak: 1d}]}           | spec.after[0].soak: invalid duration "1d"
          {owners: [{}], after: [{name: 'a*'}]}                  | spec.after[0].name: write the whole name
          {owners: [{}], after: [{name: a, kubeConfig: {}}]}     | spec.after[0].kubeConfig: set exactly one
          {owners: [{}], windows: [{type: deny}]}                | spec.windows[0].type: write Allow or Deny
          []                                                     | spec: write a map
          """)
  void namesTheFieldOfASpecThatCannotBeRead(String spec, String problem) {
    assertThat(policy("shop", spec).problem().orElse("")).startsWith(problem);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          shop | [{name: web}]                            | Kustomization/shop/web  | true
          shop | [{name: web}]                            | Kustomization/shop/web2 | false
          shop | [{name: 'web*'}]                         | HelmRelease/shop/web2   | true
          shop | [{name: db}, {name: web}]                | HelmRelease/shop/web    | true
          shop | [{kind: HelmRelease, name: web}]         | Kustomization/shop/web  | false
          shop | [{kind: helmrelease}]                    | HelmRelease/shop/web    | true
          shop | [{matchLabels: {env: prod}}]             | Kustomization/shop/web  | true
          shop | [{matchLabels: {env: prod, a: b}}]       | Kustomization/shop/web  | false
          shop | [{}]                                     | Kustomization/bank/web  | false
          shop | [{}]                                     | Database//web           | false
          shop | [{namespace: bank}]                      | Kustomization/bank/web  | false
          shop | [{namespace: '*'}]                       | Kustomization/bank/web  | false
          shop | [{namespace: bank, name: web}]           | Kustomization/shop/web  | true
          shop | [{name: [web]}]                          | Kustomization/shop/db   | true
          shop | [{name: [web]}]                          | Kustomization/bank/web  | false
          weir | [{name: web}]                            | Kustomization/bank/web  | true
          weir | [{name: web}]                            | Database//web           | true
          weir | [{namespace: 'b*'}]                      | Kustomization/bank/web  | true
          weir | [{namespace: 'b*'}]                      | Kustomization/shop/web  | false
          weir | [{namespace: bank, name: '*-prod'}]      | Kustomization/bank/web  | true
          weir | [{namespace: bank, name: '*-prod'}]      | Kustomization/shop/web  | false
          weir | 7                                        | Kustomization/shop/web  | true
          """)
  void selectsOnlyWithinItsReach(String namespace, String owners, String owner, boolean selected) {
    Policy policy = policy(namespace, "{approval: true, owners: " + owners + "}");

    assertThat(policy.selects(owner(owner), Map.of("env", "prod"))).isEqualTo(selected);
  }

  @Test
  void whatIsNoObjectHasAProblemAndSelectsNothing() {
    Policy policy = Policy.of(MissingNode.getInstance(), "weir");

    assertThat(policy.problem()).isPresent();
    assertThat(policy.selects(owner("Database//web"), Map.of())).isFalse();
  }

  @Test
  void aMangledWindowIsEitherAProblemOrHasAnAnswer() {
    Random random = new Random(Long.getLong("weir.seed", 1));
    List<String> sound =
        List.of("0,30 9-17/2 1-15 JAN-DEC SUN-FRI", "2027-03-28T02:30:00+01:00", "1h30m");
    String alphabet = "0123456789*/-,?LW#|: TZ+";
    for (int round = 0; round < 600; round++) {
      StringBuilder text = new StringBuilder(sound.get(round % 3));
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(text.length());
        text.replace(
            at,
            at + random.nextInt(2),
            String.valueOf(alphabet.charAt(random.nextInt(alphabet.length()))));
      }
      String window =
          switch (round % 3) {
            case 0 -> "duration: 1h, schedule: '" + text + "'";
            case 1 -> "from: '2020-01-01', until: '" + text + "'";
            default -> "schedule: '0 9 * * *', duration: '" + text + "'";
          };
      Policy policy = windows("type: Allow, " + window);
      if (policy.problem().isPresent()) {
        assertThat(policy.problem().get())
            .as(window)
            .startsWith("spec.windows[0].")
            .doesNotContain("Exception");
      } else {
        assertThat(Windows.nextOpen(List.of(policy), Instant.parse("2019-06-01T00:00:00Z")))
            .as(window)
            .isPresent();
      }
    }
  }

  private static ObjectId owner(String text) {
    String[] parts = text.split("/", -1);
    return new ObjectId("example.com", parts[0], parts[1], parts[2]);
  }
}
