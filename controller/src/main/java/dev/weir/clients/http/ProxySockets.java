package dev.weir.clients.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketAddress;
import javax.net.SocketFactory;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/**
 * Sockets for the proxies that OkHttp cannot reach by itself: those behind TLS, and SOCKS, for
 * which the JDK knows only one login for the whole process.
 */
final class ProxySockets extends SocketFactory {
  private static final int LONGEST_HEAD = 1 << 14;

  private final ProxyServer proxy;
  private final Tls tls;

  ProxySockets(ProxyServer proxy, Tls tls) {
    this.proxy = proxy;
    this.tls = tls;
  }

  /** A connection to a server by way of the proxy, with nothing read past the proxy's answer. */
  Socket tunnel(String host, int port) throws IOException {
    Socket socket = createSocket();
    try {
      socket.setTcpNoDelay(true);
      if (socket instanceof Socks5) {
        socket.connect(InetSocketAddress.createUnresolved(host, port));
      } else {
        socket.connect(new InetSocketAddress(proxy.host(), proxy.port()));
        askToConnect(socket, host + ":" + port);
      }
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  private void askToConnect(Socket socket, String target) throws IOException {
    String login =
        proxy.username().isEmpty()
            ? ""
            : "Proxy-Authorization: " + Urls.basic(proxy.username(), proxy.password()) + "\r\n";
    String request = "CONNECT " + target + " HTTP/1.1\r\nHost: " + target + "\r\n" + login + "\r\n";
    socket.getOutputStream().write(request.getBytes(UTF_8));
    DataInputStream in = new DataInputStream(socket.getInputStream());
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0 && head.length() < LONGEST_HEAD) {
      head.append((char) in.readUnsignedByte());
    }
    String status = head.toString().replaceFirst("(?s)^HTTP/\\S+ (\\d{3}).*|.*", "$1");
    if (!status.startsWith("2")) {
      throw new IOException("the proxy refused to connect (HTTP " + status + ")");
    }
  }

  @Override
  public Socket createSocket() throws IOException {
    if (proxy.protocol() == ProxyServer.Protocol.HTTP) {
      return new Socket(Proxy.NO_PROXY);
    }
    if (proxy.protocol() == ProxyServer.Protocol.SOCKS5) {
      return new Socks5();
    }
    SSLSocket socket =
        (SSLSocket) new Tls(tls.ca(), "", "", false).sockets().factory().createSocket();
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    return NamingSockets.named(socket, proxy.host());
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    Socket socket = createSocket();
    socket.connect(new InetSocketAddress(host, port));
    return socket;
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return createSocket(host.getHostName(), port);
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket(host, port);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket(host, port);
  }

  /** RFC 1928, with the login of RFC 1929. The proxy resolves the name. */
  private final class Socks5 extends Socket {
    private static final int VERSION = 5;
    private static final int NO_LOGIN = 0;
    private static final int LOGIN = 2;
    private static final int CONNECT = 1;
    private static final int IPV4 = 1;
    private static final int NAME = 3;

    @Override
    public void connect(SocketAddress endpoint, int timeout) throws IOException {
      super.connect(new InetSocketAddress(proxy.host(), proxy.port()), timeout);
      DataInputStream in = new DataInputStream(getInputStream());
      int method = proxy.username().isEmpty() ? NO_LOGIN : LOGIN;
      send(VERSION, 2, NO_LOGIN, method);
      int chosen = answer(in);
      if (chosen == LOGIN) {
        send(1, proxy.username(), proxy.password());
      }
      if (chosen != NO_LOGIN && (chosen != LOGIN || answer(in) != 0)) {
        throw new IOException("the proxy refused the login");
      }
      InetSocketAddress target = (InetSocketAddress) endpoint;
      int port = target.getPort();
      send(VERSION, CONNECT, 0, NAME, target.getHostString(), port >> 8, port);
      int reply = answer(in);
      if (reply != 0) {
        throw new IOException("the proxy could not connect (SOCKS reply " + reply + ")");
      }
      int addressType = answer(in);
      in.skipNBytes(
          2L + (addressType == NAME ? in.readUnsignedByte() : addressType == IPV4 ? 4 : 16));
    }

    /** Every answer starts with a byte that tells nothing. */
    private static int answer(DataInputStream in) throws IOException {
      return in.readUnsignedShort() & 0xff;
    }

    /** Sends numbers as bytes, and strings after their length. */
    private void send(Object... fields) throws IOException {
      ByteArrayOutputStream message = new ByteArrayOutputStream();
      for (Object field : fields) {
        if (field instanceof Integer number) {
          message.write(number);
          continue;
        }
        byte[] text = field.toString().getBytes(UTF_8);
        if (text.length > 255) {
          throw new IOException("SOCKS takes no name or password over 255 bytes");
        }
        message.write(text.length);
        message.writeBytes(text);
      }
      message.writeTo(getOutputStream());
    }
  }
}
