package dev.weir.features.hydrate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.Programs;
import dev.weir.values.yaml.Yaml;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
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

  private static final String CONFIG_MAP = "rendered/greeter/configmap_public.yaml";
  private static final String PUBLIC =
      "{apiVersion: v1, kind: ConfigMap, metadata: {name: public}, data: {id: {{ %s | toJson }} }}\n---\n";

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
        "randAlphaNum 24 | lower",
        "randBytes 24 | replace `/` `_`",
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
  void aPasswordStaysWhenTheChartBeginsOrCeasesToWriteItsNamespace() {
    secretOf(PASSWORD);
    String password = hydrated(fleet).path("password").asText();

    for (String metadata : List.of("{name: login, namespace: shop}", "{name: login}")) {
      fleet.write(
          TEMPLATE,
          "apiVersion: v1\nkind: Secret\nmetadata: " + metadata + "\nstringData:\n  " + PASSWORD);

      assertThat(fleet.hydrate().err()).doesNotContain("dropped");
      assertThat(fleet.files().entrySet())
          .filteredOn(file -> file.getKey().endsWith("secret_login.yaml"))
          .singleElement()
          .matches(file ->
              file.getValue().contains(password)
                  && file.getKey().contains("shop") == metadata.contains("shop"));
    }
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
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: c{{ randAlphaNum 9 | lower }} }, data: {at: '{{ now }}'}}");
    fleet.hydrate().ok();

    assertThat(fleet.hydrate().ok()).isEmpty();
    assertThat(fleet.files().get("manifests/edge/kpt-00-greeter.yaml")).doesNotContain("1970-");
  }

  @Test
  void aCertificateIsValidTodayAndIsReplacedTogetherWithItsAuthority()
      throws GeneralSecurityException {
    secretOf(
        """
        {{- $ca := genCA "ca" 30 }}
        ca: {{ $ca.Cert | toJson }}
        leaf: {{ (genSignedCert .Values.audience nil nil 30 $ca).Cert | toJson }}
        token: {{ randAlphaNum 24 | sha256sum | quote }}
        """);
    JsonNode before = hydrated(fleet);

    fleet.edit("packages/greeter/Kptfile", "audience: fleet", "audience: all");
    assertThat(fleet.hydrate().err()).contains("/stringData/ca gets a new value");
    JsonNode after = hydrated(fleet);

    assertThat(after.path("token")).isEqualTo(before.path("token"));
    X509Certificate leaf = certificate(after.path("leaf"));
    leaf.checkValidity();
    leaf.verify(certificate(after.path("ca")).getPublicKey());
    assertThat(leaf.getSubjectX500Principal().getName()).isEqualTo("CN=all");
  }

  private static X509Certificate certificate(JsonNode pem) throws CertificateException {
    return (X509Certificate)
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(pem.asText().getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource({"89, true", "91, false"})
  void aCertificateIsRenewedInTheLastTenthOfItsLife(int day, boolean kept) {
    secretOf("ca: {{ (genCAWithKey `ca` 100 (genPrivateKey `ecdsa`)).Cert | toJson }}");
    fleet.hydrate().ok();
    fleet.write(
        LOCK,
        Pattern.compile("renewal: \"?([^\"\n]+)\"?")
            .matcher(fleet.files().get(LOCK))
            .replaceAll(
                hit -> "renewal: " + Instant.parse(hit.group(1)).minus(Duration.ofDays(day))));
    String before = fleet.files().get(SECRET);

    fleet.hydrate().ok();

    assertThat(fleet.files().get(SECRET).equals(before)).isEqualTo(kept);
  }

  @Test
  void aPasswordStaysInItsFieldWhenAChartEditsItsLineAndAddsALikeCall() {
    secretOf("password: {{ randAlphaNum 24 }}");
    JsonNode before = hydrated(fleet);

    secretOf("password: {{ .Values.pw | default (randAlphaNum 24) | quote }}");
    fleet.write(TEMPLATE, PUBLIC.formatted("randAlphaNum 24") + fleet.files().get(TEMPLATE));

    assertThat(hydrated(fleet)).isEqualTo(before);
    assertThat(fleet.files().get(CONFIG_MAP)).doesNotContain(before.path("password").asText());
  }

  @Test
  void anotherReleaseInheritsNothingAndTheLossIsReported() {
    secretOf(PASSWORD);
    fleet.edit(TEMPLATE, "name: login", "name: '{{ .Release.Name }}'");
    fleet.hydrate().ok();
    String file = "rendered/greeter/secret_greeter.yaml";
    String password =
        Yaml.KUBECTL.first(fleet.files().get(file), file).at("/stringData/password").asText();

    fleet.edit("packages/greeter/chart.yaml", "releaseName: greeter", "releaseName: other");
    fleet.write(
        "overlays/edge/greeter/kustomization.yaml", "resources: [../../../rendered/greeter]");

    assertThat(fleet.hydrate().err()).contains(file + ": /stringData/password is no longer");
    assertThat(fleet.files().values()).noneMatch(text -> text.contains(password));
  }

  @Test
  void valuesInListsAndInOneTextStayWithTheirNames() {
    String template =
        """
        apiVersion: example.com/v1
        kind: Thing
        metadata: {name: a}
        env:
        {{- range .Values.names }}
        - {name: {{ . }}, value: "{{ . }}={{ randAlphaNum 24 | lower }}"}
        {{- end }}
        args:
        {{- range .Values.names }}
        - --{{ . }}={{ randAlphaNum 24 }}
        {{- end }}
        unnamed:
        {{- range .Values.names }}
        - {{ . }}={{ randAlphaNum 24 }}
        {{- end }}
        config: |
        {{- range .Values.names }}
          {{ . }}={{ randAlphaNum 24 }}
        {{- end }}
        """;
    fleet.write(TEMPLATE, template);
    fleet.write(CHART + "values.yaml", "names: [bob, eve]");
    fleet.hydrate().ok();
    List<String> before = assignments();

    fleet.write(CHART + "values.yaml", "names: [ann, eve, bob]");
    fleet.hydrate().ok();

    assertThat(before).hasSize(8);
    assertThat(assignments()).hasSize(12).containsAll(before);
    assertThat(fleet.hydrate("--check")).isEqualTo(new Programs.Result(0, "", ""));
  }

  private List<String> assignments() {
    return Pattern.compile("\\w+=\\w{24}")
        .matcher(fleet.files().get("rendered/greeter/thing_a.yaml"))
        .results()
        .map(MatchResult::group)
        .toList();
  }

  @Test
  void fieldsThatShareAPasswordStillAgreeAfterAChange() {
    String fields = "{{- $p := randAlphaNum 24 }}\npassword: {{ $p }}\nhash: {{ bcrypt $p }}\n";
    secretOf(fields);
    JsonNode before = hydrated(fleet);

    secretOf(fields + "url: {{ printf `db://%s@host` $p | b64enc }}");
    assertThat(fleet.hydrate().err()).contains("/stringData/url is new");
    JsonNode after = hydrated(fleet);

    assertThat(after.path("hash")).isEqualTo(before.path("hash"));
    assertThat(new String(Base64.getDecoder().decode(after.path("url").asText()), UTF_8))
        .isEqualTo("db://" + before.path("password").asText() + "@host");
  }

  @Test
  void aChecksumAndAHashFollowTheirInputAndTakeNoPasswordWithThem() {
    fleet.write(
        TEMPLATE,
        """
        {{- $token := randAlphaNum 24 | sha256sum }}
        apiVersion: v1
        kind: Secret
        metadata:
          name: login
          annotations: {checksum: {{ print $token .Values.audience | sha256sum | quote }} }
        stringData:
          token: {{ $token | quote }}
          hash: {{ htpasswd "u" .Values.audience }}
        """);
    JsonNode before = hydrated(fleet);

    fleet.edit("packages/greeter/Kptfile", "audience: fleet", "audience: all");

    assertThat(fleet.hydrate().err()).contains("checksum gets a new", "hash gets a new");
    assertThat(hydrated(fleet).path("token")).isEqualTo(before.path("token"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"randAlphaNum 32", "randAlphaNum 24 | sha256sum"})
  void aPasswordThatCannotBeKeptFailsUntilItsEntryIsRemoved(String expression) {
    secretOf(PASSWORD + "\nother: o{{ uuidv4 }}");
    JsonNode before = hydrated(fleet);
    fleet.edit(TEMPLATE, "randAlphaNum 24", expression);

    fleet.assertRefuses("the generated value of /stringData/password cannot be kept");
    fleet.write(
        LOCK, fleet.files().get(LOCK).replaceFirst("( +)/stringData/password:\n(\\1 .*\n)+", ""));

    assertThat(fleet.hydrate().err()).contains("/stringData/password gets a new random value");
    assertThat(hydrated(fleet).path("other")).isEqualTo(before.path("other"));
  }

  @Test
  void aRenamedFieldDoesNotLoseItsPasswordUnasked() {
    secretOf(PASSWORD);
    fleet.hydrate().ok();

    fleet.edit(TEMPLATE, "password:", "db-password:");

    fleet.assertRefuses("the generated value of /stringData/password cannot be kept");
  }

  @Test
  void theLockIsTheSameWhateverValuesWereDrawn() {
    secretOf("pin: {{ randNumeric 6 | quote }}\nword: {{ .Values.audience }}");
    fleet.write(TEMPLATE, PUBLIC.formatted("(genCA `ca` 0).Cert") + fleet.files().get(TEMPLATE));
    fleet.write(LOCK, "salt: same");
    fleet.write("rendered/greeter/Kptfile", "");
    Checkout stranger = copy();

    assertThat(hydrated(stranger)).isNotEqualTo(hydrated(fleet));

    assertThat(fleet.files().get(LOCK)).contains("pin").isEqualTo(stranger.files().get(LOCK));
  }

  @Test
  void aPackageThatGeneratesNothingHasNoLock() {
    secretOf("{{- $unused := list now (randAlphaNum 24) }}\npassword: hunter2");

    fleet.hydrate().ok();

    assertThat(fleet.files()).containsKey(SECRET).doesNotContainKey(LOCK);
  }

  @Test
  void valuesWithoutALockAreNeverKept() {
    secretOf(PASSWORD);
    JsonNode predictable = hydrated(fleet);
    // This line makes a release of Weir that knows no lock remove it along with the values.
    assertThat(fleet.files().get("rendered/greeter/kustomization.yaml"))
        .contains("# Also written: weir.lock");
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

    fleet.edit(SECRET, "password: p", "other: p");
    fleet.assertRefuses(SECRET + " has lost the field /stringData/password");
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
