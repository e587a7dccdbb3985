package dev.weir.features.preview;

import static dev.weir.features.preview.Repo.configMap;
import static dev.weir.features.preview.Repo.kustomization;
import static dev.weir.features.preview.Repo.object;
import static dev.weir.features.preview.Repo.release;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Programs;
import dev.weir.engines.sops.RealSops;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretsTest {
  @TempDir Path folder;
  private Repo repo;

  @BeforeEach
  void create() {
    repo = Repo.in(folder);
  }

  private static final String FROM_SECRET =
      "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}";

  private void writeWith(String password, int pin) {
    repo.write(
            "cluster/all.yaml",
            kustomization("apps", FROM_SECRET),
            object(
                "Secret",
                "vars",
                "stringData: {password: %s, user: web, pin: '%d'}".formatted(password, pin)),
            object(
                "Secret",
                "values",
                "stringData: {values.yaml: '{token: t%s, pin: %d}'}".formatted(password, pin)))
        .write(
            "apps/a.yaml",
            configMap(
                "direct",
                "url: 'user=app;password=${password};db=shop', loud: '${password^^}', part: 'x${password:0:5}', image: web"),
            object("Service", "port", "spec: {ports: [{port: '${pin}'}]}"),
            release(
                "web",
                "values: {password: '${password}', size: 2}\nvaluesFrom: [{kind: Secret, name: values}]"))
        .chart(
            "web",
            "token: none",
            configMap(
                "chart",
                "a: {{ printf \"u:%s\" .Values.password | b64enc }}, b: {{ .Values.token | upper }}, c: 'p{{ .Values.pin }}', size: '{{ .Values.size }}'"));
  }

  private static void assertHides(Programs.Result result, String... passwords) {
    for (String password : passwords) {
      assertThat(result.out() + result.err())
          .doesNotContainIgnoringCase(password.substring(0, 5))
          .doesNotContain(base64(password), base64("u:" + password), "4711", "4712");
    }
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  @Test
  void masksWhateverASecretWentIntoAndNothingElse() {
    writeWith("hunter2-zebra", 4711);

    Programs.Result result = repo.render();

    assertHides(result, "hunter2-zebra");
    assertThat(result.ok())
        .contains(
            "url: user=app;password=***;db=shop",
            "image: web",
            "size: \"2\"",
            "port: '***'",
            "a: '***'");
  }

  @Test
  void aChangedSecretShowsAsChangedAndNoMore() {
    writeWith("hunter2-zebra", 4711);
    repo.commit();
    writeWith("quokka-9-lives", 4712);

    for (String format : List.of("text", "markdown", "json")) {
      assertHides(repo.diff("-o", format), "hunter2-zebra", "quokka-9-lives");
    }
    assertThat(repo.diff().out())
        .contains(
            "    data.password\n-     *** (before)\n+     *** (after)\n",
            "changed ConfigMap/ops/chart",
            "changed Service/ops/port")
        .doesNotContain("data.user");
  }

  @Test
  void aFailureDoesNotQuoteASecret() {
    writeWith("hunter2-zebra", 4711);

    for (String value :
        List.of(".Values.password", ".Values.token", "(.Values.password | upper)")) {
      Programs.Result result =
          repo.chart("web", "", "{{ fail (printf \"bad %s\" " + value + ") }}").render();

      assertThat(result.err()).contains("fault: HelmRelease/ops/web", "bad ");
      assertHides(result, "hunter2-zebra");
    }
  }

  @Test
  void valuesTellWhereEachCameFromAndMaskSecretsUnlessAsked() {
    writeWith("hunter2-zebra", 4711);
    List<String> command = List.of("values", "ops/web");

    assertHides(repo.weir(command), "hunter2-zebra");
    assertThat(repo.weir(command).ok())
        .contains(
            "password: *** ", "size: 2 ", "token: *** ", "# Secret/ops/values, key values.yaml");
    assertThat(repo.weir(command, "--show-secrets").ok())
        .contains("password: \"hunter2-zebra\"", "pin: 4711");
  }

  @Test
  void anEncryptedSecretIsUnresolvedWithoutItsKeyYetItsChangeShows() throws IOException {
    RealSops sops = RealSops.withNewKey(Files.createDirectory(folder.resolve("sops")));
    Function<String, String> encrypted =
        password ->
            sops.encrypt(
                "s.yaml",
                object("Secret", "vars", "stringData: {password: " + password + "}"),
                "--encrypted-regex=^stringData$");
    repo.write(
            "cluster/all.yaml",
            kustomization("apps", FROM_SECRET),
            kustomization("keys", "decryption: {provider: sops}"))
        .write("apps/a.yaml", configMap("a", "url: 'user=app;password=${password};db=shop'"))
        .write("keys/s.yaml", encrypted.apply("hunter2-zebra"))
        .commit();
    String key =
        "--decryption-key=" + Files.writeString(folder.resolve("key.agekey"), sops.identity());

    assertThat(repo.render().ok()).contains("user=app;password=UNRESOLVED_password;db=shop");
    assertThat(repo.render().err())
        .contains(
            "unresolved: Kustomization/ops/keys: keys/s.yaml:1: Secret/ops/vars is encrypted");
    assertThat(repo.render(key, "--strict").ok())
        .contains("user=app;password=***;db=shop", "name: vars")
        .doesNotContain("hunter2");
    repo.write("keys/s.yaml", encrypted.apply("quokka-9-lives"));
    assertThat(repo.diff().out()).contains("changed Secret/ops/vars").doesNotContain("ENC[");
    assertHides(repo.diff(key), "hunter2-zebra", "quokka-9-lives");
    assertThat(repo.write("cluster/all.yaml", kustomization("keys", "")).render().err())
        .startsWith("fault: ")
        .contains("set spec.decryption");
  }

  @Test
  void anObjectThatOnlyTheRealSecretGivesIsMaskedWhole() {
    writeWith("hunter2-zebra", 4711);
    String loud = configMap("loud", "a: {{ .Values.password | upper }}, b: 'x{{ .Values.pin }}y'");

    for (String template :
        List.of(
            "{{ if hasPrefix \"hun\" .Values.password }}\n" + loud + "{{ end }}",
            "{{ if not (hasPrefix \"hun\" .Values.password) }}{{ fail \"no\" }}{{ end }}\n"
                + loud)) {
      Programs.Result result = repo.chart("web", "", template).render();

      assertHides(result, "hunter2-zebra");
      assertThat(result.ok()).contains("name: loud");
    }
  }

  @Test
  void whatSopsDecryptsInAReleaseOrAPatchIsFollowedLikeASecret() throws IOException {
    RealSops sops = RealSops.withNewKey(Files.createDirectory(folder.resolve("sops")));
    String values = "values: {file: hunter2.json, pin: 4711, json: '{\"k\": \"quokka\"}'}";
    repo.write("cluster/all.yaml", kustomization("apps", "decryption: {provider: sops}"))
        .write(
            "apps/kustomization.yaml",
            "{resources: [web.yaml, plain.yaml], patches: [{path: patch.yaml}], secretGenerator: [{name: made, namespace: ops, envs: [s.env]}]}")
        .write(
            "apps/web.yaml",
            sops.encrypt("w.yaml", release("web", values), "--encrypted-regex=^values$"))
        .write("apps/plain.yaml", configMap("plain", "open: visible"))
        .write(
            "apps/patch.yaml",
            sops.encrypt(
                "p.yaml", configMap("plain", "more: wombat.yaml"), "--encrypted-regex=^data$"))
        .write("apps/s.env", sops.encrypt("s.env", "user=plain\n"))
        .chart(
            "web",
            "",
            configMap(
                "out",
                "a: {{ .Values.file | upper }}, b: 'x{{ .Values.pin }}y', c: {{ (fromJson .Values.json).k | upper }}"));

    Programs.Result result =
        repo.render(
            "--decryption-key=" + Files.writeString(folder.resolve("key.agekey"), sops.identity()));

    assertHides(result, "hunter2", "quokka", "wombat");
    assertThat(result.ok())
        .contains("open: visible", "name: plain", "name: made-", "interval: 1h", "name: out");
    assertThat(repo.render().err())
        .contains("unresolved: HelmRelease/ops/web")
        .doesNotContain("fault");
  }

  @Test
  void rendersAReleaseWithEncryptedValuesWithoutTheKey() throws IOException {
    RealSops sops = RealSops.withNewKey(Files.createDirectory(folder.resolve("sops")));
    String values = "values: {db: {password: hunter2}, hosts: [wombat], size: 1}";
    String encrypted =
        sops.encrypt("w.yaml", release("web", values), "--encrypted-regex=^(password|hosts)$");
    String data =
        "a: {{ .Values.db.password | quote }}, b: {{ first .Values.hosts | quote }}, c: 'x{{ .Values.size }}'";
    repo.write("cluster/all.yaml", kustomization("apps", "decryption: {provider: sops}"))
        .write("apps/web.yaml", encrypted)
        .chart("web", "", configMap("out", data))
        .commit();

    assertThat(repo.render().ok())
        .contains("a: UNRESOLVED_password", "b: UNRESOLVED_hosts", "c: x1");

    repo.write("apps/web.yaml", encrypted.replace("size: 1", "size: 2"));
    assertThat(repo.diff().out()).contains("ConfigMap/ops/out", "x2");

    repo.write("cluster/all.yaml", kustomization("apps", ""));
    assertThat(repo.render().err()).contains("set spec.decryption");
  }

  @Test
  void aQuotedNoBreakSpaceSurvivesSopsAndASecondBuild() throws IOException {
    RealSops sops = RealSops.withNewKey(Files.createDirectory(folder.resolve("sops")));
    String data = "prefix: \"CHF\u00A0\", five: \"5\u00A0\"";
    repo.write("cluster/all.yaml", kustomization("apps", "decryption: {provider: sops}"))
        .write(
            "apps/kustomization.yaml",
            """
            resources: [web.yaml, ../plain]
            patches: [{path: patch.yaml}]
            secretGenerator:
            - {name: v, namespace: ops, files: [values.yaml], options: {disableNameSuffixHash: true}}
            """)
        .write("apps/web.yaml", release("web", "valuesFrom: [{kind: Secret, name: v}]"))
        .write("apps/values.yaml", sops.encrypt("v.yaml", "{" + data + "}"))
        .write(
            "apps/patch.yaml",
            sops.encrypt("p.yaml", configMap("plain", data), "--encrypted-regex=^data$"))
        .write("plain/kustomization.yaml", "resources: [a.yaml]")
        .write("plain/a.yaml", configMap("plain", data))
        .chart("web", "", configMap("out", "a: {{ .Values.prefix | quote }}"));
    String built = Programs.weir("build", repo.root() + "/plain").ok();
    repo.write("plain/a.yaml", built);

    assertThat(Programs.weir("build", repo.root() + "/plain").ok()).isEqualTo(built);
    assertThat(
            repo.render(
                    "--strict",
                    "--decryption-key="
                        + Files.writeString(folder.resolve("key.agekey"), sops.identity()))
                .ok())
        .contains("name: out");
  }
}
