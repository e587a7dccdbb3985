package dev.weir.entry.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.weir.values.fault.WeirException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The process's HTTP servers. Each request gets a virtual thread. */
public final class Listeners implements AutoCloseable {
  static {
    // In seconds. Webhooks come from the internet, and the JDK would wait for ever for their end.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "60");
    // A body would wait 40 ms for the client to acknowledge the headers.
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
  }

  private final List<HttpServer> servers = new CopyOnWriteArrayList<>();
  private final BooleanSupplier leads;
  private final boolean enabled;

  public Listeners(BooleanSupplier leads, boolean enabled) {
    this.enabled = enabled;
    this.leads = leads;
  }

  /** As {@link #listenAlways}, but a standby answers 503. */
  void listen(String flag, String address, Map<String, HttpHandler> routes) {
    Map<String, HttpHandler> guarded = new HashMap<>();
    routes.forEach((path, handler) ->
        guarded.put(
            path,
            exchange -> {
              if (leads.getAsBoolean()) {
                handler.handle(exchange);
              } else {
                answer(exchange, 503, "text/plain", "this replica is not the leader\n");
              }
            }));
    listenAlways(flag, address, guarded);
  }

  /** Serves handlers by path prefix at an address such as {@code :8080}; {@code 0} is nowhere. */
  void listenAlways(String flag, String address, Map<String, HttpHandler> routes) {
    if (!enabled || address.equals("0")) {
      return;
    }
    HttpServer server = bind(flag, address);
    routes.forEach(server::createContext);
    server.start();
  }

  /** A server that has its port, and is yet to be given handlers and started. */
  public HttpServer bind(String flag, String address) {
    try {
      HttpServer server = HttpServer.create(parse(flag, address), 0);
      server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
      servers.add(server);
      return server;
    } catch (IOException e) {
      throw new WeirException(
          "cannot listen on " + address + " (" + flag + "): " + WeirException.messageOf(e), e);
    }
  }

  static void answer(HttpExchange exchange, int code, String contentType, String text)
      throws IOException {
    try (exchange) {
      byte[] body = text.getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", contentType);
      boolean head = exchange.getRequestMethod().equals("HEAD");
      exchange.sendResponseHeaders(code, head ? -1 : body.length);
      if (!head) {
        exchange.getResponseBody().write(body);
      }
    }
  }

  private static InetSocketAddress parse(String flag, String address) {
    Matcher parts = Pattern.compile("\\[?(.*?)]?:(\\d{1,5})").matcher(address);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65535) {
      throw new WeirException(
          flag + ": \"" + address + "\" is not an address such as :8080 or 127.0.0.1:8080");
    }
    int port = Integer.parseInt(parts.group(2));
    return parts.group(1).isEmpty()
        ? new InetSocketAddress(port)
        : new InetSocketAddress(parts.group(1), port);
  }

  @Override
  public void close() {
    servers.forEach(server -> server.stop(0));
  }
}
