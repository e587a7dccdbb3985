package dev.weir.features.preview;

import static dev.weir.features.preview.Repo.configMap;
import static dev.weir.features.preview.Repo.kustomization;
import static dev.weir.features.preview.Repo.object;
import static dev.weir.features.preview.SummaryTest.workload;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.Programs;
import dev.weir.values.yaml.Yaml;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TwoClustersTest {
  @TempDir Path folder;
  private Repo repo;

  @BeforeEach
  void create() {
    repo = Repo.in(folder);
  }

  /** Compares the folders cluster and other. */
  private Programs.Result compare(String... flags) {
    return repo.weir(
        List.of("diff"),
        Stream.concat(Stream.of(repo.root().resolve("other").toString()), Stream.of(flags))
            .toArray(String[]::new));
  }

  private String out(String... flags) {
    return compare(flags).out().replace(repo.root() + "/", "");
  }

  @Test
  void tellsWhatOnlyOneHasAndWhatDiffers() {
    repo.write(
            "cluster/a.yaml",
            configMap("same", ""),
            object("ServiceAccount", "data", ""),
            object("Secret", "login", "stringData: {password: hunter2one}"),
            workload("Deployment", "web", "", "image: 'web:2'"))
        .write(
            "other/a.yaml",
            configMap("same", ""),
            configMap("extra", ""),
            object("Secret", "login", "stringData: {password: hunter2two}"),
            workload("Deployment", "web", "", "image: 'web:1'"));

    assertThat(compare().exit()).isEqualTo(1);
    assertThat(out())
        .startsWith(
            """
            cluster (-) and other (+): 1 only in the first, 1 only in the second, 2 differ

            Images:
              Deployment/ops/web: web:2 in the first, web:1 in the second

            Folder/cluster
            - only in cluster: ServiceAccount/ops/data
            ~ differs: Deployment/ops/web
                spec.template.spec.containers[name=main].image
            -     web:2
            +     web:1
            ~ differs: Secret/ops/login
                data.password
            -     *** (cluster)
            +     *** (other)

            Folder/other
            + only in other: ConfigMap/ops/extra
            """);
    assertThat(out("-o", "markdown"))
        .startsWith("### `cluster` (-) and `other` (+): 1 only in the first")
        .doesNotContain("prune", "held", "created", "restart");
    JsonNode json = Yaml.KUBECTL.first(out("-o", "json"), "diff");
    assertThat(json.path("summary"))
        .hasToString("{\"onlyInFirst\":1,\"onlyInSecond\":1,\"differs\":2}");
    assertThat(json.at("/objects/2/fields/0"))
        .hasToString("{\"path\":\"data.password\",\"first\":\"***\",\"second\":\"***\"}");
  }

  @Test
  void pairsGeneratedObjectsAndReadsBothAtARevision() {
    String generator = "{namespace: ops, configMapGenerator: [{name: page, literals: [a=%s]}]}";
    repo.write("cluster/kustomization.yaml", generator.formatted("x"))
        .write("other/kustomization.yaml", generator.formatted("x"))
        .commit()
        .write("other/kustomization.yaml", generator.formatted("y"));

    assertThat(out()).contains("1 differs", "data.a\n-     x\n").doesNotContain("only in");
    assertThat(compare("--to=HEAD").ok()).endsWith(": no differences\n");
  }

  @Test
  void anObjectIsNotMissingWhereItsOwnerCannotBeRendered() {
    repo.write("cluster/a.yaml", kustomization("apps", "path: ./good"))
        .write("other/a.yaml", kustomization("apps", "path: ./bad"))
        .write("good/a.yaml", configMap("a", ""), kustomization("child", ""))
        .write("child/a.yaml", configMap("b", ""))
        .write("bad/a.yaml", "kind: [");

    Programs.Result result = compare();

    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.out())
        .contains("Not compared:\n  Kustomization/ops/apps: not rendered.")
        .doesNotContain("only in");
    assertThat(result.err())
        .containsPattern("fault: Kustomization/ops/apps of .*other: .*bad/a.yaml");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--from=HEAD", "--live", "--cluster", "--prune-guard-percent=10"})
  void refusesAFlagThatIsAboutOneCluster(String flag) {
    Programs.Result result = compare(flag);

    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.err()).contains(flag.split("=", 2)[0] + " does not go with two folders: ");
  }

  @Test
  void oneFolderNeedsExactlyOneThingToCompareWith() {
    assertThat(repo.weir(List.of("diff")).err()).startsWith("Missing what to compare with");
    assertThat(repo.diff("--live").err()).startsWith("--from and --live are mutually exclusive");
  }
}
