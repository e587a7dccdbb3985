package dev.weir.values.tree;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The edges of the shortcuts that are taken for each path of a source. */
class PathsTest {
  @ParameterizedTest
  @CsvSource({
    "a/b, a/b",
    "'', ''",
    "a/, a",
    "/a, a",
    "a//b, a/b",
    "./a, a",
    "a/., a",
    "../a, a",
    "a/b/.., a",
    "a/.b, a/.b",
    "a../b., a../b."
  })
  void confinesAPath(String path, String clean) {
    assertThat(TreePath.confine(path)).isEqualTo(clean);
  }

  @ParameterizedTest
  @CsvSource({
    "a, a, true",
    "a/b, a, true",
    "ab, a, false",
    "a, a/b, false",
    "a, '', true",
    "'', a, false"
  })
  void tellsWhatIsWithinADirectory(String path, String directory, boolean within) {
    assertThat(TreePath.isWithin(path, directory)).isEqualTo(within);
  }

  @ParameterizedTest
  @CsvSource({
    "*.png, a.png, true",
    "*.png, a.pnG, false",
    "a*, ab, true",
    "a?, ab, true",
    "a[a-c], ab, true",
    "a\\b, ab, true",
    "a\\*, a*, true",
    "a\\*, ab, false",
    "*😀, a😀, true",
    "*, '', true"
  })
  void matchesTheEndOfAName(String pattern, String name, boolean matches) {
    assertThat(Glob.matches(pattern, name)).isEqualTo(matches);
  }

  @Test
  void holdsNoFileThatADirectoryOfItsNameHides() {
    Tree tree = MemoryTree.ofText(Map.of("a/b", "hidden", "a/b/c", "shown"));

    assertThat(tree.file("a/b")).isEmpty();
    assertThat(tree.list("a").orElseThrow()).containsExactly(new Tree.Entry("b", true));
    assertThat(tree.filesUnder("")).containsOnlyKeys("a/b/c");
  }
}
