package dev.weir.e2e.takeover;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.FluxControllers;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.GitServer;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Kube;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.WeirProcess;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Flux's real helm-controller reads a block scalar that ends a document without its newline. */
class FinalNewlineTest {
  private static final Map<String, String> CHART =
      Map.of(
          "chart/Chart.yaml",
          "{apiVersion: v2, name: till, version: 1.0.0}",
          "chart/templates/secret.yaml",
          """
          {{- if not (lookup "v1" "ConfigMap" .Release.Namespace "absent") }}
          apiVersion: v1
          kind: Secret
          metadata: {name: db}
          stringData:
            password: |
              {{ .Values.password }}
          {{- end }}\
          """,
          "chart/templates/more.yaml",
          """
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: hook, annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}}
          data:
            text: >
              folded
          ---
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: settings}
          data:
            round: "{{ .Values.round }}"
            text: |
              two
              lines
          ---
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: whole}
          data:
            text: |
              line
          """);
  private static final String OWNERS =
      """
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: GitRepository
      metadata: {name: repo, namespace: flux-system}
      spec: {interval: 1h, url: "%s", ref: {branch: main}}
      ---
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: cluster, namespace: flux-system}
      spec: {interval: 1h, prune: true, path: ./cluster, sourceRef: {kind: GitRepository, name: repo}}
      """;
  private static final String RELEASE =
      """
      ---
      apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: till, namespace: flux-system}
      spec:
        interval: 1h
        chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}
        values: {password: first, round: 1}
      """;

  @Test
  void valuesEndAsUnderFluxAtEveryUpgradeAndInEveryForecast() {
    FluxControllers.assumeAvailable();
    try (ControlPlane plane = new ControlPlane();
        GitServer git = new GitServer();
        FluxControllers flux =
            new FluxControllers(plane, _ -> List.of("--requeue-dependency=1s"))) {
      Kube kube = plane.kube();
      GitRepo repo = git.newRepo("fleet");
      repo.commit(CHART);
      repo.commit(endings());
      repo.commit("cluster/all.yaml", OWNERS.formatted(repo.url()) + RELEASE);
      kube.apply("flux-system", OWNERS.formatted(repo.url())).awaitReady();
      LiveObject release = kube.object("HelmRelease", "flux-system", "till");
      release.awaitReady();
      assertThat(texts(kube)).containsExactly("first", "folded", "two\nlines", "line\n");
      Map<String, String> byFlux = endingsIn(kube);

      assertThat(weir(plane, "preflight").ok()).isEmpty();
      Path checkout = Host.folder("newline");
      Command.run("git", "clone", "--quiet", repo.folder().toString(), checkout.toString()).ok();
      assertThat(weir(plane, "diff", "--live", checkout.resolve("cluster").toString()).ok())
          .isEqualTo("No changes\n");

      kube.object("Kustomization", "flux-system", "cluster").patch("spec: {suspend: true}");
      flux.stop();
      WeirProcess.start(plane);
      for (int round = 2; round <= 4; round++) {
        String password = round < 4 ? "first" : "second";
        release.patch("spec: {values: {password: %s, round: %d}}".formatted(password, round));
        release.awaitEvent("upgrade succeeded for release flux-system/till.v" + round);
        assertThat(texts(kube)).containsExactly(password, "folded", "two\nlines", "line\n");
        assertThat(endingsIn(kube))
            .hasSize(endings().size())
            .containsExactlyInAnyOrderEntriesOf(byFlux);
      }
    }
  }

  /** A Secret for each style of block and each way to end a template. */
  private static Map<String, String> endings() {
    Map<String, String> files = new HashMap<>();
    for (String style : List.of("|", "|-", "|+", ">")) {
      for (String ending :
          List.of(
              "\n{{- end }}",
              "\n{{- end }}\n",
              "\n{{- end -}}\n",
              "\n{{ end }}\n",
              "\n{{- end }}\n---\n",
              "\n\n\n---\n{{ end }}",
              "  \n{{- end }}\n# the end",
              "\n  {{ end }}")) {
        String name = "ending-" + files.size();
        files.put(
            "chart/templates/" + name + ".yaml",
            "{{- if true }}\napiVersion: v1\nkind: Secret\nmetadata: {name: %s}\nstringData:\n  key: %s\n    text%s"
                .formatted(name, style, ending));
      }
    }
    return files;
  }

  private static Map<String, String> endingsIn(Kube kube) {
    return kube.list("Secret", "flux-system").stream()
        .filter(secret -> secret.at("/data/key").isTextual())
        .collect(
            Collectors.toMap(
                secret -> secret.at("/metadata/name").asText(),
                secret -> secret.at("/data/key").asText()));
  }

  private static Command weir(ControlPlane plane, String... arguments) {
    return plane.run(
        Stream.concat(Stream.of(Host.ROOT.resolve("bin/weir").toString()), Stream.of(arguments))
            .toList());
  }

  private static List<String> texts(Kube kube) {
    String password = kube.object("Secret", "flux-system", "db").text("/data/password");
    return List.of(
        new String(Base64.getDecoder().decode(password), UTF_8),
        kube.object("ConfigMap", "flux-system", "hook").text("/data/text"),
        kube.object("ConfigMap", "flux-system", "settings").text("/data/text"),
        kube.object("ConfigMap", "flux-system", "whole").text("/data/text"));
  }
}
