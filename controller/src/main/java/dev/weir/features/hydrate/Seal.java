package dev.weir.features.hydrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.values.tree.Digests;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * AES-256-GCM under a key that is derived from a text. The nonce is an HMAC of the content, so the
 * same content seals to the same text and a run that changes nothing rewrites nothing.
 */
final class Seal {
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;

  private Seal() {}

  static String close(byte[] content, String secret) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(keyOf("nonce", secret), "HmacSHA256"));
      byte[] nonce = Arrays.copyOf(mac.doFinal(content), NONCE_BYTES);
      byte[] sealed = cipher(Cipher.ENCRYPT_MODE, secret, nonce).doFinal(content);
      return Base64.getEncoder()
          .encodeToString(
              ByteBuffer.allocate(NONCE_BYTES + sealed.length).put(nonce).put(sealed).array());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Empty if the secret is another, or the text is damaged. */
  static Optional<byte[]> open(String sealed, String secret) {
    try {
      byte[] bytes = Base64.getDecoder().decode(sealed);
      if (bytes.length < NONCE_BYTES + TAG_BYTES) {
        return Optional.empty();
      }
      return Optional.of(
          cipher(Cipher.DECRYPT_MODE, secret, Arrays.copyOf(bytes, NONCE_BYTES))
              .doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES));
    } catch (AEADBadTagException | IllegalArgumentException _) {
      return Optional.empty();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Cipher cipher(int mode, String secret, byte[] nonce)
      throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode,
        new SecretKeySpec(keyOf("content", secret), "AES"),
        new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
    return cipher;
  }

  private static byte[] keyOf(String use, String secret) {
    return Digests.newSha256().digest((use + "\n" + secret).getBytes(UTF_8));
  }
}
