package dev.weir.engines.template.functions;

import static java.util.Objects.requireNonNull;

import dev.weir.engines.template.format.Printer;
import dev.weir.engines.template.value.Args;
import dev.weir.engines.template.value.GoError;
import dev.weir.engines.template.value.Utf8;
import dev.weir.values.fault.WeirException;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigInteger;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.function.Supplier;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1PrintableString;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERPrintableString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERTaggedObject;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.bc.BcX509ExtensionUtils;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.util.SubjectPublicKeyInfoFactory;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * X.509 certificates with the fields that Sprig sets, each good for a server and a client. One that
 * needs a new key is made when it is read. All that could refuse an argument runs at the call.
 */
final class Certificates {
  private static final String ALLOW_EMPTY_ISSUER = "org.bouncycastle.x509.allow_empty_issuer_cert";

  private record Request(String name, List<GeneralName> altNames, long days, boolean authority) {}

  private record Issuer(
      X500Name name, AsymmetricKeyParameter key, @Nullable SubjectKeyIdentifier id) {}

  private Certificates() {}

  /** The arguments are name, days and perhaps a key. */
  static List<String> authority(Context context, Args args) {
    Request request = new Request(args.string(0), List.of(), args.integer(1), true);
    return withKeyAt(2, context, args, request, () -> null);
  }

  /** The arguments are name, addresses, host names, days and perhaps a key. */
  static List<String> selfSigned(Context context, Args args) {
    return withKeyAt(4, context, args, leaf(context, args), () -> null);
  }

  /** As {@link #selfSigned}, with the authority before the key. */
  static List<String> signed(Context context, Args args) {
    CertificatePair authority = (CertificatePair) requireNonNull(args.get(4));
    if (authority.texts() instanceof LazyTexts) {
      // Its key is one of ours, so it matches and can sign.
      return withKeyAt(5, context, args, leaf(context, args), () -> issuer(authority));
    }
    Issuer issuer = issuer(authority);
    requireThatItSigns(issuer.key());
    return withKeyAt(5, context, args, leaf(context, args), () -> issuer);
  }

  static CertificatePair custom(String certificateInBase64, String keyInBase64) {
    String certificate = Utf8.string(Radix.decode64(certificateInBase64));
    String key = Utf8.string(Radix.decode64(keyInBase64));
    parse(certificate);
    Keys.parse(key);
    return new CertificatePair(List.of(certificate, key));
  }

  private static List<String> withKeyAt(
      int index, Context context, Args args, Request request, Supplier<@Nullable Issuer> parent) {
    if (index < args.size()) {
      return issue(context, request, parent.get(), Keys.parse(args.string(index)));
    }
    return new LazyTexts(() -> issue(context, request, parent.get(), Keys.rsa(context, 2048)));
  }

  private static Issuer issuer(CertificatePair authority) {
    X509CertificateHolder parent = parse(authority.certificate());
    AsymmetricKeyParameter key = Keys.parse(authority.key());
    if (!parent.getSubjectPublicKeyInfo().equals(publicInfo(key))) {
      throw new GoError("the key of the authority does not match its certificate");
    }
    SubjectKeyIdentifier id = SubjectKeyIdentifier.fromExtensions(parent.getExtensions());
    return new Issuer(parent.getSubject(), key, id);
  }

  /** A key that is too short or damaged shows it only when it signs. */
  private static void requireThatItSigns(AsymmetricKeyParameter key) {
    try {
      Keys.signer(new SecureRandom(), key).getSignature();
    } catch (OperatorCreationException | RuntimeException e) {
      throw new GoError("error creating certificate: " + WeirException.messageOf(e));
    }
  }

  private static X509CertificateHolder parse(String pem) {
    Properties.setThreadOverride(ALLOW_EMPTY_ISSUER, true);
    try (PEMParser parser = new PEMParser(new StringReader(pem))) {
      return (X509CertificateHolder) requireNonNull(parser.readObject());
    } catch (IOException | RuntimeException _) {
      throw new GoError("unable to decode certificate: no certificate in PEM form");
    } finally {
      Properties.removeThreadOverride(ALLOW_EMPTY_ISSUER);
    }
  }

