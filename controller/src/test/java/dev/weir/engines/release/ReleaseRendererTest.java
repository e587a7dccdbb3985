package dev.weir.engines.release;

import static dev.weir.engines.release.Specs.release;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.engines.chart.Capabilities;
import dev.weir.engines.chart.ChartLoader;
import dev.weir.engines.chart.ChartRenderer;
import dev.weir.engines.chart.HelmValues;
import dev.weir.engines.chart.ReleaseInfo;
import dev.weir.engines.chart.RemoteSchemas;
import dev.weir.engines.chart.RenderRequest;
import dev.weir.engines.template.Surroundings;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.tree.Tree;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReleaseRendererTest {
  private static final String HOOK =
      """
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: a, annotations: {helm.sh/hook: pre-install}}
      """;
  private static final String PLAIN = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
  private static final String MARK =
      """
      postRenderers:
      - kustomize:
          patches:
          - target: {kind: ConfigMap}
            patch: '[{op: add, path: /metadata/annotations/marked, value: "1"}]'
      """;

  private final ReleaseRenderer renderer =
      new ReleaseRenderer(new ChartRenderer(Limits.DEFAULT, RemoteSchemas.FORBIDDEN), false);

  @Test
  void runsEachPostRendererThenCommonMetadataThenTheOriginLabels() {
    RenderedRelease rendered =
        render(
            """
            commonMetadata: {labels: {team: common, helm.toolkit.fluxcd.io/name: other}, annotations: {note: hi}}
            postRenderers:
            - kustomize: {images: [{name: app, newName: mirror/app}]}
            - kustomize:
                images: [{name: mirror/app, newTag: "2"}]
                patches: [{patch: '{apiVersion: v1, kind: Pod, metadata: {name: till, labels: {team: patch}}}'}]
            """,
            """
            # a comment
            kind: Pod
            apiVersion: v1
            metadata: {name: {{ .Release.Name }}}
            spec: {containers: [{name: c, image: "app:1"}]}
            """);
    assertThat(rendered.manifest().text())
        .isEqualTo(
            """
            ---
            # Source: app/templates/all.yaml
            apiVersion: v1
            kind: Pod
            metadata:
              annotations:
                note: hi
              labels:
                helm.toolkit.fluxcd.io/name: till
                helm.toolkit.fluxcd.io/namespace: shop
                team: common
              name: till
            spec:
              containers:
              - image: mirror/app:2
                name: c

            """);
  }

  @Test
  void postRendersHooksAsTheStrategySays() {
    assertThat(hookOf(render(MARK, HOOK))).contains("marked", "helm.toolkit.fluxcd.io/name");
    assertThat(hookOf(render(MARK + "postRenderStrategy: nohooks", HOOK))).isEqualTo(HOOK);
    assertThatThrownBy(() -> render(MARK, HOOK + "---\n" + PLAIN))
        .hasMessageContaining("ConfigMap");
    RenderedRelease separate =
        render(MARK + "postRenderStrategy: separate", HOOK + "---\n" + PLAIN);
    assertThat(hookOf(separate)).contains("marked");
    assertThat(separate.manifest().text()).contains("marked");
  }

  @Test
  void leavesAHookWithAGeneratedNameAlone() {
    String hook = HOOK.replace("name: a", "generateName: a-");
    assertThat(hookOf(render(MARK, hook))).isEqualTo(hook);
  }

  @Test
  void keepsTheLineEndOfABlockThatEndsADocument() {
    String secret =
        "apiVersion: v1\nkind: Secret\nmetadata: {name: %s}\nstringData:\n  key: |\n    text\n";
    RenderedRelease rendered =
        render("{}", secret.formatted("a") + "---\n" + secret.formatted("b").strip());
    List<Manifest> stored =
        Documents.objectsOf(rendered.manifest().text(), "stored", Limits.DEFAULT);
    for (List<Manifest> objects : List.of(rendered.objects(), stored)) {
      assertThat(objects)
          .map(object -> object.body().at("/stringData/key").asText())
          .containsExactly("text\n", "text\n");
    }
  }

  /** A tilde is a line end. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          as Flux stored it         ; stringData:~  key: |~    text   ; stringData: {key: text}         ; text
          as Helm 3 stored it       ; stringData:~  key: |~    text   ; stringData: {key: "text~"}      ; text~
          as the cluster has it     ; stringData:~  key: |~    text   ; data: {key: dGV4dA==}           ; text
          folded                    ; stringData:~  key: >~    text   ; stringData: {key: text}         ; text
          before a separator        ; stringData:~  key: |~    text~---~ ; stringData: {key: text}      ; text
          before a trimming end     ; stringData:~  key: |~    text{{ if 1 }}~{{- end }}~ ; stringData: {key: text} ; text
          a new value before one    ; stringData:~  key: |~    text{{ if 1 }}~{{- end }}~ ; stringData: {key: old} ; text~
          moved                     ; stringData:~  key: |~    text   ; stringData: {other: text}       ; text
          a new value after Flux    ; stringData:~  key: |~    text   ; stringData: {key: old}          ; text
          a new value after Helm 3  ; stringData:~  key: |~    text   ; stringData: {key: "old~"}       ; text~
          a new key                 ; stringData:~  key: |~    text   ; stringData: {other: old}        ; text~
          a newline that is written ; stringData:~  key: |~    text~  ; stringData: {key: text}         ; text~
          one that is not last      ; stringData:~  key: |~    text~type: Opaque ; stringData: {key: text} ; text~
          one that is chomped       ; stringData:~  key: |-~    text  ; stringData: {key: "text~"}      ; text
          """)
  void endsTheLastBlockOfADocumentAsTheReleaseHasIt(
      String title, String template, String stored, String expected) {
    String head = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n";
    Manifest old =
        Documents.objectsOf(head + stored.replace("~", "\\n"), "stored", Limits.DEFAULT).getFirst();
    for (String spec : List.of("{}", "postRenderers: [{kustomize: {}}]")) {
      RenderedRelease rendered =
          render(spec, head + template.replace('~', '\n'), _ -> Optional.of(old.body()));
      assertThat(Documents.objectsOf(rendered.manifest().text(), "new", Limits.DEFAULT))
          .as(title)
          .map(object -> object.body().at("/stringData/key").asText())
          .containsExactly(expected.replace('~', '\n'));
    }
  }

  @Test
  void unwrapsListsAndNamesTheTemplateOfABadObject() {
    assertThat(
            render(
                    "{}",
                    "{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Secret, metadata: {name: s}}]}")
                .objects())
        .map(object -> object.id().toString())
        .containsExactly("Secret/s");
    assertThatThrownBy(() -> render("{}", PLAIN + "---\n" + PLAIN))
        .hasMessageStartingWith("app/templates/all.yaml: ConfigMap/a is also rendered by");
    assertThatThrownBy(() -> render("{}", "a: b"))
        .hasMessageStartingWith("app/templates/all.yaml: not a Kubernetes object");
    assertThatThrownBy(() -> render("{}", PLAIN + "---\na: ["))
        .hasMessageContaining("app/templates/all.yaml, document 2");
  }

  private static String hookOf(RenderedRelease rendered) {
    return rendered.manifest().hooks().getFirst().document().text();
  }

  private RenderedRelease render(String spec, String template) {
    return render(spec, template, ReleasedObjects.NONE);
  }

  private RenderedRelease render(String spec, String template, ReleasedObjects released) {
    Tree files =
        MemoryTree.ofText(
            Map.of(
                "Chart.yaml",
                "{apiVersion: v2, name: app, version: 1.0.0}",
                "templates/all.yaml",
                template));
    return renderer.render(
        release(spec),
        ChartLoader.fromFolder(files, "", Limits.DEFAULT),
        new RenderRequest(
            ReleaseInfo.install("till", "shop"),
            HelmValues.empty(),
            Capabilities.OFFLINE,
            Surroundings.repeatable(Instant.EPOCH, 1),
            false),
        released);
  }
}
