package dev.weir.clients.kube;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourceVersionTest {
  @ParameterizedTest
  @CsvSource({
    "9, 10, true, false",
    "10, 9, false, true",
    "10, 10, false, false",
    "1758196452583407009, 1758196452583407010, true, false",
    "99999999999999999999, 100000000000000000000, true, false",
    "'', 1, true, false",
    "'', abc, true, false",
    "abc, '', false, true",
    "abc, abd, false, true",
    "abd, abc, false, true",
    "abc, abc, false, false",
    "007, 8, false, true"
  })
  void ordersNumbersAndNothingElse(String one, String other, boolean isBefore, boolean mayFollow) {
    ResourceVersion version = new ResourceVersion(one);

    assertThat(version.isBefore(new ResourceVersion(other))).isEqualTo(isBefore);
    assertThat(version.mayFollow(new ResourceVersion(other))).isEqualTo(mayFollow);
  }

  @Test
  void numbersOfAnyLengthAreInTheirOrder() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      int bits = 1 + random.nextInt(128);
      BigInteger one = new BigInteger(bits, random).add(BigInteger.ONE);
      BigInteger other = new BigInteger(bits, random).add(BigInteger.ONE);

      assertThat(
              new ResourceVersion(one.toString()).isBefore(new ResourceVersion(other.toString())))
          .as("%s before %s", one, other)
          .isEqualTo(one.compareTo(other) < 0);
    }
  }
}
