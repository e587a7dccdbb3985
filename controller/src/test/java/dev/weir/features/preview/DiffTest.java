package dev.weir.features.preview;

import static dev.weir.features.preview.Repo.configMap;
import static dev.weir.features.preview.Repo.kustomization;
import static dev.weir.features.preview.Repo.object;
import static dev.weir.features.preview.Repo.release;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.Programs;
import dev.weir.values.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffTest {
  @TempDir Path folder;
  private Repo repo;

  @BeforeEach
  void create() {
    repo = Repo.in(folder);
  }

  private static String workload(String image, String env) {
    return object(
        "Pod",
        "web",
        "spec: {containers: [{name: web, image: %s, env: [%s]}]}".formatted(image, env));
  }

  @Test
  void tellsWhatIsCreatedChangedMovedAndPruned() {
    repo.write("cluster/all.yaml", kustomization("one", ""), kustomization("two", ""))
        .write(
            "one/a.yaml",
            workload("web:1", "{name: B, value: b}"),
            configMap("old", ""),
            configMap("mover", ""),
            configMap("text", "f: \"a\\nb\\nc\\nd\\ne\\n\""))
        .write("two/a.yaml", configMap("stays", ""))
        .commit();
    assertThat(repo.diff().ok()).isEqualTo("No changes\n");
    repo.write(
            "one/a.yaml",
            workload("web:2", "{name: A, value: '1'}, {name: B, value: b}"),
            configMap("text", "f: \"a\\nb\\nc\\nd\\nE\\n\""))
        .write(
            "two/a.yaml",
            configMap("stays", ""),
            configMap("mover", ""),
            object("ServiceAccount", "new", ""));

    Programs.Result result = repo.diff();

    assertThat(result.exit()).isEqualTo(1);
    assertThat(result.out())
        .isEqualTo(
            """
            1 pruned, 1 created, 2 changed, 1 moved in 2 owners

            Deleted:
              ConfigMap/ops/old

            Images:
              web:1 → web:2 in Pod/ops/web

            Kustomization/ops/one
            - pruned ConfigMap/ops/old
            ~ changed ConfigMap/ops/text
                data.f
                  ...
                  c
                  d
            -     e
            +     E
            ~ changed Pod/ops/web
                spec.containers[name=web].env[name=A]
            +     name: A
            +     value: "1"
                spec.containers[name=web].image
            -     web:1
            +     web:2

            Kustomization/ops/two
            + created ServiceAccount/ops/new
            +   apiVersion: v1
            +   kind: ServiceAccount
            +   metadata:
            +     name: new
            +     namespace: ops
            ~ moved ConfigMap/ops/mover (from Kustomization/ops/one)
            """);
    assertThat(repo.diff("--color=always").out())
        .contains("\u001b[31m- pruned ConfigMap/ops/old\u001b[0m");
    JsonNode json = Yaml.KUBECTL.first(repo.diff("-o", "json").out(), "diff");
    assertThat(json.at("/summary/pruned").asInt()).isEqualTo(1);
    assertThat(json.at("/owners/0/objects/2/fields/1"))
        .hasToString(
            "{\"path\":\"spec.containers[name=web].image\",\"before\":\"web:1\",\"after\":\"web:2\"}");
    repo.commit().write("one/a.yaml", "broken: [");
    assertThat(repo.weir(List.of("diff", "--from=HEAD~1", "--to=HEAD")).out())
        .isEqualTo(result.out());
  }

  @Test
  void comparesWithWhereABranchParted() {
    repo.write("cluster/a.yaml", configMap("a", "")).commit().git("branch", "trunk");
    repo.write("cluster/b.yaml", configMap("mine", ""))
        .commit()
        .git("checkout", "--quiet", "trunk");
    repo.write("cluster/c.yaml", configMap("theirs", "")).commit().git("checkout", "--quiet", "-");

    assertThat(repo.weir(List.of("diff", "--from=trunk...HEAD")).out())
        .contains("created ConfigMap/ops/mine")
        .doesNotContain("theirs");
    assertThat(repo.weir(List.of("diff", "--from=nowhere")).err())
        .contains("has no commit \"nowhere\"");
  }

  @Test
  void aSparseCheckoutOrOtherLineEndingsAreNoChange() throws IOException {
    repo.write("cluster/all.yaml", kustomization("apps", ""), kustomization("away", ""))
        .write(
            "apps/kustomization.yaml",
            "{namespace: ops, configMapGenerator: [{name: page, files: [page.txt]}]}")
        .write("apps/page.txt", "text\r\n")
        .write("away/a.yaml", configMap("a", ""));
    // Git trusts what it knows of a file only if that is older than its index.
    Files.setLastModifiedTime(repo.root().resolve("apps/page.txt"), FileTime.fromMillis(1_000_000));
    repo.git("config", "core.autocrlf", "true");
    repo.commit().git("sparse-checkout", "set", "cluster", "apps");

    assertThat(repo.diff().ok()).isEqualTo("No changes\n");
  }

  @Test
  void marksWhatTheGuardHoldsAndWhatIsLeftBehind() {
    String volume = object("PersistentVolumeClaim", "data", "");
    String kept =
        configMap("kept", "")
            .replace("ops}", "ops, labels: {kustomize.toolkit.fluxcd.io/prune: disabled}}");
    String staying =
        kustomization("mass", "")
            + kustomization("lax", "prune: false")
            + kustomization("empty", "");
    repo.write("cluster/all.yaml", staying, kustomization("db", ""), kustomization("cache", ""))
        .write(
            "mass/a.yaml",
            IntStream.range(0, 12).mapToObj(i -> configMap("m" + i, "")).toArray(String[]::new))
        .write("lax/a.yaml", configMap("forgotten", ""))
        .write("empty/a.yaml", configMap("last", ""))
        .write("db/a.yaml", volume)
        .write("cache/a.yaml", configMap("warm", ""), kept)
        .commit()
        .write("cluster/all.yaml", staying)
        .write("mass/a.yaml", configMap("m0", ""))
        .write("lax/a.yaml", "")
        .write("empty/a.yaml", "");

    assertThat(repo.diff().out())
        .contains(
            "! held Kustomization/ops/db (data would be lost; it takes along PersistentVolumeClaim/ops/data, which holds data)",
            "! held PersistentVolumeClaim/ops/data (with its owner)",
            "- pruned Kustomization/ops/cache\n",
            "- pruned ConfigMap/ops/warm (with its owner)",
            "! orphaned ConfigMap/ops/kept (it asks not to be deleted)",
            "! held ConfigMap/ops/m11 (11 objects would go, more than 50% of the inventory)",
            "! orphaned ConfigMap/ops/forgotten (spec.prune is false)",
            "! held ConfigMap/ops/last (the build is empty");
    assertThat(repo.diff("--prune-guard=false").out())
        .contains("- pruned PersistentVolumeClaim/ops/data")
        .doesNotContain("held");
  }

  @Test
  void aBrokenBuildPrunesNothingAndFailsOnlyWhileItIsNew() {
    repo.write("cluster/all.yaml", kustomization("apps", ""))
        .write("apps/a.yaml", configMap("a", ""), kustomization("child", ""))
        .write("child/a.yaml", configMap("b", ""))
        .commit()
        .write("apps/a.yaml", "kind: [");

    Programs.Result result = repo.diff();

    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.out()).contains("1 fault", "cannot be rendered").doesNotContain("pruned");
    assertThat(repo.commit().diff().exit()).isZero();
    assertThat(repo.diff("--strict").exit()).isEqualTo(2);
  }

  @Test
  void removingAConfigMapThatAReleaseNeedsIsAFault() {
    String web = release("web", "valuesFrom: [{kind: ConfigMap, name: tuning}]");
    repo.write("cluster/all.yaml", web, configMap("tuning", "values.yaml: ''"))
        .chart("web", "", "")
        .commit();

    Programs.Result result = repo.write("cluster/all.yaml", web).diff();

    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.err())
        .startsWith(
            "fault: HelmRelease/ops/web: needs ConfigMap/ops/tuning, which this change removes");
  }

  @Test
  void randomValuesAreNoChangeAndAReleaseSaysWhetherItIsUpgradedOrReinstalled() {
    String template =
        configMap(
            "web",
            "size: '{{ .Values.size }}', token: {{ randAlphaNum 16 }}, at: '{{ now }}', id: {{ uuidv4 }}");
    repo.write("cluster/all.yaml", kustomization("apps", ""))
        .write("apps/a.yaml", release("web", ""))
        .chart("web", "size: 1", template)
        .commit();

    assertThat(repo.render().out()).contains("size: \"1\"", "token: '***'", "id: '***'");
    assertThat(repo.write("apps/a.yaml", release("web", "values: {size: 2}")).diff().out())
        .endsWith(
            "HelmRelease/ops/web\n~ changed ConfigMap/ops/web\n    data.size\n-     \"1\"\n+     \"2\"\n");
    assertThat(repo.write("apps/a.yaml", release("web", "releaseName: other")).diff().out())
        .contains("! It is uninstalled and installed anew");
    assertThat(
            repo.write("apps/a.yaml", release("web", ""))
                .chart("web", "size: 5", template)
                .diff()
                .out())
        .contains("! It is not upgraded");
  }

  @Test
  void textFromTheRepositoryStaysText() {
    String name = "\"x`|<b>\\e[2J\\\"]\\n# @all\"";
    repo.write("cluster/all.yaml", kustomization("apps", ""))
        .write("apps/a.yaml", "")
        .commit()
        .write(
            "cluster/all.yaml",
            kustomization(name, "path: ./apps, dependsOn: [{name: \"\\e[1m\"}]"))
        .write("apps/a.yaml", configMap("a", "k: \"one\\n```\\n\\u202etwo\""));

    String markdown = repo.diff("-o", "markdown").out();

    assertThat(markdown)
        .contains(
            "#### `Kustomization/ops/x\\u0060\\u007c\\u003cb>\\u001b[2J\"]\\u000a# @all`\n\n````diff\n");
    assertThat(repo.render("--graph").out())
        .contains(
            "n1[\"Kustomization/ops/x#96;#124;#60;b#62;#92;u001b#91;2J#34;#93;#92;u000a#35; #64;all\"]");
    for (Programs.Result result :
        List.of(repo.diff(), repo.diff("-o", "json"), repo.render("--tree"))) {
      assertThat(result.out() + result.err()).contains("2J").doesNotContain("\u001b", "\u202e");
    }
    assertThat(repo.render().out()).doesNotContain("\u001b", "\n# @all");
  }

  @Test
  void markdownFitsACommentAndKeepsThePrunes() {
    repo.write("cluster/all.yaml", kustomization("big", ""), kustomization("small", ""))
        .write("big/a.yaml", "")
        .write("small/a.yaml", configMap("a", ""), configMap("b", ""))
        .commit()
        .write("big/a.yaml", configMap("big", "k: \"" + "a line of text\\n".repeat(9000) + "\""))
        .write("small/a.yaml", configMap("a", ""));

    assertThat(repo.diff("-o", "markdown").out())
        .hasSizeLessThan(65_536)
        .startsWith("### 1 pruned, 1 created in 2 owners\n")
        .containsSubsequence(
            "- pruned ConfigMap/ops/b", "+ created ConfigMap/ops/big", "more; run weir diff")
        .endsWith("```\n");
  }

  @Test
  void theLinesOfADiffTurnOneTextIntoTheOther() {
    Random random = new Random(8);
    repo.write("cluster/a.yaml", configMap("a", "")).commit();
    for (int i = 0; i < 3; i++) {
      List<String> before = random.ints(30, 0, 99).distinct().mapToObj(n -> "line" + n).toList();
      List<String> after = before.stream().filter(_ -> random.nextInt(4) > 0).toList();
      repo.write("cluster/a.yaml", configMap("a", "k: \"" + String.join("\\n", before) + "\""))
          .commit()
          .write("cluster/a.yaml", configMap("a", "k: \"" + String.join("\\n", after) + "\""));

      assertThat(repo.diff().out().lines().filter(line -> line.matches("[-+] .*")))
          .containsExactlyElementsOf(
              before.stream()
                  .filter(line -> !after.contains(line))
                  .map(line -> "-     " + line)
                  .toList());
    }
  }
}
