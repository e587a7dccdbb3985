package dev.weir.clients.kube;

import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;
import javax.net.ssl.SSLContext;

/**
 * Sets up on another core what the first request will need. In a new JVM that takes longer than a
 * command's requests do.
 */
public final class WarmUp {
  private WarmUp() {}

  public static void start() {
    Thread.ofPlatform().daemon().name("warm-up").start(WarmUp::run);
  }

  public static void run() {
    try {
      SSLContext.getDefault();
      KeyPairGenerator curve = KeyPairGenerator.getInstance("EC");
      curve.initialize(new ECGenParameterSpec("secp256r1"));
      curve.generateKeyPair();
      KeyPairGenerator.getInstance("X25519").generateKeyPair();
    } catch (GeneralSecurityException _) {
      // The connection will say what is wrong.
    }
    KubeJson.read(KubeJson.write(KubeJson.object().put("number", 1)));
  }
}
