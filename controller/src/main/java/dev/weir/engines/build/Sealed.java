package dev.weir.engines.build;

import com.fasterxml.jackson.databind.node.TextNode;

/**
 * The placeholder for a value that could not be decrypted. Two are equal if their ciphertexts are.
 */
public final class Sealed extends TextNode {
  private final String ciphertext;

  Sealed(String placeholder, String ciphertext) {
    super(placeholder);
    this.ciphertext = ciphertext;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Sealed sealed && sealed.ciphertext.equals(ciphertext);
  }

  @Override
  public int hashCode() {
    return ciphertext.hashCode();
  }

  /** For comparing only. */
  public String ciphertext() {
    return ciphertext;
  }
}
