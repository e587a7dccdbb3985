package dev.weir.clients.git;

import dev.weir.clients.http.Deadline;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.List;

/** Connects to a host that has several addresses, of which the SSH library tries only the first. */
final class Addresses {
  private static final int MILLIS_BEFORE_THE_NEXT = 5000;

  private Addresses() {}

  /** A connection to the first address that takes one. The failure is that of the last. */
  static Socket connect(List<InetAddress> addresses, int port, Deadline deadline)
      throws IOException {
    for (int i = 0; ; i++) {
      int left = addresses.size() - i;
      long share = deadline.remaining().toMillis() / left;
      Socket socket = new Socket(Proxy.NO_PROXY);
      try {
        socket.setTcpNoDelay(true);
        socket.connect(
            new InetSocketAddress(addresses.get(i), port),
            Math.clamp(share, 1, left == 1 ? Integer.MAX_VALUE : MILLIS_BEFORE_THE_NEXT));
        return socket;
      } catch (IOException e) {
        socket.close();
        if (left == 1) {
          throw e;
        }
      }
    }
  }
}
