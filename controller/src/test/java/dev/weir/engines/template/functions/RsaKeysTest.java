package dev.weir.engines.template.functions;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.values.fault.Limits;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.bouncycastle.crypto.params.RSAPrivateCrtKeyParameters;
import org.junit.jupiter.api.Test;

class RsaKeysTest {
  @Test
  void keysHaveAllTheirBitsAndPrimesOfTheirOwn() {
    Set<BigInteger> primes = new HashSet<>();
    for (int i = 0; i < 5; i++) {
      RSAPrivateCrtKeyParameters key =
          RsaKeys.generate(2048, new SecureRandom(), new Budget(Limits.DEFAULT));

      assertThat(key.getModulus()).isEqualTo(key.getP().multiply(key.getQ()));
      assertThat(key.getModulus().bitLength()).isEqualTo(2048);
      assertThat(key.getPublicExponent()).isEqualTo(65537);
      assertThat(key.getQInv().multiply(key.getQ()).mod(key.getP())).isEqualTo(ONE);
      for (BigInteger prime : Set.of(key.getP(), key.getQ())) {
        assertThat(prime.bitLength()).isEqualTo(1024);
        // The JDK's test is independent of the one that chose the prime.
        assertThat(prime.isProbablePrime(100)).isTrue();
        assertThat(key.getExponent().multiply(key.getPublicExponent()).mod(prime.subtract(ONE)))
            .isEqualTo(ONE);
        assertThat(primes.add(prime)).isTrue();
      }
    }
  }

  @Test
  void theSieveKeepsExactlyTheNumbersWithoutASmallFactor() {
    BigInteger start = new BigInteger(130, new Random(1)).setBit(0);
    BigInteger factors =
        IntStream.range(2, 200)
            .mapToObj(BigInteger::valueOf)
            .filter(n -> n.isProbablePrime(100))
            .reduce(ONE, BigInteger::multiply);

    assertThat(RsaKeys.withoutSmallFactors(start, 200))
        .isEqualTo(
            IntStream.range(0, 1 << 15)
                .filter(i -> start.add(BigInteger.valueOf(2L * i)).gcd(factors).equals(ONE))
                .toArray());
  }
}
