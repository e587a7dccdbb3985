package dev.weir.services.desired;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.tree.Tree;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MentionsTest {
  private static final Tree TREE =
      MemoryTree.ofText(
          Map.of(
              "prod/kustomization.yaml", "resources: [../base, '../one.yaml', ../../out # wait...",
              "prod/notes.md", "See ../staging",
              "base/kustomization.yml", "resources:\n- ./../deep/\n- ../prod\n",
              "base/a.yaml", configMap("base"),
              "deep/a.yaml", configMap("deep"),
              "one.yaml", configMap("one"),
              "staging/a.yaml", configMap("staging")));

  @ParameterizedTest
  @CsvSource({"base,true", "deep,true", "prod-one,true", "staging,false"})
  void followsWhatKustomizationsReferTo(String name, boolean expected) {
    assertThat(Mentions.reachedFrom(TREE, List.of("prod")).test(idOf("ConfigMap", name)))
        .isEqualTo(expected);
  }

  @Test
  void searchesAFileOfManyKindsAndNames() {
    String bundle =
        IntStream.range(0, 50_000)
            .mapToObj(i -> "{kind: K" + i + ", name: n" + i + "}\n")
            .collect(Collectors.joining());
    Mentions mentions = Mentions.anywhere(MemoryTree.ofText(Map.of("all.yaml", bundle)));
    assertThat(mentions.test(idOf("K7", "n7"))).isTrue();
    assertThat(mentions.test(idOf("K7", "other"))).isFalse();
  }

  private static ObjectId idOf(String kind, String name) {
    return new ObjectId("", kind, "default", name);
  }

  private static String configMap(String name) {
    return "{kind: ConfigMap, metadata: {name: " + name + "}}";
  }
}
