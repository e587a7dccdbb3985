package dev.weir.features.hydrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.bouncycastle.crypto.generators.SCrypt;

/**
 * The digests of a lock. They cover no generated value, but may cover a password that the package
 * itself gives, so they are salted and slow: scrypt with 32 MiB.
 */
final class SlowDigest {
  private static final int BYTES = 16;

  private final String salt;
  private final Map<String, String> known = new HashMap<>();

  /** An empty salt asks for a new one. */
  SlowDigest(String salt) {
    byte[] fresh = new byte[BYTES];
    new SecureRandom().nextBytes(fresh);
    this.salt = salt.isEmpty() ? HexFormat.of().formatHex(fresh) : salt;
  }

  String salt() {
    return salt;
  }

  String of(List<JsonNode> values) {
    return known.computeIfAbsent(values.toString(), text -> of(text.getBytes(UTF_8)));
  }

  String of(byte[] content) {
    return HexFormat.of()
        .formatHex(SCrypt.generate(content, salt.getBytes(UTF_8), 1 << 15, 8, 1, BYTES));
  }
}