  private static Request leaf(Context context, Args args) {
    // The request keeps the names until the certificate is read.
    context.budget().chargeWhole(Casts.list(args.get(1)));
    context.budget().chargeWhole(Casts.list(args.get(2)));
    List<GeneralName> names = new ArrayList<>();
    for (Object host : Casts.list(args.get(2)).items()) {
      if (!(host instanceof String name) || !Utf8.isAscii(name)) {
        throw new GoError("error processing alternate dns name: " + Printer.text(host));
      }
      names.add(new GeneralName(GeneralName.dNSName, name));
    }
    for (Object address : Casts.list(args.get(1)).items()) {
      names.add(new GeneralName(GeneralName.iPAddress, new DEROctetString(address(address))));
    }
    return new Request(args.string(0), names, args.integer(3), false);
  }

  /** Java also takes short forms such as 127.1, brackets and zones, which Go refuses. */
  private static byte[] address(@Nullable Object value) {
    if (value instanceof String text && text.matches("[0-9A-Fa-f:.]+")) {
      try {
        InetAddress address = InetAddress.ofLiteral(text);
        if (text.contains(":") || address.getHostAddress().equals(text)) {
          return address.getAddress();
        }
      } catch (IllegalArgumentException _) {
        // Refused below, like any other text.
      }
    }
    throw new GoError("error parsing ip: " + Printer.text(value));
  }

  /** Put together field by field: the library's builder refuses an empty name, which Go allows. */
  private static List<String> issue(
      Context context, Request request, @Nullable Issuer parent, AsymmetricKeyParameter key) {
    X500Name subject = distinguished(request.name());
    Issuer issuer = parent == null ? new Issuer(subject, key, null) : parent;
    Instant now = context.now();
    Instant end = now.plus(Draws.lifetimeOf(request.days()));
    SubjectPublicKeyInfo info = publicInfo(key);
    try {
      ContentSigner signer = Keys.signer(Keys.random(context), issuer.key());
      DERSequence body =
          sequence(
              new DERTaggedObject(0, new ASN1Integer(2)),
              new ASN1Integer(new BigInteger(1, RandomFunctions.bytes(context, 16))),
              signer.getAlgorithmIdentifier(),
              issuer.name(),
              sequence(new Time(Date.from(now)), new Time(Date.from(end))),
              subject,
              info,
              new DERTaggedObject(
                  3,
                  extensions(request, info, issuer.name().equals(subject) ? null : issuer.id())));
      signer.getOutputStream().write(body.getEncoded());
      DERSequence certificate =
          sequence(body, signer.getAlgorithmIdentifier(), new DERBitString(signer.getSignature()));
      return List.of(Keys.pem("CERTIFICATE", certificate), Keys.pem(key));
    } catch (IOException | OperatorCreationException e) {
      throw new GoError("error creating certificate: " + WeirException.messageOf(e));
    }
  }

  private static DERSequence sequence(ASN1Encodable... fields) {
    return new DERSequence(fields);
  }

  private static Extensions extensions(
      Request request, SubjectPublicKeyInfo info, @Nullable SubjectKeyIdentifier issuer)
      throws IOException {
    int usage =
        KeyUsage.digitalSignature
            | KeyUsage.keyEncipherment
            | (request.authority() ? KeyUsage.keyCertSign : 0);
    KeyPurposeId[] purposes = {KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth};
    ExtensionsGenerator all = new ExtensionsGenerator();
    all.addExtension(Extension.keyUsage, true, new KeyUsage(usage));
    all.addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purposes));
    all.addExtension(Extension.basicConstraints, true, new BasicConstraints(request.authority()));
    if (request.authority()) {
      var id = new BcX509ExtensionUtils().createSubjectKeyIdentifier(info);
      all.addExtension(Extension.subjectKeyIdentifier, false, id);
    }
    if (issuer != null) {
      var id = new AuthorityKeyIdentifier(issuer.getKeyIdentifier());
      all.addExtension(Extension.authorityKeyIdentifier, false, id);
    }
    if (!request.altNames().isEmpty()) {
      var names = new GeneralNames(request.altNames().toArray(GeneralName[]::new));
      all.addExtension(Extension.subjectAlternativeName, request.name().isEmpty(), names);
    }
    return all.generate();
  }

  private static X500Name distinguished(String commonName) {
    ASN1Encodable value =
        ASN1PrintableString.isPrintableString(commonName)
            ? new DERPrintableString(commonName)
            : new DERUTF8String(Utf8.valid(commonName));
    return new X500Name(commonName.isEmpty() ? new RDN[0] : new RDN[] {new RDN(BCStyle.CN, value)});
  }

  private static SubjectPublicKeyInfo publicInfo(AsymmetricKeyParameter key) {
    try {
      return SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(Keys.publicPart(key));
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }
}
