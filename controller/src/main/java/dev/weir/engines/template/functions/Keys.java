package dev.weir.engines.template.functions;

import dev.weir.engines.template.value.GoError;
import dev.weir.engines.template.value.PinnedRandom;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.edec.EdECObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.params.DSAParameters;
import org.bouncycastle.crypto.params.DSAPrivateKeyParameters;
import org.bouncycastle.crypto.params.ECNamedDomainParameters;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.params.RSAPrivateCrtKeyParameters;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.crypto.util.PrivateKeyInfoFactory;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.DefaultDigestAlgorithmIdentifierFinder;
import org.bouncycastle.operator.DefaultSignatureAlgorithmIdentifierFinder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.bc.BcContentSignerBuilder;
import org.bouncycastle.operator.bc.BcECContentSignerBuilder;
import org.bouncycastle.operator.bc.BcEdECContentSignerBuilder;
import org.bouncycastle.operator.bc.BcRSAContentSignerBuilder;

/** Private keys, in the sizes and PEM forms that Sprig gives them. */
final class Keys {
  private Keys() {}

  static String generatePem(Context context, String type) {
    return switch (type) {
      case "", "rsa" -> pem(rsa(context, 4096));
      case "dsa" -> pem(generate(context, "DSA", 2048));
      case "ecdsa" -> pem(generate(context, "EC", 256));
      case "ed25519" -> pem(generate(context, "Ed25519", 255));
      default -> "Unknown type " + type;
    };
  }

  static AsymmetricKeyParameter rsa(Context context, int bits) {
    return context.random() instanceof PinnedRandom
        ? generate(context, "RSA", bits)
        : RsaKeys.generate(bits, random(context), context.budget());
  }

  private static AsymmetricKeyParameter generate(Context context, String algorithm, int bits) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
      generator.initialize(bits, random(context));
      return PrivateKeyFactory.createKey(generator.generateKeyPair().getPrivate().getEncoded());
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The render's source in the type that the libraries want, so that a seed fixes keys too. */
  static SecureRandom random(Context context) {
    RandomGenerator source = context.random();
    return new SecureRandom() {
      @Override
      public void nextBytes(byte[] bytes) {
        source.nextBytes(bytes);
      }
    };
  }

  static AsymmetricKeyParameter parse(String pem) {
    try (PEMParser parser = new PEMParser(new StringReader(pem))) {
      return switch (parser.readObject()) {
        case PEMKeyPair pair -> PrivateKeyFactory.createKey(pair.getPrivateKeyInfo());
        case PrivateKeyInfo info -> PrivateKeyFactory.createKey(info);
        case null, default -> throw new IOException();
      };
    } catch (IOException | RuntimeException _) {
      throw new GoError("error parsing private key: no private key in PEM form");
    }
  }

  static AsymmetricKeyParameter publicPart(AsymmetricKeyParameter key) {
    return switch (key) {
      case RSAPrivateCrtKeyParameters rsa ->
          // The last argument skips a test of the modulus, which the private key has passed.
          new RSAKeyParameters(false, rsa.getModulus(), rsa.getPublicExponent(), true);
      case ECPrivateKeyParameters ec ->
          new ECPublicKeyParameters(
              ec.getParameters().getG().multiply(ec.getD()), ec.getParameters());
      case Ed25519PrivateKeyParameters edwards -> edwards.generatePublicKey();
      default -> throw new GoError("a certificate needs an RSA, ECDSA or Ed25519 key");
    };
  }

  static ContentSigner signer(SecureRandom random, AsymmetricKeyParameter key)
      throws OperatorCreationException {
    if (key instanceof Ed25519PrivateKeyParameters) {
      return new BcEdECContentSignerBuilder(
              new AlgorithmIdentifier(EdECObjectIdentifiers.id_Ed25519))
          .build(key);
    }
    int curveBits =
        key instanceof ECPrivateKeyParameters ec ? ec.getParameters().getN().bitLength() : 0;
    String digest = curveBits > 384 ? "SHA512" : curveBits > 256 ? "SHA384" : "SHA256";
    AlgorithmIdentifier signature =
        new DefaultSignatureAlgorithmIdentifierFinder()
            .find(digest + (curveBits > 0 ? "withECDSA" : "withRSA"));
    AlgorithmIdentifier hash = new DefaultDigestAlgorithmIdentifierFinder().find(signature);
    BcContentSignerBuilder builder =
        curveBits > 0
            ? new BcECContentSignerBuilder(signature, hash)
            : new BcRSAContentSignerBuilder(signature, hash);
    return builder.setSecureRandom(random).build(key);
  }

  static String pem(AsymmetricKeyParameter key) {
    try {
      return switch (key) {
        case DSAPrivateKeyParameters dsa -> pem("DSA PRIVATE KEY", openSslForm(dsa));
        case ECPrivateKeyParameters ec -> pem("EC PRIVATE KEY", sec1Form(ec));
        case Ed25519PrivateKeyParameters edwards ->
            pem(
                "PRIVATE KEY",
                new PrivateKeyInfo(
                    new AlgorithmIdentifier(EdECObjectIdentifiers.id_Ed25519),
                    new DEROctetString(edwards.getEncoded())));
        default ->
            pem(
                "RSA PRIVATE KEY",
                PrivateKeyInfoFactory.createPrivateKeyInfo(key).parsePrivateKey());
      };
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }

  static String pem(String label, ASN1Encodable content) throws IOException {
    String lines =
        Base64.getMimeEncoder(64, new byte[] {'\n'})
            .encodeToString(content.toASN1Primitive().getEncoded("DER"));
    return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
  }

  private static ASN1Encodable openSslForm(DSAPrivateKeyParameters key) {
    DSAParameters group = key.getParameters();
    BigInteger y = group.getG().modPow(key.getX(), group.getP());
    return new DERSequence(
        Stream.of(BigInteger.ZERO, group.getP(), group.getQ(), group.getG(), y, key.getX())
            .map(ASN1Integer::new)
            .toArray(ASN1Encodable[]::new));
  }

  private static ASN1Encodable sec1Form(ECPrivateKeyParameters key) {
    if (!(key.getParameters() instanceof ECNamedDomainParameters curve)) {
      throw new GoError("the key is not on a named curve");
    }
    byte[] point = curve.getG().multiply(key.getD()).getEncoded(false);
    return new ECPrivateKey(
        curve.getN().bitLength(), key.getD(), new DERBitString(point), curve.getName());
  }
}
