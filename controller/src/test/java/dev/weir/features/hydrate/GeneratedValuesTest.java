package dev.weir.features.hydrate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.Programs;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.chart.ReleaseInfo;
import dev.weir.engines.template.Draw;
import dev.weir.values.yaml.Yaml;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GeneratedValuesTest {
  private static final String CHART = "packages/greeter/charts/greeter/";
  private static final String TEMPLATE = CHART + "templates/secret.yaml";
  private static final String SECRET = "rendered/greeter/secret_login.yaml";
  private static final String LOCK = "rendered/greeter/weir.lock";
  private static final String PASSWORD = "password: p{{ randAlphaNum 24 }}";

  @TempDir private Path folder;
  private Checkout fleet;

  @BeforeEach
  void copyTheSample() {
    fleet = Checkout.ofSample(folder.resolve("fleet"));
  }

  private void secretOf(String fields) {
    fleet.write(
        TEMPLATE,
        "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData:\n" + fields.indent(2));
  }

  private static JsonNode hydrated(Checkout checkout) {
    checkout.hydrate().ok();
    return Yaml.KUBECTL.first(checkout.files().get(SECRET), SECRET).path("stringData");
  }

  private Checkout copy() {
    return new Checkout(Programs.write(folder.resolve("copy"), fleet.files()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "randAlphaNum 24",
        "randAlpha 24",
        "randNumeric 24",
        "randAscii 24",
        "randBytes 24",
        "randInt 0 9000000000000000000",
        "shuffle `abcdefghijklmnopqrstuvwxyz`",
        "uuidv4",
        "randAlphaNum 24 | sha256sum",
        "bcrypt `x`",
        "htpasswd `u` (randAlpha 9)",
        "encryptAES `k` `text`",
        "genPrivateKey `ed25519`",
        "(genCA `ca` 9).Key",
        "(genSelfSignedCertWithKey `a` nil nil 9 (genPrivateKey `ecdsa`)).Cert",
        "(genSignedCertWithKey `a` nil nil 9 (genCAWithKey `ca` 9 (genPrivateKey `ecdsa`)) (genPrivateKey `ecdsa`)).Cert"
      })
  void aValueIsRandomAndThenKept(String expression) {
    secretOf("value: {{ %s | toString | toJson }}".formatted(expression));
    Checkout stranger = copy();

    JsonNode first = hydrated(fleet);

    assertThat(hydrated(stranger)).isNotEqualTo(first);
    assertThat(fleet.hydrate("--check")).isEqualTo(new Programs.Result(0, "", ""));
    assertThat(fleet.files().get(LOCK)).doesNotContain(first.path("value").asText());
    fleet.edit("packages/greeter/Kptfile", "audience: fleet", "audience: all");
    assertThat(hydrated(fleet)).isEqualTo(first);
  }

  @Test
  void aPasswordStaysWhenTheTextAroundItOrTheCallsBeforeItChange() {
    secretOf(
        """
        {{- if .Values.extra }}
        extra: p{{ randAlphaNum 24 }}
        {{- end }}
        {{- range .Values.users }}
        {{ .name }}: p{{ randAlphaNum 24 }}
        {{- end }}
        url: db://{{ randAlphaNum 24 }}@{{ .Values.host }}
        """);
    fleet.write(CHART + "values.yaml", "{host: old, users: [{name: bob}]}");
    JsonNode before = hydrated(fleet);

    fleet.write(CHART + "values.yaml", "{host: new, extra: 1, users: [{name: ann}, {name: bob}]}");
    JsonNode after = hydrated(fleet);

    assertThat(after.path("bob")).isEqualTo(before.path("bob"));
    assertThat(after.path("url").asText())
        .isEqualTo(before.path("url").asText().replace("@old", "@new"));
    assertThat(after.valueStream()).hasSize(4).doesNotHaveDuplicates();
  }

  @Test
  void aPasswordStaysWhenANewChartMovesItIntoAHelper() {
    secretOf(PASSWORD);
    JsonNode before = hydrated(fleet);

    fleet.write(CHART + "templates/_help.tpl", "{{ define `pw` }}p{{ randAlphaNum 24 }}{{ end }}");
    secretOf("password: {{ include `pw` . | quote }}");

    assertThat(hydrated(fleet)).isEqualTo(before);
    assertThat(fleet.hydrate().ok()).isEmpty();
  }

  @Test
  void aRandomNameAndTheTimeAreKeptToo() {
    fleet.write(
        TEMPLATE,
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: c{{ randNumeric 9 }} }, data: {at: '{{ now }}'}}");
    fleet.hydrate().ok();

    assertThat(fleet.hydrate().ok()).isEmpty();
    assertThat(fleet.files().get("manifests/edge/kpt-00-greeter.yaml")).doesNotContain("1970-");
  }

  @Test
  void aCertificateIsValidTodayAndANewNameKeepsItsAuthority() throws CertificateException {
    secretOf(
        """
        {{- $ca := genCA "ca" 30 }}
        ca: {{ $ca.Cert | toJson }}
        leaf: {{ (genSignedCert .Values.audience nil nil 30 $ca).Cert | toJson }}
        """);
    JsonNode before = hydrated(fleet);

    fleet.edit("packages/greeter/Kptfile", "audience: fleet", "audience: all");
    JsonNode after = hydrated(fleet);

    assertThat(after.path("ca")).isEqualTo(before.path("ca"));
    X509Certificate leaf =
        (X509Certificate)
            CertificateFactory.getInstance("X.509")
                .generateCertificate(
                    new ByteArrayInputStream(after.path("leaf").asText().getBytes(UTF_8)));
    leaf.checkValidity();
    assertThat(leaf.getSubjectX500Principal().getName()).isEqualTo("CN=all");
  }

  @ParameterizedTest
  @CsvSource({"89, old", "91, new"})
  void aCertificateIsRenewedInTheLastTenthOfItsLife(int day, String expected) {
    KeptValues first = new KeptValues(KubeJson.object(), Instant.EPOCH);
    certificate(first, "old");

    KeptValues later = new KeptValues(first.json(), Instant.EPOCH.plus(Duration.ofDays(day)));

    assertThat(certificate(later, "new")).containsExactly(expected);
  }

  private static List<String> certificate(KeptValues kept, String fresh) {
    Draw draw =
        new Draw(List.of("genCA"), "a", List.of(), List.of(), Optional.of(Duration.ofDays(100)));
    return kept.supplyTo(
        given -> given.apply(ReleaseInfo.install("r", "n")).draw(() -> draw, () -> List.of(fresh)));
  }

  @Test
  void valuesWithoutALockAreNeverKept() {
    secretOf(PASSWORD);
    JsonNode predictable = hydrated(fleet);
    fleet.remove(LOCK);

    assertThat(fleet.hydrate("--check").exit()).isEqualTo(1);
    fleet.assertRefuses("anyone can predict", "--from-rendered");
    assertThat(fleet.hydrate().err()).contains(SECRET, "treat them as predictable");
    assertThat(hydrated(fleet)).isNotEqualTo(predictable);
  }

  @Test
  void nothingReplacesAPasswordByAccident() {
    secretOf(PASSWORD);
    JsonNode first = hydrated(fleet);
    Map<String, String> files = fleet.files();

    assertThat(fleet.hydrate("--clean").err()).contains("rendered/greeter: is kept");
    assertThat(hydrated(fleet)).isEqualTo(first);

    fleet.edit(SECRET, "password: p", "password: q");
    fleet.assertRefuses("a generated field was edited in " + SECRET);
    fleet.remove(SECRET);
    fleet.assertRefuses(SECRET + " is missing");
    fleet.write(SECRET, files.get(SECRET));
    fleet.write(LOCK, "<<<<<<< ours\n" + files.get(LOCK));
    fleet.assertRefuses(LOCK + ": is damaged");
    fleet.write(LOCK, files.get(LOCK));

    Programs.run(fleet.root(), "mv", "packages/greeter", "packages/hello").ok();
    fleet.assertRefuses("if it was renamed, move the folder to rendered/hello");
  }
}
