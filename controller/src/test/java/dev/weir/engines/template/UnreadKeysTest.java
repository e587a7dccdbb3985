package dev.weir.engines.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.security.cert.CertificateFactory;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A key or certificate is made only when it is read, and no template can tell. */
class UnreadKeysTest {
  private static final String MAKE =
      "{{ $ca := genCA `ca` 1 }}{{ $c := genSignedCert `c` nil (list `a.example`) 1 $ca }}";

  private static Render render(String template) {
    Surroundings secure =
        Surroundings.offline(InstantSource.fixed(Instant.EPOCH), new SecureRandom());
    return Samples.render(secure, Limits.DEFAULT, template);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "old",
        "{{ `old` | default $c.Key }}",
        "{{ ternary `old` ($c.Cert | b64enc) true }}",
        "{{ $key := b64enc $c.Key }}{{ $key = `old` }}{{ $key }}",
        "{{ define `t` }}{{ or .found .new }}{{ end }}{{ include `t` (dict `new` $c.Cert `found` `old`) }}",
        "{{ $all := list $ca $c (genSelfSignedCert `s` nil nil 1) }}{{ if $c }}old{{ end }}",
        "{{ $key := genPrivateKey `rsa` }}{{ $hash := htpasswd `u` `p` }}{{ default (bcrypt `p`) `old` }}"
      })
  void drawsNothingForWhatIsDiscarded(String use) {
    Render render = render(MAKE + use);

    assertThat(render.execute("t.yaml", null)).isEqualTo("old");
    assertThat(render.effects()).isEmpty();
  }

  @Test
  void aKeyThatIsReadMakesTheRenderRandom() {
    Render render = render(MAKE + "{{ $c.Key }}");

    assertThat(render.execute("t.yaml", null)).startsWith("-----BEGIN RSA PRIVATE KEY");
    assertThat(render.effects()).containsExactlyInAnyOrder(Effect.RANDOM, Effect.TIME);
  }

  /** Each use gets first a value that nothing has read, and then the same value as a plain one. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "$v",
        "toYaml $v",
        "toYamlPretty $v",
        "toJson (dict `k` $v)",
        "toToml (dict `k` $v)",
        "printf `%v %T %q` $v $v $v",
        "deepCopy (dict `k` $v)",
        "deepEqual (dict `k` $v) (dict `k` $v)",
        "eq $v $v",
        "list $v $v | uniq",
        "typeOf $v | cat (kindOf $v) (empty $v)",
        "and $v (or $v 1) | toString",
        "default $v nil",
        "ternary 1 $v false",
        "dict $v 1",
        "(dict `k` $v).k",
        "index (dict `k` $v) `k`",
        "get (dict `k` $v) `k`",
        "merge (dict) (dict `k` (dict `l` $v))",
        "mergeOverwrite (dict `k` $v) (dict `l` 1)",
        "values (dict `k` $v)",
        "tpl `{{ range . }}{{ with $w := . }}{{ $w }}{{ end }}{{ end }}` (dict `k` $v)"
      })
  void everyWayOfReadingGivesWhatAPlainValueGives(String use) {
    for (List<String> pair :
        List.of(
            List.of("genCA `ca` 1", "buildCustomCert (b64enc $v.Cert) (b64enc $v.Key)"),
            List.of("genPrivateKey `ed25519` | b64enc", "print $v"))) {
      String[] both =
          Samples.run(
                  "{{ $v := %s }}{{ %s }}~{{ $v = %s }}{{ %2$s }}"
                      .formatted(pair.getFirst(), use, pair.getLast()))
              .split("~", -1);
      assertThat(both[0]).isNotEmpty().isEqualTo(both[1]).doesNotContain("Deferred");
    }
  }

  @Test
  void anUnreadAuthoritySignsWithTheKeyThatIsReadLater() throws GeneralSecurityException {
    String out =
        Samples.run(
            MAKE
                + "{{ $c.Cert }}{{ $ca.Cert }}"
                + "{{ $copy := buildCustomCert (b64enc $ca.Cert) (b64enc $ca.Key) }}"
                + "{{ $_ := genSignedCert `d` nil nil 1 $copy }}~{{ eq $ca $copy }} {{ eq $ca $c }}");

    assertThat(out).endsWith("~true false");
    byte[] pem = out.substring(0, out.indexOf('~')).getBytes(UTF_8);
    var chain =
        List.copyOf(
            CertificateFactory.getInstance("X.509")
                .generateCertificates(new ByteArrayInputStream(pem)));
    chain.getFirst().verify(chain.getLast().getPublicKey());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      value = {
        "genSignedCert `c` (list `300.1.1.1`) nil 1 $ca ~ error parsing ip",
        "genSelfSignedCert `c` nil (list 1) 1 ~ alternate dns name",
        "genCAWithKey `c` 1 `junk` ~ error parsing private key",
        "genCAWithKey `c` 1 (genPrivateKey `dsa`) ~ needs an RSA",
        "genSignedCert `c` nil nil 1 (buildCustomCert (b64enc $ca.Cert) (b64enc $c.Key)) ~ does not match",
        "$c.Key.Size ~ Size",
        "$c.Key 1 ~ not a method",
        "until $c.Key ~ is string"
      })
  void refusesABadArgumentThoughTheResultIsNeverRead(String call, String message) {
    assertThatThrownBy(() -> Samples.run(MAKE + "{{ $_ := " + call + " }}"))
        .isInstanceOf(WeirException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      value = {
        "TEMPLATE_SECONDS ~ 0 ~ {{ (genCA `ca` 1).Key }}",
        "TEMPLATE_SECONDS ~ 0 ~ {{ toYaml (genCA `ca` 1) }}",
        "TEMPLATE_SECONDS ~ 0 ~ {{ toJson (list (genCA `ca` 1)) }}",
        "TEMPLATE_SECONDS ~ 0 ~ {{ toToml (genCA `ca` 1) }}",
        "TEMPLATE_MEMORY_BYTES ~ 100000 ~ {{ range 999 }}{{ $_ := genCA `ca` 1 }}{{ end }}",
        "TEMPLATE_MEMORY_BYTES ~ 100000 ~ {{ range 999 }}{{ $_ := bcrypt `p` }}{{ end }}",
        "TEMPLATE_OUTPUT ~ 100000 ~ {{ $k := bcrypt `p` }}{{ range 99 }}{{ $k = b64enc $k }}{{ end }}{{ len $k }}"
      })
  void limitsHold(Limit limit, long value, String template) {
    assertThatThrownBy(() -> Samples.run(template, Limits.DEFAULT.with(limit, value)))
        .hasMessageContaining(limit.flag());
  }
}
