package dev.weir.clients.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.weir.values.fault.WeirException;
import java.io.ByteArrayInputStream;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the certificates in a PEM text, and passes over its keys, comments and other blocks. */
final class Certificates {
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN (?:[A-Z0-9 ]*CERTIFICATE|PKCS7)-----[^-]*-----END [^-]*-----");

  private final List<Certificate> readable = new ArrayList<>();
  private final List<CertificateException> faults = new ArrayList<>();

  private Certificates(String pem) {
    for (Matcher block = BLOCK.matcher(pem); block.find(); ) {
      try {
        readable.addAll(
            CertificateFactory.getInstance("X.509")
                .generateCertificates(new ByteArrayInputStream(block.group().getBytes(UTF_8))));
      } catch (CertificateException e) {
        faults.add(e);
      }
    }
  }

  /** The certificates to trust. As in Go, one that cannot be read does not spoil a bundle. */
  static List<Certificate> roots(String pem, String name) {
    Certificates found = new Certificates(pem);
    if (found.readable.isEmpty()) {
      throw found.failure(name);
    }
    return found.readable;
  }

  /** A client's certificate and its issuers, all of which are needed. */
  static List<Certificate> chain(String pem, String name) {
    Certificates found = new Certificates(pem);
    if (found.readable.isEmpty() || !found.faults.isEmpty()) {
      throw found.failure(name);
    }
    return found.readable;
  }

  private WeirException failure(String name) {
    return new WeirException(
        faults.stream()
            .flatMap(fault -> emptyNameIn(fault).stream())
            .findFirst()
            .map(problem -> "the certificate in '%s' %s".formatted(name, problem))
            .orElse("'%s' holds no certificate in PEM".formatted(name)));
  }

  /**
   * What to tell the user if Java refused a certificate for a name that is empty. Its TLS does so
   * before it asks whom we trust, so no setting gets past it.
   */
  static Optional<String> emptyNameIn(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (String.valueOf(cause.getMessage())
          .matches("(?s).*(Empty (issuer|subject) DN|subject field is empty).*")) {
        return Optional.of(
            "has an empty subject or issuer, which Weir cannot accept: issue it again with a"
                + " common name (in cert-manager, spec.commonName)");
      }
    }
    return Optional.empty();
  }
}
