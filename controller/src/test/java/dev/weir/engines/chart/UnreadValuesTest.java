package dev.weir.engines.chart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.values.fault.Limits;
import dev.weir.values.tree.MemoryTree;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnreadValuesTest {
  private static final String FAMILY =
      """
      == Chart.yaml
      apiVersion: v2
      name: app
      version: 1.0.0
      dependencies:
        - {name: db, version: 1.0.0, alias: store, condition: "store.enabled,features.store", tags: [data], import-values: [shared]}
        - {name: lib, version: 1.0.0}
        - {name: absent, version: 1.0.0}
      == values.yaml
      store: {enabled: false}
      == templates/a.yaml
      {{ include "lib.name" . }}{{ include "db.host" .Subcharts.store }}
      == charts/lib/templates/_a.tpl
      {{ define "lib.name" }}{{ .Values.fullname }}{{ end }}
      == charts/db/values.yaml
      exports: {shared: {imported: 1}}
      auth: {user: a}
      == charts/db/templates/a.yaml
      {{ define "db.host" }}{{ .Values.host }}{{ end }}{{ .Values.auth.password }}
      """;

  /** Each unread key as {@code path>suggestion}. */
  private static String unread(String files, String values) {
    Chart chart =
        ChartLoader.fromFolder(MemoryTree.ofText(Charts.files(files)), "", Limits.DEFAULT);
    return UnreadValues.of(chart, HelmValues.read(values.getBytes(UTF_8), "v", Limits.DEFAULT))
        .stream()
        .map(key ->
            textOf(key.path())
                + key.nearMiss()
                    .or(() -> key.elsewhere().map(UnreadValuesTest::textOf))
                    .map(meant -> ">" + meant)
                    .orElse(""))
        .collect(joining(" "));
  }

  private static String textOf(List<UnreadValues.Step> path) {
    return path.stream().map(UnreadValues.Step::name).collect(joining("."));
  }

  private static String template(String text) {
    return "== templates/a.yaml\n" + text + "\n";
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{{ .Values.web.port }}",
        "{{ if false }}{{ .Values.web.port }}{{ end }}",
        "{{ with .Values.web }}{{ .port }}{{ end }}",
        "{{ with .Values.off }}{{ else }}{{ $.Values.web.port }}{{ end }}",
        "{{ $w := dict }}{{ if .Values.off }}{{ $w = .Values.web }}{{ end }}{{ $w.port }}",
        "{{ index .Values `web` `port` }}",
        "{{ get (.Values.web | default dict) `port` }}",
        "{{ dig `web` `port` 80 .Values.AsMap }}",
        "{{ if hasKey .Values.web `port` }}{{ end }}",
        "{{ pluck `port` .Values.web | first }}",
        "{{ (required `!` .Values.web).port }}",
        "{{ (ternary .Values.web dict true).port }}",
        "{{ (merge (dict `a` 1) (deepCopy .Values.web)).port }}",
        "{{ range list `web` `api` }}{{ (index $.Values .).port }}{{ end }}",
        "{{ $at := .Values }}{{ range list `web` }}{{ $at = get $at . }}{{ end }}{{ $at.port }}",
        "{{ define `t` }}{{ .port }}{{ end }}{{ template `t` .Values.web }}",
        "{{ define `t` }}{{ .root.Values.web.port }}{{ end }}{{ include `t` (dict `root` $) }}",
        "{{ define `t` }}{{ (index . 1).port }}{{ end }}{{ include `t` (list $ .Values.web) }}",
        "{{ define `t` }}{{ .Values.web.port }}{{ include `t` . }}{{ end }}{{ include `t` . }}",
        "{{ define `app.t` }}{{ .Values.web.port }}{{ end }}{{ include (printf `%s.t` .Chart.Name) . }}",
        "{{ tpl `{{ .Values.web.port }}` . }}",
        "{{ tpl .Values.url . }}\n== values.yaml\nurl: '{{ .Values.web.port }}'",
        "{{ tpl (.Files.Get `f`) . }}\n== f\n{{ .Values.web.port }}",
        "== values.yaml\nweb: {port: 80}",
        "== values.schema.json\n{\"properties\":{\"web\":{\"allOf\":[{\"$ref\":\"#/$defs/w\"}]}},\"$defs\":{\"w\":{\"properties\":{\"port\":{}}}}}"
      })
  void tellsAKeyThatIsReadOrDeclaredFromItsMisspelling(String use) {
    assertThat(unread(template(use), "web: {port: 1}")).isEmpty();
    assertThat(unread(template(use), "web: {prot: 1}")).isEqualTo("web.prot>port");
    assertThat(unread(template(use), "wbe: {port: 1}")).isEqualTo("wbe>web");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{{ toYaml .Values.web }}",
        "{{ .Values.web }}",
        "{{ if .Values.off }}{{ with .Values.web }}{{ toJson . }}{{ end }}{{ end }}",
        "{{ range $k, $v := .Values.web }}{{ $k }}{{ end }}",
        "{{ keys .Values.web }}",
        "{{ index .Values.web .Release.Name }}",
        "{{ tpl .Values.text .Values.web }}",
        "{{ tpl .Values.text (dict `web` .Values.web) }}",
        "{{ omit .Values.web `port` | toYaml }}",
        "{{ $all := dict }}{{ $_ := merge $all .Values.web }}{{ toYaml $all }}",
        "{{ $all := dict }}{{ $_ := set $all `w` .Values.web }}{{ toYaml $all }}",
        "{{ $all := list }}{{ range until 2 }}{{ $all = append $all $.Values.web }}{{ end }}{{ toYaml $all }}",
        "{{ $_ := set . `Values` (mergeOverwrite (deepCopy .Values) dict) }}",
        "{{ include .Values.name . }}",
        "{{ .Values.YAML }}",
        "{{ define `t` }}{{ include `t` (dict `in` .) }}{{ end }}{{ include `t` .Values.web }}",
        "{{ unclosed",
        "\n== values.schema.json\n{\"properties\":{\"web\":{\"additionalProperties\":{\"type\":\"number\"}}}}",
        "\n== values.schema.json\n{\"$ref\":\"https://example.com/s.json\",\"properties\":{\"web\":{\"$ref\":\"https://example.com/w.json\"}}}"
      })
  void isQuietWhereAnyKeyMayMatter(String use) {
    assertThat(unread(template("{{ .Values.web.port }}" + use), "web: {prot: 1}")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      emptyValue = "",
      textBlock =
          """
          {nonsense: true}                                          ~ nonsense
          {tag: '2'}                                                ~ tag>image.tag
          {image: {replicas: 2}}                                    ~ image.replicas>replicas
          {hosts: [{name: a}, {nmae: b, comment: c}]}               ~ hosts.1.nmae>name
          {users: {ann: {role: a}, bob: {roel: b, note: c}}}        ~ users.bob.roel>role
          {gone: null, imgae: null}                                 ~ imgae>image
          {flag: {anything: 1}}                                     ~ ''
          {text: '{{ .Values.mine }}', mine: a}                     ~ ''
          {x-image: {tag: a}, .image: a, _image: a}                 ~ ''
          {version: &v '2', image: {tag: *v}}                       ~ ''
          {common: {one: &h {name: a}}, hosts: [*h]}                ~ ''
          {base: &b {name: a}, hosts: [{<<: *b, port: 1}]}          ~ ''
          {extra: {enabled: true}, flag: {enabled: true}}           ~ extra
          """)
  void judges(String values, String expected) {
    String chart =
        template(
                """
                {{ .Values.image.tag }}{{ .Values.replicas }}{{ if .Values.flag }}{{ end }}{{ tpl .Values.text . }}
                {{ range .Values.hosts }}{{ .name }}{{ .port }}{{ end }}{{ range .Values.users }}{{ .role }}{{ end }}\
                """)
            + "== values.yaml\nimage: {tag: '1'}\n";

    assertThat(unread(chart, values)).isEqualTo(expected);
  }

  @Test
  void knowsWhatSubchartsAndHelmItselfRead() {
    assertThat(
            unread(
                FAMILY,
                """
                global: {any: 1}
                tags: {data: true}
                features: {store: true}
                fullname: a
                imported: 2
                absent: {any: 1}
                store: {enabled: true, host: h, global: {other: 1}, auth: {user: u, password: p}}
                """))
        .isEmpty();
  }

  @Test
  void judgesTheKeysOfASubchartThatIsSwitchedOff() {
    assertThat(unread(FAMILY, "{store: {enabeld: true, auth: {pasword: p}}, db: {enabled: true}}"))
        .isEqualTo("store.enabeld>enabled store.auth.pasword>password db");
  }

  @Test
  void givesUpOnCallsThatMultiplyWithoutEnd() {
    String levels =
        IntStream.range(0, 22)
            .mapToObj(i ->
                "{{ define `t%d` }}{{ include `t%d` (dict `a` .) }}{{ include `t%2$d` (dict `b` .) }}{{ end }}"
                    .formatted(i, i + 1))
            .collect(joining());

    assertThat(unread(template(levels + "{{ if false }}{{ include `t0` . }}{{ end }}"), "a: 1"))
        .isEmpty();
  }
}
