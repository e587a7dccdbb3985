package dev.weir.e2e.harness;

import static dev.weir.e2e.harness.Host.io;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Another loopback port for an API server, which a client takes for another cluster. */
public final class Forwarder implements AutoCloseable {
  private final ControlPlane plane;
  private final List<Socket> clients = new CopyOnWriteArrayList<>();
  private final ServerSocket server =
      io(() -> new ServerSocket(0, 0, InetAddress.getLoopbackAddress()));

  public Forwarder(ControlPlane plane) {
    this.plane = plane;
    Thread.startVirtualThread(this::accept);
  }

  /** A user's kubeconfig, with this address. */
  public String kubeconfigOf(ControlPlane.User user) {
    return io(() -> Files.readString(user.kubeconfig()))
        .replace(plane.url(), "https://127.0.0.1:" + server.getLocalPort());
  }

  /** Breaks every watch. */
  public void dropConnections() {
    clients.forEach(client -> close(client));
  }

  private void accept() {
    while (!server.isClosed()) {
      try {
        Socket client = server.accept();
        clients.add(client);
        Socket upstream =
            new Socket(InetAddress.getLoopbackAddress(), URI.create(plane.url()).getPort());
        Thread.startVirtualThread(() -> copy(client, upstream));
        Thread.startVirtualThread(() -> copy(upstream, client));
      } catch (IOException _) {
        // This or the API server has closed.
      }
    }
  }

  private static void copy(Socket from, Socket to) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException _) {
      // One side has closed.
    }
  }

  @Override
  public void close() {
    close(server);
    dropConnections();
  }

  private static void close(Closeable socket) {
    io(() -> {
      socket.close();
      return socket;
    });
  }
}
