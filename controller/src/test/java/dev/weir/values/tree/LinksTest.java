package dev.weir.values.tree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Programs;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LinksTest {
  private static final Map<String, String> FILES =
      Map.of(
          "common/a", "A",
          "common/deep/b", "B",
          "common/deep/up", "-> ../a",
          "deep", "-> common/deep",
          "ping", "-> pong",
          "pong", "-> ping",
          "other/back", "-> ../app",
          "other/c", "C");

  @TempDir private Path folder;

  private static Map<String, String> withLink(String target) {
    Map<String, String> files = new HashMap<>(FILES);
    files.put("app/link", "-> " + target);
    return files;
  }

  private static Tree downloaded(Tree tree) {
    return Tarballs.read(Tarballs.write(tree), Limits.DEFAULT, "artifact");
  }

  /** Every way in which these files can become a source. */
  private List<Tree> sourcesOf(Map<String, String> files) throws IOException {
    Path checkout = LinkedTrees.write(folder.resolve("in"), files);
    Programs.run(folder, "tar", "-C", "in", "-czf", "t.tgz", ".").ok();
    return List.of(
        LinkedTrees.of(files),
        downloaded(LinkedTrees.of(files)),
        FileBlob.treeOf(checkout, Limits.DEFAULT),
        Tarballs.read(Files.readAllBytes(folder.resolve("t.tgz")), Limits.DEFAULT, "t.tgz"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ../common/a      | app/link         | A
          .././common//a   | app/link         | A
          ../common/       | app/link/deep/b  | B
          ../common        | app/link/deep/up | A
          ../deep/up       | app/link         | A
          ../deep          | app/link/b       | B
          ../deep/../a     | app/link         | A
          ../other         | app/link/c       | C
          """)
  void followsALinkAsADiskWould(String target, String path, String text) throws IOException {
    for (Tree source : sourcesOf(withLink(target))) {
      assertThat(LinkedTrees.text(source, path)).isEqualTo(text);
    }
    assertThat(folder.resolve("in").resolve(path)).hasContent(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ../../t.tgz     | app/link      | leads out of the source
          /common/a       | app/link      | leads out of the source
          ../common/gone  | app/link      | the source has no "common/gone"
          ../common/a/x   | app/link      | leads nowhere
          link            | app/link      | forms a loop
          ../ping         | app/link      | forms a loop
          ..              | app/link      | forms a loop
          ../other        | app/link/back/link | forms a loop
          """)
  void aBadLinkFailsOnlyWhoeverReadsIt(String target, String path, String cause)
      throws IOException {
    for (Tree source : sourcesOf(withLink(target))) {
      assertThat(LinkedTrees.text(source, "common/a")).isEqualTo("A");
      assertThatThrownBy(() -> LinkedTrees.text(source, path))
          .hasMessageContainingAll("the symbolic link to", cause);
    }
  }

  @Test
  void knowsWhereALinkedFolderReallyIs() throws IOException {
    List<Tree> trees = new ArrayList<>(sourcesOf(withLink("../deep")));
    trees.add(new DiskTree(folder.resolve("in"), Limits.DEFAULT));
    for (Tree tree : trees) {
      assertThat(tree.realFolderOf("app/link/b")).isEqualTo("common/deep");
      assertThat(tree.realFolderOf("common/deep/up")).isEqualTo("common/deep");
    }
  }

  @Test
  void aWalkOfADiskEndsAtALoop() throws IOException {
    Tree disk = new DiskTree(LinkedTrees.write(folder, withLink("../other")), Limits.DEFAULT);

    assertThat(disk.filesUnder("app")).containsOnlyKeys("link/c");
  }

  @Test
  void aTarballHoldsNoLinkForOtherProgramsToFollow() throws IOException {
    Tree source = LinkedTrees.of(Map.of("a", "A", "good", "-> a", "bad", "-> ../outside"));
    Files.write(folder.resolve("t.tgz"), Tarballs.write(source));

    Programs.Result listed = Programs.run(folder, "tar", "-tvzf", "t.tgz");

    assertThat(listed.ok()).contains("good").doesNotContain("bad", "->");
    assertThat(listed.err()).isEmpty();
    assertThat(Tarballs.write(downloaded(source))).isEqualTo(Tarballs.write(source));
  }

  @Test
  void linksThatMultiplyAreCutOffAndTheRestStays() {
    Map<String, String> files = new HashMap<>(Map.of("d40/f", "F", "zebra", "-> d40/f"));
    for (int i = 0; i < 40; i++) {
      files.put("d" + i + "/x", "-> ../d" + (i + 1));
      files.put("d" + i + "/y", "-> ../d" + (i + 1));
    }

    Tree tree = LinkedTrees.of(files, Limits.DEFAULT.with(Limit.ENTRIES, 1000));

    assertThat(LinkedTrees.text(tree, "zebra")).isEqualTo("F");
    assertThatThrownBy(() -> LinkedTrees.text(tree, "d0/x")).hasMessageContaining("--max-entries");
  }

  @Test
  void aLinkKeepsWhatItLeadsToThoughThatIsIgnored() {
    Tree tree = LinkedTrees.of(Map.of("app/a", "-> ../a", "a", "A", "x/.sourceignore", "-> gone"));

    assertThat(IgnoreRules.ofSource(tree, "/*\n!/app/").filter(tree).filesUnder(""))
        .containsOnlyKeys("app/a");
  }

  /** A healthy link to twenty files, which sorts after links that multiply under docs/. */
  private static Map<String, String> besideLinksThatMultiply(int levels) {
    Map<String, String> files = new HashMap<>(Map.of("docs/l0/f", "F", "more/z", "-> ../base"));
    for (int i = 1; i < levels; i++) {
      files.put("docs/l" + i + "/a", "-> ../l" + (i - 1));
      files.put("docs/l" + i + "/b", "-> ../l" + (i - 1));
    }
    for (int i = 0; i < 20; i++) {
      files.put("base/" + i, "B");
    }
    return files;
  }

  @ParameterizedTest
  @ValueSource(strings = {"/docs/", "docs", "docs/**", "/*\n!/more/", "docs/\n!/more/keep"})
  void ignoredLinksTakeNothingOfTheBudget(String rules) {
    Map<String, String> files = besideLinksThatMultiply(30);
    files.put(".sourceignore", rules);
    Tree tree = LinkedTrees.of(files, Limits.DEFAULT.with(Limit.ENTRIES, 80));

    Tree artifact = IgnoreRules.ofSource(tree, null).filter(tree);

    assertThat(artifact.filesUnder("more/z")).hasSize(20);
    assertThat(artifact.isDirectory("docs")).isFalse();
  }

  @Test
  void aSmallFolderDoesNotWaitBehindLinksThatMultiply() {
    Tree tree =
        LinkedTrees.of(besideLinksThatMultiply(30), Limits.DEFAULT.with(Limit.ENTRIES, 4000));

    assertThat(tree.filesUnder("more/z")).hasSize(20);
  }

  @Test
  void anAbandonedCopyIsRefunded() {
    Map<String, String> files =
        Map.of("big/1", "1234", "big/2", "1234", "c", "1234", "a", "-> big", "b", "-> c");

    Tree tree = LinkedTrees.of(files, Limits.DEFAULT.with(Limit.UNPACKED_BYTES, 14));

    assertThatThrownBy(() -> LinkedTrees.text(tree, "a")).hasMessageContaining("unpacked-bytes");
    assertThat(LinkedTrees.text(tree, "b")).isEqualTo("1234");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          apps/db             | false
          db/                 | false
          /apps/*             | false
          /apps/,!/other/a    | false
          *,!*.yaml           | true
          /*,!/apps/db/       | true
          /apps/,!/apps/*/a   | true
          /apps/,!/**/a       | true
          *.md                | true
          """)
  void aBrokenLinkStaysWhileARuleCouldKeepAFileBelowIt(String rules, boolean stays) {
    Tree tree = LinkedTrees.of(Map.of("apps/db", "-> ../gone"));

    Tree artifact = IgnoreRules.ofSource(tree, rules.replace(',', '\n')).filter(tree);

    assertThat(artifact.file("apps/db").isPresent()).isEqualTo(stays);
  }

  @Test
  void aLinkedFolderBringsItsIgnoreRules() {
    Tree tree =
        LinkedTrees.of(
            Map.of(
                ".sourceignore", "-> rules",
                "rules", "*.md\n.sourceignore",
                "app", "-> web",
                "web/.sourceignore", "/modules/\n!keep*.md",
                "web/modules/a", "",
                "web/drop.md", "",
                "web/keep.md", "",
                "web/keep-not.md", ""));

    assertThat(IgnoreRules.ofSource(tree, "keep-not.md").filter(tree).filesUnder("app"))
        .containsOnlyKeys("keep.md");
  }

  @Test
  void aSparseTreeShowsOnlyItsFoldersThoughOneIsBehindALink() {
    Tree all = LinkedTrees.of(Map.of("now", "-> v2", "v2/app/a", "-> ../b", "v2/b", "B"));
    List<String> folders = List.of("now/app");

    Tree twice = Links.sparse(Links.sparse(all, folders, Limits.DEFAULT), folders, Limits.DEFAULT);

    assertThat(twice.filesUnder("")).containsOnlyKeys("now/app/a");
    assertThat(LinkedTrees.text(twice, "now/app/a")).isEqualTo("B");
  }
}
