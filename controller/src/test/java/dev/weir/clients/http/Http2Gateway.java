package dev.weir.clients.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** As little HTTP/2 as it takes to answer each request with the SNI name of its connection. */
final class Http2Gateway implements AutoCloseable {
  private static final int PREFACE_BYTES = 24;
  private static final int DATA = 0;
  private static final int HEADERS = 1;
  private static final int SETTINGS = 4;
  private static final int END_STREAM = 1;
  private static final int END_HEADERS = 4;
  private static final byte[] STATUS_200 = {(byte) 0x88};

  final AtomicInteger connections = new AtomicInteger();
  private final ServerSocket listener;

  Http2Gateway(SSLContext tls) throws IOException {
    listener =
        tls.getServerSocketFactory().createServerSocket(0, 0, InetAddress.getByName("127.0.0.1"));
    Thread.startVirtualThread(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  private void accept() {
    try (SSLSocket socket = (SSLSocket) listener.accept()) {
      Thread.startVirtualThread(this::accept);
      connections.incrementAndGet();
      socket.setHandshakeApplicationProtocolSelector((_, _) -> "h2");
      serve(socket);
    } catch (IOException _) {
      // The client or the test has ended.
    }
  }

  private static void serve(SSLSocket socket) throws IOException {
    DataInputStream in = new DataInputStream(socket.getInputStream());
    in.skipNBytes(PREFACE_BYTES);
    String name =
        ((ExtendedSSLSession) socket.getSession())
            .getRequestedServerNames().stream()
                .map(sni -> new String(sni.getEncoded(), UTF_8))
                .collect(Collectors.joining());
    send(socket, SETTINGS, 0, 0, new byte[0]);
    while (true) {
      int lengthAndType = in.readInt();
      in.skipNBytes(1);
      int stream = in.readInt();
      in.skipNBytes(lengthAndType >>> 8);
      if ((lengthAndType & 0xff) == HEADERS) {
        send(socket, HEADERS, END_HEADERS, stream, STATUS_200);
        send(socket, DATA, END_STREAM, stream, name.getBytes(UTF_8));
      }
    }
  }

  private static void send(SSLSocket socket, int type, int flags, int stream, byte[] payload)
      throws IOException {
    ByteBuffer frame = ByteBuffer.allocate(9 + payload.length);
    frame.putInt(payload.length << 8 | type).put((byte) flags).putInt(stream).put(payload);
    socket.getOutputStream().write(frame.array());
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
