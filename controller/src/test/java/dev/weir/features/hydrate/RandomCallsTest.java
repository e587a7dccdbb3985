package dev.weir.features.hydrate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engines.template.Render;
import dev.weir.engines.template.TemplateFile;
import dev.weir.engines.template.TemplateSet;
import dev.weir.values.fault.Limits;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class RandomCallsTest {
  /** The digests in users' locks cover these. */
  @Test
  void standInsNeverChange() {
    String template =
        "{{ $ca := genCA `ca` 1 }}{{ $c := genSignedCert `c` nil (list `a`) 1 $ca }}"
            + "{{ cat $ca $c (genPrivateKey `ecdsa`) (htpasswd `u` `p`) | sha256sum }}";
    TemplateSet set = TemplateSet.of(List.of(TemplateFile.parse("t", template)));

    assertThat(
            new Render(set, RandomCalls.standIns(Instant.EPOCH), Limits.DEFAULT).execute("t", null))
        .isEqualTo("195b11ce8a0417e521deb85825978f117432e0f2de0ecf056fea432d590c9b0e");
  }
}
