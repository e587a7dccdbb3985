package dev.weir.services.action;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FluxLeaseTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          holderIdentity: a, renewTime: "2027-01-01T00:00:30.000000Z"  | true
          holderIdentity: a, renewTime: "2027-01-01T00:00:20.000000Z"  | false
          holderIdentity: "", renewTime: "2027-01-01T00:00:59.000000Z" | false
          holderIdentity: a                                            | false
          """)
  void isHeldUntilItIsGivenUpOrRunsOut(String spec, boolean isHeld) throws IOException {
    assertThat(
            FluxLease.isHeld(
                new YAMLMapper().readTree("{leaseDurationSeconds: 35, " + spec + "}"),
                Instant.parse("2027-01-01T00:01:00Z")))
        .isEqualTo(isHeld);
  }
}
