package dev.weir;

import dev.weir.clients.http.Tls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A self-signed certificate for localhost and 127.0.0.1, made by openssl, and its key. */
public record TestCertificate(String pem, String key) {
  public static TestCertificate issue(String subject, Path folder) throws IOException {
    String line =
        "openssl req -x509 -config /dev/null -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
            + " -days 2 -keyout key -out crt -subj %s".formatted(subject)
            + " -addext subjectAltName=critical,DNS:localhost,IP:127.0.0.1";
    Programs.run(folder, line.split(" ", -1)).ok();
    return new TestCertificate(
        Files.readString(folder.resolve("crt")), Files.readString(folder.resolve("key")));
  }

  /** The side of a server that shows it. */
  public SSLContext server() throws GeneralSecurityException, IOException {
    Certificate certificate =
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(pem.getBytes(StandardCharsets.UTF_8)));
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry(
        "server", Tls.privateKey(key, "key"), new char[0], new Certificate[] {certificate});
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, new char[0]);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    return context;
  }
}
