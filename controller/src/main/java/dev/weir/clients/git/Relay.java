package dev.weir.clients.git;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.eclipse.jgit.transport.URIish;

/**
 * Lends a connection to the SSH library, which only opens sockets of its own, as a loopback port
 * that takes one connection. JGit's own proxy code hangs when the server's greeting arrives in one
 * read with the proxy's answer.
 */
final class Relay {
  private final Socket tunnel;
  private final ServerSocket door;

  Relay(Socket tunnel) throws IOException {
    this.tunnel = tunnel;
    this.door = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    Thread.startVirtualThread(this::serve);
  }

  URIish insteadOf(URIish uri) {
    return uri.setHost(door.getInetAddress().getHostAddress()).setPort(door.getLocalPort());
  }

  private void serve() {
    try (Socket client = door.accept()) {
      door.close();
      client.setTcpNoDelay(true);
      Thread.startVirtualThread(() -> copy(client, tunnel));
      copy(tunnel, client);
    } catch (IOException _) {
      // Closed before the library came.
    }
  }

  private static void copy(Socket from, Socket to) {
    try (to) {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException _) {
      // The library reports the connection as closed.
    }
  }

  void close() {
    try (door) {
      tunnel.close();
    } catch (IOException _) {
      // Nothing more was wanted of it.
    }
  }
}
