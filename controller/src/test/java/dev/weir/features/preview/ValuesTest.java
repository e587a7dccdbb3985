package dev.weir.features.preview;

import static dev.weir.features.preview.Repo.kustomization;
import static dev.weir.features.preview.Repo.object;
import static dev.weir.features.preview.Repo.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Programs;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ValuesTest {
  @TempDir Path folder;
  private Repo repo;

  @BeforeEach
  void create() {
    repo = Repo.in(folder);
  }

  @Test
  void namesTheFileAndLineOfEachValueAndOfWhatItOverrode() {
    repo.write("cluster/all.yaml", kustomization("apps", ""))
        .write(
            "apps/kustomization.yaml",
            """
            namespace: ops
            resources: [web.yaml]
            configMapGenerator: [{name: base, files: [values.yaml], options: {disableNameSuffixHash: true}}]
            """)
        .write("apps/values.yaml", "# Shared\nreplicas: 2\nimage:\n  tag: '2.0'\n")
        .write(
            "apps/web.yaml",
            release(
                "web",
                "valuesFrom: [{kind: ConfigMap, name: base}, {kind: ConfigMap, name: site}]\nvalues:\n  replicas: 4"),
            object("ConfigMap", "site", "data:\n  values.yaml: |\n    hosts: [a]\n    replicas: 3"))
        .chart("web", "replicas: 1\nimage:\n  name: nginx\n  tag: '1.0'\nhosts: [x, y]\n", "");

    assertThat(repo.weir(List.of("values", "ops/web")).ok().replaceAll(" +#", " #"))
        .isEqualTo(
            """
            hosts[0]: "a" # ConfigMap/ops/site, key values.yaml (apps/web.yaml:17); overrides "x" from chart default (web/values.yaml:5)
            image.name: "nginx" # chart default (web/values.yaml:3)
            image.tag: "2.0" # ConfigMap/ops/base, key values.yaml (apps/values.yaml:4); overrides "1.0" from chart default (web/values.yaml:4)
            replicas: 4 # inline (apps/web.yaml:10); overrides 3 from ConfigMap/ops/site, key values.yaml (apps/web.yaml:18), \
            2 from ConfigMap/ops/base, key values.yaml (apps/values.yaml:2), 1 from chart default (web/values.yaml:1)
            """);
    assertThat(repo.weir(List.of("values", "ops/web"), "--no-defaults").ok())
        .contains("image.tag")
        .doesNotContain("image.name");
    assertThat(repo.weir(List.of("values", "ops/wbe")).err())
        .contains("(did you mean \"ops/web\"?)");
  }

  @Test
  void warnsOfAnUnreadKeyWithItsLineAndKeepsASecretsKeysToItself() {
    repo.write("cluster/all.yaml", kustomization("apps", ""))
        .write(
            "apps/web.yaml",
            release(
                "web",
                """
                valuesFrom:
                  - {kind: ConfigMap, name: site}
                  - {kind: Secret, name: db, valuesKey: password, targetPath: auth.password}
                  - {kind: Secret, name: db}
                values:
                  persistance: true\
                """),
            object("ConfigMap", "site", "data:\n  values.yaml: |\n    auth:\n      colour: red"),
            object(
                "Secret",
                "db",
                "stringData: {password: 'abc,hunter2=x', values.yaml: 'auth: {usre: ann}'}"))
        .chart("web", "persistence: false\nauth: {user: '', password: ''}\n", "");

    Programs.Result result = repo.render();

    assertThat(result.exit()).isZero();
    assertThat(result.err())
        .contains(
            "warning: HelmRelease/ops/web: apps/web.yaml:13: no template of the chart web reads the value persistance (did you mean \"persistence\"?)",
            "apps/web.yaml:21: no template of the chart web reads the value auth.colour; correct",
            "reads the value auth.usre (did you mean \"user\"?)",
            "reads the value ***; correct the targetPath, or set literal: true")
        .doesNotContain("hunter2");
    assertThat(repo.weir(List.of("values", "ops/web")).out())
        .contains("auth.password: ***", "***: ***")
        .doesNotContain("hunter2");
  }

  @Test
  void followsValuesThroughTheReleasesThatRenderThem() {
    repo.write("cluster/all.yaml", kustomization("apps", ""))
        .write(
            "apps/top.yaml",
            release(
                "top",
                "values:\n  site:\n    tag: '2.0'\n    other: '2.0'\n    debug: true\n    quiet: true\n    size: 3"))
        .chart(
            "top",
            "domain: example.com\n",
            release(
                "mid", "values: {{ merge (dict `domain` .Values.domain) .Values.site | toJson }}"))
        .chart(
            "mid",
            "mode: fast\n",
            release(
                    "web",
                    """
                    valuesFrom: [{kind: ConfigMap, name: web}, {kind: Secret, name: web, valuesKey: t, targetPath: token}]
                    values:
                      verbose: {{ .Values.debug }}
                      args: [{{ if .Values.quiet }}a, {{ end }}b, c]
                      fixed: '2.0'
                      mode: {{ if eq .Values.mode `fast` }}f{{ else }}s{{ end }}
                      image: {{ .Values.domain }}/web:{{ .Values.tag }}\
                    """)
                + object("ConfigMap", "web", "data:\n  values.yaml: 'replicas: {{ .Values.size }}'")
                + object("Secret", "web", "data: {t: {{ print `t` .Values.other | b64enc }}}"))
        .chart("web", "", "");

    String mid = "inline (mid/templates/all.yaml)";
    String top = "of mid: inline (top/templates/all.yaml) <-";
    assertThat(
            repo.weir(List.of("values", "ops/web"))
                .out()
                .replaceAll(" +#", " #")
                .replace("HelmRelease/ops/", ""))
        .isEqualTo(
            """
            args[0]: "a" # %1$s
            args[1]: "b" # %1$s
            args[2]: "c" # %1$s
            fixed: "2.0" # %1$s
            image: "example.com/web:2.0" # %1$s <- [domain %2$s domain of top: chart default (top/values.yaml:1) | \
            tag %2$s site.tag of top: inline (apps/top.yaml:10)]
            mode: "f" # %1$s <- mode of mid: chart default (mid/values.yaml:1)
            replicas: 3 # ConfigMap/ops/web, key values.yaml (mid/templates/all.yaml) <- size %2$s site.size of top: inline (apps/top.yaml:14)
            token: *** # Secret/ops/web, key t (mid/templates/all.yaml) <- other %2$s site.other of top: inline (apps/top.yaml:11)
            verbose: true # %1$s <- debug %2$s site.debug of top: inline (apps/top.yaml:12)
            """
                .formatted(mid, top));
  }
}
