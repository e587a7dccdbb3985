package dev.weir.engines.template.functions;

import static dev.weir.engines.template.value.GoType.INT;
import static dev.weir.engines.template.value.GoType.LIST;
import static dev.weir.engines.template.value.GoType.STRING;
import static dev.weir.engines.template.value.GoType.UINT32;

import dev.weir.engines.template.value.GoFunction;
import dev.weir.engines.template.value.GoType;
import dev.weir.engines.template.value.Kind;

/**
 * Passwords, ciphers, keys and certificates. The work is in other classes, so that the
 * cryptographic libraries load only for a chart that uses them.
 */
final class CryptoFunctions {
  static final GoType CERTIFICATE = GoType.of("sprig.certificate", Kind.STRUCT);

  private CryptoFunctions() {}

  static void addTo(Table table) {
    Draws draws = new Draws(table);
    draws.text("bcrypt", (c, a) -> Passwords.bcrypt(c, a.string(0)), STRING);
    draws.text(
        "htpasswd", (c, a) -> Passwords.htpasswd(c, a.string(0), a.string(1)), STRING, STRING);
    table.add(
        "derivePassword", (c, a) -> Passwords.derive(c, a), UINT32, STRING, STRING, STRING, STRING);
    draws.text("encryptAES", (c, a) -> Aes.encrypt(c, a.string(0), a.string(1)), STRING, STRING);
    table.add("decryptAES", a -> Aes.decrypt(a.string(0), a.string(1)), STRING, STRING);
    draws.text("genPrivateKey", (c, a) -> Keys.generatePem(c, a.string(0)), STRING);
    table.add(
        "buildCustomCert", a -> Certificates.custom(a.string(0), a.string(1)), STRING, STRING);

    draws.certificate("genCA", (c, a) -> Certificates.authority(c, a), STRING, INT);
    draws.certificate("genCAWithKey", (c, a) -> Certificates.authority(c, a), STRING, INT, STRING);
    GoFunction.Body<Context> selfSigned = (c, a) -> Certificates.selfSigned(c, a);
    draws.certificate("genSelfSignedCert", selfSigned, STRING, LIST, LIST, INT);
    draws.certificate("genSelfSignedCertWithKey", selfSigned, STRING, LIST, LIST, INT, STRING);
    GoFunction.Body<Context> signed = (c, a) -> Certificates.signed(c, a);
    draws.certificate("genSignedCert", signed, STRING, LIST, LIST, INT, CERTIFICATE);
    draws.certificate("genSignedCertWithKey", signed, STRING, LIST, LIST, INT, CERTIFICATE, STRING);
  }
}
