package dev.weir.values.manifest;

import java.nio.charset.Charset;
import java.util.Base64;

/** The base64 of a value under a Secret's {@code data} or a ConfigMap's {@code binaryData}. */
public final class SecretValue {
  private SecretValue() {}

  /** Empty if it is not base64, which the API server will say. */
  public static String decode(String base64, Charset charset) {
    try {
      return new String(Base64.getMimeDecoder().decode(base64), charset);
    } catch (IllegalArgumentException _) {
      return "";
    }
  }

  public static String encode(String text, Charset charset) {
    return Base64.getEncoder().encodeToString(text.getBytes(charset));
  }
}
