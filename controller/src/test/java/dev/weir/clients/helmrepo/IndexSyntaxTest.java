package dev.weir.clients.helmrepo;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An index may be any YAML, of any size, and may hold entries that make no sense. */
class IndexSyntaxTest {
  private static HelmIndex read(String text, Charset charset, Limits limits) {
    return HelmIndex.read(new ByteArrayInputStream(text.getBytes(charset)), limits);
  }

  private static HelmIndex read(String text) {
    return read(text, UTF_8, Limits.DEFAULT);
  }

  static Stream<String> spellings() {
    return Stream.of(
        "{apiVersion: v1, entries: {app: [{version: 1.0.0, urls: [a/b]}]}}",
        "\n {\"apiVersion\":\"v1\",\"x\":\"\\ud83d\\ude80\",\"entries\":{\"app\":[{\"version\":\"1.0.0\",\"urls\":[\"a\\/b\"]}]}}",
        "{\n\t\"apiVersion\":\t\"v1\",\n\t\"entries\": {\"app\": [{\n\t\t\"version\": \"1.0.0\", \"urls\": [\"a/b\"]}]}\n}",
        "%YAML 1.1\n--- # note\napiVersion:\tv1\nentries:\n ? app\n :      -   version: !!str 1.0.0\n            urls:\n            - >\n              a/b\n...\n---\nentries: 3\n",
        "x: &all {app: [{appVersion: &v 1.0.0, version: *v, urls: [a/b]}]}\napiVersion: v1\nentries: *all",
        "apiVersion: v1\nentries:\n  old: &list\n  - {version: 1.0.0, urls: [a/b]}\n  app: *list\n",
        "apiVersion: v1\nu: &u [x]\nv: &u [a/b]\nentries: {app: [{version: 1.0.0, urls: *u}]}",
        "apiVersion: v1\nb: &b {version: 9.0.0, urls: [a/b]}\nentries: {app: [{<<: *b, version: 1.0.0}]}",
        "apiVersion: v1\nb: &b {version: 9.0.0, urls: [a/b]}\nentries: {app: [{version: 1.0.0, <<: *b}]}",
        "apiVersion: v1\nb: &b {<<: {urls: [x]}, urls: [a/b]}\nentries: {<<: {app: [{<<: [*b, {version: 1.0.0, urls: [y]}]}]}}");
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void readsEverySpellingInEveryEncoding(String text) {
    for (String saved : List.of(text, "\uFEFF" + text.replace("\n", "\r\n"))) {
      for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
        HelmIndex.Entry entry = read(saved, charset, Limits.DEFAULT).find("app", "");
        assertThat(List.of(entry.version(), entry.url())).containsExactly("1.0.0", "a/b");
      }
    }
  }

  static Stream<String> badEntries() {
    String huge = "x".repeat(700_000);
    return Stream.of(
        "text",
        "{version: 2.0.0}",
        "[7, null, [a], {version: [2], urls: {a: b}}, {version: 2.0.0, urls: [[a], null]}]",
        "[{version: 99999999999999999999999.0.0, urls: [u]}, {[a]: b, {c: d}: e}]",
        "[{version: 2.0.0, urls: [u], created: {at: noon}, <<: 3}]",
        "[*nowhere, &self [*self]]",
        "[{description: \"a bell \u0007 and a NUL \0\"}]",
        "[{icon: " + huge + "}]",
        "\n  - description: |\n      "
            + huge
            + " "
            + huge
            + "\n    icon: '"
            + huge
            + "' # "
            + huge);
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("badEntries")
  void oneBadEntrySpoilsNoOtherChart(String bad) {
    String good = "[{version: 1.0.0, urls: [u]}]";
    HelmIndex index =
        read("entries:\n  a: %s\n  bad: %s\n  z: %s\napiVersion: v1".formatted(good, bad, good));
    assertThat(index.find("a", "")).isEqualTo(index.find("z", "1.0.0"));
  }

  @Test
  void findsEveryEntryWhereverTheWindowEnds() {
    Random random = new Random(19);
    List<String> forms =
        List.of(
            "  c%d:\r\n  - description: \"%s\"\r\n    version:\t1.0.0\r\n    urls: [\"🚀\\/%1$d\"]\r\n",
            "  c%d: [{x: '%s', version: 1.0.0, urls: [🚀/%1$d]}]\n",
            "  c%d:\n  - urls:\n    - 🚀/%1$d\n    notes: |\n      %s\n    version: 1.0.0\n");
    StringBuilder text = new StringBuilder("apiVersion: v1\nentries:\n");
    for (int i = 0; i < 5000; i++) {
      int length = random.nextInt(500) == 0 ? random.nextInt(400_000) : random.nextInt(200);
      text.append(forms.get(random.nextInt(3)).formatted(i, "x".repeat(length + 1)));
    }
    HelmIndex index = read(text.toString());
    for (int i = 0; i < 5000; i++) {
      assertThat(index.find("c" + i, "1.0.0").url()).isEqualTo("🚀/" + i);
    }
    assertThat(index.bytes()).isLessThan(text.length() / 2);
  }

  @Test
  void refusesByNameWhatWouldTakeTooMuchMemoryOrTime() {
    Limits limits = Limits.DEFAULT.with(Limit.HELM_INDEX_BYTES, 100_000);
    StringBuilder laughs = new StringBuilder("m0: &m0 {a: b}\n");
    StringBuilder charts = new StringBuilder("entries:\n");
    for (int i = 1; i < 60; i++) {
      laughs.append("m%d: &m%1$d {<<: [*m%2$d, *m%2$d]}\n".formatted(i, i - 1));
    }
    for (int i = 0; i < 2000; i++) {
      charts.append("  c%d: []\n".formatted(i));
    }
    for (String text :
        List.of(laughs + "entries: *m59", charts + "", "a: &a [" + "b,".repeat(5000) + "]")) {
      assertThatThrownBy(() -> read("apiVersion: v1\n" + text, UTF_8, limits))
          .hasMessageContaining("--max-helm-index-bytes");
    }
    assertThatThrownBy(() -> read("[".repeat(5000))).hasMessageContaining("--max-yaml-depth");
  }
}
