package dev.weir.e2e.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.e2e.harness.ApiRequest;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Site;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Stands between Weir and the real API server, and brings about the faults of a network. */
final class Gateway implements AutoCloseable {
  private static final List<String> HEADERS = List.of("Accept", "Content-Type", "Impersonate-User");
  private static final String EXPIRED =
      "{\"type\":\"ERROR\",\"object\":{\"kind\":\"Status\",\"code\":410,\"reason\":\"Expired\",\"message\":\"too old resource version\"}}\n";

  record Request(String method, String uri) {
    boolean isFor(String path) {
      return uri.contains(path);
    }

    boolean isWatch() {
      return uri.contains("watch=true");
    }

    boolean isWrite() {
      return !method.equals("GET") && !uri.contains("dryRun=");
    }
  }

  /** An answer in the API server's place. */
  record Fault(int code, String message, boolean saysRetryAfter) {}

  private final ControlPlane.User user;
  private final HttpServer server;
  private final Set<InputStream> watches = ConcurrentHashMap.newKeySet();
  private volatile Function<Request, Integer> refusal = _ -> 0;
  private volatile Function<Request, Optional<Fault>> lateFault = _ -> Optional.empty();
  private volatile VersionSpelling spelling = VersionSpelling.AS_THEY_ARE;
  private volatile Consumer<Request> beforeAnswer = _ -> {};

  Gateway(ControlPlane plane) {
    user = plane.newUser();
    server =
        Host.io(
            () -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));
    server.createContext("/", this::serve);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.start();
  }

  /** The environment that sends a Weir through here. */
  Map<String, String> environment() {
    Path kubeconfig =
        Host.write(
            Host.folder("gateway").resolve("config"),
            """
            current-context: local
            contexts: [{name: local, context: {cluster: local, user: local}}]
            clusters: [{name: local, cluster: {server: "http://127.0.0.1:%d"}}]
            users: [{name: local, user: {token: unused}}]
            """
                .formatted(server.getAddress().getPort()));
    return Map.of("KUBECONFIG", kubeconfig.toString());
  }

  /** The requests that reached the API server. */
  List<ApiRequest> requests() {
    return user.requests();
  }

  /** Answers with the given code instead of forwarding; 0 forwards, and 410 expires a watch. */
  void refuse(Function<Request, Integer> code) {
    refusal = code;
  }

  /** Calls back once the API server has carried a request out, and before Weir hears of it. */
  void beforeAnswer(Consumer<Request> callback) {
    beforeAnswer = callback;
  }

  /** Has the API server carry a request out, and then answers with the fault instead. */
  void failAfterwards(Function<Request, Optional<Fault>> fault) {
    lateFault = fault;
  }

  void respell(VersionSpelling versions) {
    spelling = versions;
  }

  void dropWatches() {
    for (InputStream watch : watches) {
      Host.io(() -> {
        watch.close();
        return true;
      });
    }
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Request request =
          new Request(exchange.getRequestMethod(), exchange.getRequestURI().toString());
      byte[] body = exchange.getRequestBody().readAllBytes();
      int code = refusal.apply(request);
      if (code != 0) {
        if (code == 410) {
          Site.answer(exchange, 200, EXPIRED);
        } else {
          fail(exchange, new Fault(code, "injected", code == 429));
        }
        return;
      }
      Map<String, String> headers =
          HEADERS.stream()
              .filter(exchange.getRequestHeaders()::containsKey)
              .collect(Collectors.toMap(name -> name, exchange.getRequestHeaders()::getFirst));
      HttpResponse<InputStream> answer =
          user.kube()
              .forward(
                  request.method(),
                  spelling.inAddress(request.uri()),
                  headers,
                  spelling.toServer(new String(body, UTF_8)).getBytes(UTF_8));
      beforeAnswer.accept(request);
      Optional<Fault> fault = lateFault.apply(request);
      if (fault.isPresent()) {
        answer.body().close();
        fail(exchange, fault.get());
        return;
      }
      exchange.sendResponseHeaders(answer.statusCode(), 0);
      relay(answer.body(), exchange.getResponseBody(), request);
    }
  }

  private static void fail(HttpExchange exchange, Fault fault) throws IOException {
    if (fault.saysRetryAfter()) {
      exchange.getResponseHeaders().set("Retry-After", "0");
    }
    Site.answer(exchange, fault.code(), "{\"message\":\"%s\"}".formatted(fault.message()));
  }

  private void relay(InputStream from, OutputStream to, Request request) throws IOException {
    if (request.isWatch()) {
      watches.add(from);
    }
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(from, UTF_8))) {
      to.flush();
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        to.write((spelling.fromServer(request.uri(), line) + "\n").getBytes(UTF_8));
        to.flush();
      }
    } finally {
      watches.remove(from);
    }
  }

  @Override
  public void close() {
    dropWatches();
    server.stop(0);
  }
}
