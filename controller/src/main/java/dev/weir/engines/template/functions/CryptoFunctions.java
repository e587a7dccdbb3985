package dev.weir.engines.template.functions;

import static dev.weir.engines.template.value.GoType.INT;
import static dev.weir.engines.template.value.GoType.LIST;
import static dev.weir.engines.template.value.GoType.STRING;
import static dev.weir.engines.template.value.GoType.UINT32;

import dev.weir.engines.template.value.Args;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Passwords, ciphers, keys and certificates. The work is in other classes, so that the
 * cryptographic libraries load only for a chart that uses them.
 */
final class CryptoFunctions {
  private CryptoFunctions() {}

  static void addTo(Table table) {
    Draws draws = new Draws(table);
    draws.deferred("bcrypt", (c, a) -> Passwords.bcrypt(c, a.string(0)), STRING);
    draws.deferred(
        "htpasswd", (c, a) -> Passwords.htpasswd(c, a.string(0), a.string(1)), STRING, STRING);
    table.add(
        "derivePassword", (c, a) -> Passwords.derive(c, a), UINT32, STRING, STRING, STRING, STRING);
    draws.text("encryptAES", (c, a) -> Aes.encrypt(c, a.string(0), a.string(1)), STRING, STRING);
    table.add("decryptAES", a -> Aes.decrypt(a.string(0), a.string(1)), STRING, STRING);
    draws.deferred("genPrivateKey", (c, a) -> Keys.generatePem(c, a.string(0)), STRING);
    table.add(
        "buildCustomCert", a -> Certificates.custom(a.string(0), a.string(1)), STRING, STRING);

    draws.certificate("genCA", (c, a) -> Certificates.authority(c, a), STRING, INT);
    draws.certificate("genCAWithKey", (c, a) -> Certificates.authority(c, a), STRING, INT, STRING);
    BiFunction<Context, Args, List<String>> selfSigned = (c, a) -> Certificates.selfSigned(c, a);
    draws.certificate("genSelfSignedCert", selfSigned, STRING, LIST, LIST, INT);
    draws.certificate("genSelfSignedCertWithKey", selfSigned, STRING, LIST, LIST, INT, STRING);
    BiFunction<Context, Args, List<String>> signed = (c, a) -> Certificates.signed(c, a);
    draws.certificate("genSignedCert", signed, STRING, LIST, LIST, INT, CertificatePair.TYPE);
    draws.certificate(
        "genSignedCertWithKey", signed, STRING, LIST, LIST, INT, CertificatePair.TYPE, STRING);
  }
}
