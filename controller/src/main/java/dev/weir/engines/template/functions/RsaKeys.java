package dev.weir.engines.template.functions;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.bouncycastle.crypto.params.RSAPrivateCrtKeyParameters;
import org.bouncycastle.math.Primes;

/**
 * RSA keys that meet the criteria of FIPS 186-5, A.1.1, as Go's do.
 *
 * <p>Nearly all the time goes into testing numbers that turn out not to be prime. The generators of
 * the JDK and of Bouncy Castle sieve out fewer of them, and the JDK's drops two primes in five as
 * too small after it has found them. Here only the choice of candidates is our own: the library's
 * Miller-Rabin test alone decides that one is prime.
 */
final class RsaKeys {
  private static final BigInteger EXPONENT = BigInteger.valueOf(65537);

  /** The standard asks for 5 with primes of 1,024 bits, and for 4 with larger ones. */
  private static final int MILLER_RABIN_ROUNDS = 5;

  /** So many odd numbers in a row hold some 46 primes of 2,048 bits, or twice that of 1,024. */
  private static final int WINDOW = 1 << 15;

  private static final int[] SMALL_PRIMES = oddPrimesBelow(1 << 18);

  private RsaKeys() {}

  static RSAPrivateCrtKeyParameters generate(int bits, SecureRandom random, Budget budget) {
    int half = bits / 2;
    while (true) {
      BigInteger p = prime(half, random, budget);
      BigInteger q = prime(half, random, budget);
      BigInteger p1 = p.subtract(ONE);
      BigInteger q1 = q.subtract(ONE);
      BigInteger d = EXPONENT.modInverse(p1.divide(p1.gcd(q1)).multiply(q1));
      if (p.subtract(q).abs().bitLength() > half - 99 && d.bitLength() > half) {
        // The last argument skips the test that a stranger's modulus is not a prime.
        return new RSAPrivateCrtKeyParameters(
            p.multiply(q), EXPONENT, d, p, q, d.mod(p1), d.mod(q1), q.modInverse(p), true);
      }
    }
  }

  /** With its two highest bits set, so that the product of two has all its bits. */
  private static BigInteger prime(int bits, SecureRandom random, Budget budget) {
    while (true) {
      BigInteger start = new BigInteger(bits, random).setBit(bits - 1).setBit(bits - 2).setBit(0);
      // A test costs more for a larger number, so a longer sieve pays for it.
      int[] steps = withoutSmallFactors(start, bits * bits / 16);
      // In random order: counting upward would favour the primes that follow a long gap.
      for (int left = steps.length; left > 0; left--) {
        budget.checkTime();
        int chosen = random.nextInt(left);
        BigInteger candidate = start.add(BigInteger.valueOf(2L * steps[chosen]));
        steps[chosen] = steps[left - 1];
        if (candidate.bitLength() == bits
            && !candidate.mod(EXPONENT).equals(ONE)
            && Primes.isMRProbablePrime(candidate, random, MILLER_RABIN_ROUNDS)) {
          return candidate;
        }
      }
    }
  }

  /** Each i in the window for which the odd number start + 2i has no factor below the bound. */
  static int[] withoutSmallFactors(BigInteger start, int bound) {
    long[] words = new long[(start.bitLength() + 31) / 32];
    for (int i = 0; i < words.length; i++) {
      words[i] = Integer.toUnsignedLong(start.shiftRight(32 * (words.length - 1 - i)).intValue());
    }
    boolean[] divisible = new boolean[WINDOW];
    for (int n = 0; n < SMALL_PRIMES.length && SMALL_PRIMES[n] < bound; n++) {
      strikeMultiples(SMALL_PRIMES[n], words, divisible);
    }
    return IntStream.range(0, WINDOW).filter(i -> !divisible[i]).toArray();
  }

  private static void strikeMultiples(int prime, long[] start, boolean[] divisible) {
    long remainder = 0;
    for (long word : start) {
      remainder = (remainder << 32 | word) % prime;
    }
    int distance = (prime - (int) remainder) % prime;
    // At an odd distance from an odd number the multiple is even, and so not in the window.
    for (int i = (distance % 2 == 0 ? distance : distance + prime) / 2; i < WINDOW; i += prime) {
      divisible[i] = true;
    }
  }

  private static int[] oddPrimesBelow(int bound) {
    BitSet primes = new BitSet(bound);
    for (int n = 3; n < bound; n += 2) {
      primes.set(n);
    }
    for (int n = 3; n * n < bound; n = primes.nextSetBit(n + 1)) {
      for (int multiple = n * n; multiple < bound; multiple += 2 * n) {
        primes.clear(multiple);
      }
    }
    return primes.stream().toArray();
  }
}
