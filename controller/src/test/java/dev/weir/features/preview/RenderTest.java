package dev.weir.features.preview;

import static dev.weir.features.preview.Repo.configMap;
import static dev.weir.features.preview.Repo.kustomization;
import static dev.weir.features.preview.Repo.release;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.LocalServer;
import dev.weir.Programs;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.tree.Tarballs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RenderTest {
  @TempDir Path folder;
  private Repo repo;

  @BeforeEach
  void create() {
    repo = Repo.in(folder);
  }

  @Test
  void walksThroughKustomizationsAndChartsWhateverTheOrderOfTheirInputs() {
    repo.write(
            "cluster/all.yaml",
            kustomization("apps", "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}"),
            kustomization("late", ""))
        .write("late/ks.yaml", kustomization("later", "dependsOn: [{name: late}]"))
        .write(
            "later/vars.yaml",
            configMap("vars", "colour: red"),
            configMap("tuning", "values.yaml: 'size: 3'"))
        .write(
            "apps/outer.yaml",
            release(
                "outer",
                "values: {colour: '${colour}'}\nvaluesFrom: [{kind: ConfigMap, name: tuning, optional: true}]"))
        .chart(
            "outer",
            "size: 1",
            release("inner", "values: {text: '{{ .Values.colour }}-{{ .Values.size }}'}"))
        .chart(
            "inner",
            "",
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: leaf}, data: {text: {{ .Values.text }} } }");

    assertThat(repo.render("--strict").ok())
        .contains(
            """
            # Owner: HelmRelease/ops/inner
            apiVersion: v1
            data:
              text: red-3
            """)
        .contains("  name: leaf\n  namespace: ops\n");
    assertThat(repo.render("--tree").ok())
        .isEqualTo(
            """
            Folder/cluster (2 objects)
            ├── Kustomization/ops/apps (1 object)
            │   └── HelmRelease/ops/outer (1 object)
            │       └── HelmRelease/ops/inner (1 object)
            └── Kustomization/ops/late (1 object)
                └── Kustomization/ops/later (2 objects)
            """);
    assertThat(repo.render("--graph").ok())
        .contains("n2([\"HelmRelease/ops/outer\"])", "n4 --> n5", "n5 -. depends on .-> n4");
  }

  @Test
  void theKustomizationThatAppliesTheFolderIsTheRoot() {
    repo.write(
        "cluster/all.yaml",
        kustomization("cluster", "postBuild: {substitute: {a: b}}"),
        configMap("own", "k: '${a}'"));

    assertThat(repo.render("--tree").ok()).isEqualTo("Kustomization/ops/cluster (2 objects)\n");
    assertThat(repo.render().ok()).containsOnlyOnce("name: own").contains("k: b");
  }

  @Test
  void walksThroughAnArtifactGenerator() {
    String generator =
        """
        apiVersion: source.extensions.fluxcd.io/v1beta1
        kind: ArtifactGenerator
        metadata: {name: parts, namespace: ops}
        spec:
          sources: [{alias: all, kind: GitRepository, name: repo}]
          artifacts: [{name: shop, copy: [{from: "@all/teams/shop/**", to: "@artifact/apps/"}]}]
        """;
    repo.write(
            "cluster/all.yaml",
            generator,
            kustomization("apps", "sourceRef: {kind: ExternalArtifact, name: shop}"))
        .write("teams/shop/a.yaml", configMap("generated", ""));

    assertThat(repo.render("--strict").ok()).contains("name: generated");
    assertThat(
            repo.write(
                    "cluster/all.yaml",
                    generator,
                    kustomization("apps", "sourceRef: {kind: ExternalArtifact, name: other}"))
                .render()
                .err())
        .startsWith("fault: ")
        .contains("needs ExternalArtifact/ops/other");
  }

  @Test
  void seesWhatWouldBeCommittedAndNothingElse() {
    repo.write("cluster/a.yaml", configMap("tracked", ""))
        .commit()
        .write(".gitignore", "a.yaml\nlocal.yaml\n")
        .write(".sourceignore", "docs.yaml\n")
        .write("cluster/new.yaml", configMap("untracked", ""))
        .write("cluster/local.yaml", configMap("ignored-by-git", ""))
        .write("cluster/docs.yaml", configMap("ignored-by-source", ""));

    assertThat(repo.render().ok())
        .contains("name: tracked", "name: untracked")
        .doesNotContain("ignored");
  }

  @Test
  void followsLinksInsideTheCheckoutAndNamesOneThatLeavesIt() throws IOException {
    repo.write("common/a.yaml", configMap("linked", ""))
        .write("cluster/b.yaml", configMap("b", ""));
    Files.createSymbolicLink(repo.root().resolve("cluster/a.yaml"), Path.of("../common/a.yaml"));
    assertThat(repo.render().ok()).contains("name: linked");
    repo.commit();
    assertThat(repo.render().ok()).contains("name: linked");

    Files.createSymbolicLink(
        repo.root().resolve("cluster/link.yaml"),
        Files.writeString(folder.resolve("outside.yaml"), configMap("private", "")));

    assertThat(repo.render().exit()).isNotZero();
    assertThat(repo.render().err())
        .contains("cluster/link.yaml: the symbolic link", "leads out of the source");
  }

  @Test
  void reportsEveryFaultAndRendersTheRest() {
    repo.write(
            "cluster/all.yaml",
            kustomization("good", "dependsOn: [{name: two}]"),
            kustomization("typo", "path: ./godo"),
            kustomization("lost", "path: ./good, sourceRef: {kind: GitRepository, name: other}"),
            kustomization("two", "dependsOn: [{name: good}, {name: absent}]"),
            kustomization("vars", "postBuild: {substitute: {domain: a}}"),
            release("web", "valuesFrom: [{kind: ConfigMap, name: web-value}]"),
            configMap("web-values", ""))
        .chart("web", "", "")
        .write(
            "good/a.yaml",
            configMap("shared", "k: one"),
            "---\n{apiVersion: v1, kind: Service, metadata: {name: nowhere}}")
        .write("two/a.yaml", configMap("shared", "k: two"))
        .write("vars/a.yaml", configMap("v", "k: '${domian}'"));

    Programs.Result result = repo.render();

    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.out()).contains("k: one");
    assertThat(
            result
                .err()
                .lines()
                .filter(line -> line.startsWith("fault: "))
                .collect(Collectors.joining("\n")))
        .contains(
            "path not found: \"./godo\" (did you mean \"./good\"?)",
            "needs GitRepository/ops/other, which nothing renders",
            "depends on Kustomization/ops/absent",
            "cycle: Kustomization/ops/good -> Kustomization/ops/two -> Kustomization/ops/good",
            "vars/a.yaml:5: ConfigMap/ops/v data.k: variable not set (strict mode): \"domian\"",
            "needs ConfigMap/ops/web-value, which nothing renders (did you mean ConfigMap/ops/web-values?)",
            "ConfigMap/ops/shared has two owners",
            "Service/nowhere has no namespace");
  }

  @Test
  void goesOnWithPlaceholdersForWhatOnlyTheClusterHas() throws IOException {
    repo.write(
            "cluster/all.yaml",
            kustomization("apps", "postBuild: {substituteFrom: [{kind: ConfigMap, name: site}]}"))
        .write("apps/a.yaml", configMap("a", "host: 'www.${domain}', port: 'p${port:=80}'"));
    Path extra =
        Files.writeString(folder.resolve("extra.yaml"), configMap("site", "domain: example.com"));

    Programs.Result result = repo.render();

    assertThat(result.ok()).contains("host: www.UNRESOLVED_domain", "port: p80");
    assertThat(result.err())
        .startsWith(
            "unresolved: Kustomization/ops/apps: cluster/all.yaml:2: needs ConfigMap/ops/site");
    assertThat(repo.render("--strict").exit()).isEqualTo(2);
    assertThat(repo.render("--strict", "--with=" + extra).ok()).contains("host: www.example.com");
  }

  @Test
  void fetchesAChartThroughAMirrorOnceAndThenWorksOffline() {
    byte[] archive =
        Tarballs.write(
            MemoryTree.ofText(
                Map.of(
                    "web/Chart.yaml",
                    "{apiVersion: v2, name: web, version: 1.2.0}",
                    "web/templates/a.yaml",
                    configMap("published", ""))));
    byte[] index =
        "apiVersion: v1\nentries: {web: [{name: web, version: 1.2.0, urls: [web.tgz]}]}"
            .getBytes(UTF_8);
    AtomicInteger requests = new AtomicInteger();
    String objects =
        """
        {apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {name: charts}, spec: {url: "https://charts.invalid"}}
        ---
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: web}
        spec: {interval: 1h, chart: {spec: {chart: web, version: 1.2.0, sourceRef: {kind: HelmRepository, name: charts}}}}
        """;
    repo.write("cluster/all.yaml", objects);
    try (LocalServer server =
        new LocalServer(exchange -> {
          requests.incrementAndGet();
          byte[] body = exchange.getRequestURI().getPath().endsWith(".tgz") ? archive : index;
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        })) {
      String mirror = "--mirror=https://charts.invalid=" + server.url();

      assertThat(repo.render(mirror, "--offline").err())
          .startsWith("unresolved: HelmRelease/flux-system/web: chart web 1.2.0");
      assertThat(requests).hasValue(0);
      assertThat(repo.render(mirror, "--strict").ok()).contains("name: published");
      assertThat(repo.render(mirror, "--strict").ok())
          .isEqualTo(repo.render(mirror, "--offline").ok())
          .contains("name: published");
      assertThat(requests).hasValue(2);
      assertThat(
              repo.write("cluster/all.yaml", objects.replace("1.2.0", "9.0.0"))
                  .render(mirror)
                  .err())
          .startsWith(
              "fault: HelmRelease/flux-system/web: no 'web' chart with version matching '9.0.0'");
    }
  }

  @Test
  void aChartSeesTheCrdsOfOthersAndAnEndlessHierarchyIsRefused() {
    String crd =
        "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: zones.example.com},"
            + " spec: {group: example.com, scope: Cluster, names: {kind: Zone, plural: zones},"
            + " versions: [{name: v1, served: true, schema: {openAPIV3Schema: {type: object } } }]}}\n";
    String has = ".Capabilities.APIVersions.Has \"example.com/v1/Zone\"";
    repo.write("cluster/all.yaml", kustomization("apps", ""))
        .write("apps/a.yaml", release("user", ""), release("maker", ""))
        .chart("maker", "", "{{ if not (" + has + ") }}" + crd + "{{ end }}")
        .chart(
            "user",
            "",
            "{{ if "
                + has
                + " }}{apiVersion: example.com/v1, kind: Zone, metadata: {name: east}}{{ end }}");

    assertThat(repo.render().ok()).contains("  name: east\n---", "name: zones.example.com");
    repo.chart(
        "user", "", release("user", "").replace("name: user,", "name: '{{ .Release.Name }}x',"));
    assertThat(repo.render("--max-preview-rounds=9").err()).contains("--max-preview-rounds");
  }

  @Test
  void writesOnlyItsOwnFilesAndOnlyInTheOutputFolder() throws IOException {
    Path out = Programs.write(folder.resolve("out"), Map.of("notes.yaml", "mine"));
    repo.write(
            "cluster/all.yaml",
            kustomization("'../../up'", "path: ./apps"),
            kustomization("gone", ""))
        .write("apps/a.yaml", configMap("a", ""))
        .write("gone/a.yaml", configMap("b", ""));
    repo.render("--output-dir=" + out, "--validate=false").ok();

    repo.write("cluster/all.yaml", kustomization("'../../up'", "path: ./apps"))
        .render("--output-dir=" + out, "--validate=false")
        .ok();

    assertThat(out.toFile().list())
        .containsExactlyInAnyOrder(
            "notes.yaml", "Folder_cluster.yaml", "Kustomization_ops_.._.._up.yaml");
    assertThat(out.resolve("Kustomization_ops_.._.._up.yaml")).content().contains("name: a");
    Files.delete(out.resolve("Folder_cluster.yaml"));
    Files.createSymbolicLink(out.resolve("Folder_cluster.yaml"), folder.resolve("victim"));
    assertThat(repo.render("--output-dir=" + out).err()).contains("was not written by weir render");
    assertThat(folder.resolve("victim")).doesNotExist();
  }

  @Test
  void walksSoperatorsLocalEnvironmentAsFarAsItsChart() {
    Path entry = Programs.shared("corpus/soperator/fluxcd/environment/local");

    Programs.Result values =
        Programs.weir(
            "values",
            "flux-system/soperator-fluxcd",
            entry.toString(),
            "--offline",
            "--cache-dir=" + repo.cache());

    assertThat(values.ok())
        .containsPattern(
            "ns.interval: \"24h\" +# ConfigMap/flux-system/soperator-fluxcd-values, key values.yaml \\(.*values.yaml:8\\)");
    assertThat(values.err()).contains("unresolved", "helm-soperator-fluxcd 5.0.0");
  }
}
