package dev.weir.e2e.sharing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Sandbox;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LiveValuesTest {
  @AutoClose private final Sandbox sandbox = new Sandbox();

  @Test
  void masksWhatAKustomizationSubstitutedFromASecret() {
    sandbox.apply(
        "{apiVersion: v1, kind: Secret, metadata: {name: vars}, stringData: {token: hunter2, pin: '4711'}}");
    sandbox.push(
        Map.of(
            "chart/Chart.yaml",
            "{apiVersion: v2, name: web, version: 1.0.0}",
            "app/web.yaml",
            """
            apiVersion: helm.toolkit.fluxcd.io/v2
            kind: HelmRelease
            metadata: {name: web}
            spec:
              interval: 1h
              chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}
              valuesFrom: [{kind: ConfigMap, name: more}]
              values:
                colour: red
                login: app:${token}
                pin: ${pin}
            ---
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: more}
            data:
              values.yaml: |
                size: big
                key: ${token}
            """));
    sandbox
        .kustomization(
            "app", "{path: ./app, postBuild: {substituteFrom: [{kind: Secret, name: vars}]}}")
        .awaitReady();

    String values =
        Command.run(
                Host.ROOT + "/bin/weir",
                "values",
                sandbox.namespace() + "/web",
                "--kubeconfig=" + sandbox.plane().kubeconfig(),
                "--cache-dir=" + Host.folder("cache"))
            .ok();

    assertThat(values)
        .contains("colour: \"red\"", "size: \"big\"", "login: ***", "pin: ***", "key: ***")
        .doesNotContain("hunter2");
  }
}
