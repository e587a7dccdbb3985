package dev.weir.clients.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.StandardConstants;

/**
 * TLS sockets that always tell the server which host they want (SNI). Java leaves out a name with
 * no dot or with an underscore, such as a Service's, and a gateway then shows another certificate.
 */
final class NamingSockets extends SSLSocketFactory {
  /** Java's own class for this refuses an underscore. */
  private static final class HostName extends SNIServerName {
    HostName(String host) {
      super(StandardConstants.SNI_HOST_NAME, host.replaceFirst("\\.$", "").getBytes(US_ASCII));
    }
  }

  private final SSLSocketFactory sockets;

  NamingSockets(SSLSocketFactory sockets) {
    this.sockets = sockets;
  }

  /** An IP address is never sent as a name. */
  static Socket named(Socket socket, String host) {
    SSLSocket secure = (SSLSocket) socket;
    SSLParameters parameters = secure.getSSLParameters();
    boolean isNamed = parameters.getServerNames() != null && !parameters.getServerNames().isEmpty();
    if (!isNamed && !host.matches("[\\d.]*|.*:.*")) {
      parameters.setServerNames(List.of(new HostName(host)));
      secure.setSSLParameters(parameters);
    }
    return secure;
  }

  @Override
  public Socket createSocket() throws IOException {
    return sockets.createSocket();
  }

  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    return named(sockets.createSocket(plain, host, port, autoClose), host);
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return named(sockets.createSocket(host, port), host);
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return named(sockets.createSocket(host, port, local, localPort), host);
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return sockets.createSocket(host, port);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return sockets.createSocket(host, port, local, localPort);
  }

  @Override
  public String[] getDefaultCipherSuites() {
    return sockets.getDefaultCipherSuites();
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return sockets.getSupportedCipherSuites();
  }
}
