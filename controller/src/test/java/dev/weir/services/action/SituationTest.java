package dev.weir.services.action;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.hold.HoldSpec;
import dev.weir.api.meta.ApiJson;
import dev.weir.engines.plan.SyncPause;
import dev.weir.services.query.FluxObject;
import dev.weir.values.yaml.Yaml;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SituationTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # group                     | kind              | facts                     | actions
          kustomize.toolkit.fluxcd.io | Kustomization     | applied                   | reconcile pause suspend rollback
          kustomize.toolkit.fluxcd.io | Kustomization     | ''                        | reconcile pause suspend
          kustomize.toolkit.fluxcd.io | Kustomization     | applied flux              | reconcile suspend
          kustomize.toolkit.fluxcd.io | Kustomization     | applied flux suspended    | unsuspend
          kustomize.toolkit.fluxcd.io | Kustomization     | applied suspended         | pause unsuspend
          kustomize.toolkit.fluxcd.io | Kustomization     | applied paused            | resume pause suspend
          kustomize.toolkit.fluxcd.io | Kustomization     | applied deleted           | reconcile pause suspend
          kustomize.toolkit.fluxcd.io | Kustomization     | AwaitingApproval          | approve_change reconcile pause suspend
          kustomize.toolkit.fluxcd.io | Kustomization     | OutsideWindow             | approve_change reconcile pause suspend
          kustomize.toolkit.fluxcd.io | Kustomization     | AwaitingPromotion         | reconcile pause suspend
          kustomize.toolkit.fluxcd.io | Kustomization     | PolicyInvalid             | reconcile pause suspend
          kustomize.toolkit.fluxcd.io | Kustomization     | RolledBack prune          | approve_prune resume reconcile pause suspend
          kustomize.toolkit.fluxcd.io | Kustomization     | prune approved            | reconcile pause suspend
          helm.toolkit.fluxcd.io      | HelmRelease       | applied                   | reconcile pause suspend rollback
          source.toolkit.fluxcd.io    | GitRepository     | applied                   | reconcile pause suspend
          source.toolkit.fluxcd.io    | HelmRepository    | oci                       | ''
          source.toolkit.fluxcd.io    | ExternalArtifact  | ''                        | ''
          source.extensions.fluxcd.io | ArtifactGenerator | ''                        | reconcile pause
          source.extensions.fluxcd.io | ArtifactGenerator | disabled                  | pause
          notification.toolkit.fluxcd.io | Alert          | ''                        | suspend
          image.toolkit.fluxcd.io     | ImageRepository   | flux                      | reconcile suspend
          weir.dev                    | Stack             | applied                   | reconcile pause suspend
          weir.dev                    | DeployPolicy      | ''                        | ''
          apps                        | Deployment        | ''                        | ''
          apps                        | Deployment        | owned                     | pause
          apps                        | Deployment        | owned paused              | resume pause
          apps                        | Deployment        | owned flux                | ''
          batch                       | CronJob           | owned suspended           | pause
          """)
  void allowsWhatTheKindAndTheStateGiveAMeaning(
      String group, String kind, String facts, String actions) {
    Situation situation = situationOf(group, kind, List.of(facts.split(" ", -1)));

    assertThat(
            Stream.of(UserAction.values())
                .filter(situation::allows)
                .map(action -> action.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(" ")))
        .isEqualTo(actions);
  }

  /** A fact with a capital letter is what a change waits for. */
  private static Situation situationOf(String group, String kind, List<String> facts) {
    ObjectNode json =
        yaml(
            "{apiVersion: %s/v1, kind: %s, metadata: {namespace: x, name: app}}"
                .formatted(group, kind));
    for (String fact : facts) {
      switch (fact) {
        case "applied" -> json.withObject("/status").put("lastAppliedRevision", "1");
        case "suspended" -> json.withObject("/spec").put("suspend", true);
        case "oci" -> json.withObject("/spec").put("type", "oci");
        case "deleted" ->
            json.withObject("/metadata").put("deletionTimestamp", "2027-01-01T00:00:00Z");
        case "approved" ->
            json.withObject("/metadata/annotations").put("weir.dev/prune-approved", "t");
        case "disabled" ->
            json.withObject("/metadata/annotations").put(group + "/reconcile", "disabled");
        case "owned" ->
            json.withObject("/metadata/labels")
                .put("kustomize.toolkit.fluxcd.io/namespace", "x")
                .put("kustomize.toolkit.fluxcd.io/name", "root");
        case "RolledBack" ->
            json.withArray("/status/conditions")
                .add(yaml("{type: ChangeHeld, status: 'True', reason: RolledBack}"));
        default -> {}
      }
    }
    FluxObject object = FluxObject.of(json);
    return new Situation(
        object,
        !facts.contains("flux"),
        Optional.of(new SyncPause(object.id(), Optional.empty(), "", ""))
            .filter(_ -> facts.contains("paused")),
        facts.stream()
            .filter(fact -> fact.matches("prune|[A-Z].*"))
            .map(fact -> fact.equals("prune") ? "" : "change: {waits: [{reason: " + fact + "}]}")
            .map(change -> yaml("owner: {apiVersion: v1, kind: K, name: app}\ntoken: t\n" + change))
            .map(hold -> ApiJson.decode(hold, HoldSpec.class))
            .toList());
  }

  private static ObjectNode yaml(String text) {
    return (ObjectNode) Yaml.KUBECTL.first(text, "test");
  }
}
