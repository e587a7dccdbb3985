package dev.weir.clients.kube;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.http.Pause;
import dev.weir.values.fault.WeirException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.Stream;
import okhttp3.Call;
import okhttp3.CipherSuite;
import okhttp3.ConnectionSpec;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/**
 * Sends requests to one API server: under a deadline, a bound on how many at once, and its 429s.
 */
final class Transport {
  private static final Duration DEADLINE = Duration.ofSeconds(60);
  private static final Duration WATCH_DEADLINE = Duration.ofMinutes(11);
  private static final int ATTEMPTS = 10;

  private final OkHttpClient requests;
  private final OkHttpClient watches;
  private final HttpUrl server;
  private final Semaphore inFlight;
  private final Connection.Observer observer;
  private final Supplier<String> authorization;

  Transport(
      OkHttpClient http,
      String server,
      Supplier<String> authorization,
      Connection.Settings settings) {
    this.requests =
        http.newBuilder()
            .connectionSpecs(List.of(chaChaFirst(), ConnectionSpec.CLEARTEXT))
            .followRedirects(false)
            .readTimeout(Duration.ZERO)
            .callTimeout(DEADLINE)
            .build();
    this.watches = requests.newBuilder().callTimeout(WATCH_DEADLINE).build();
    this.server = HttpUrl.get(server);
    this.authorization = authorization;
    this.inFlight = new Semaphore(settings.concurrentRequests(), true);
    this.observer = settings.observer();
  }

  /**
   * The JVM's quick compiler does not use the processor's AES instructions. The server still
   * chooses.
   */
  private static ConnectionSpec chaChaFirst() {
    CipherSuite[] suites =
        Stream.concat(
                Stream.of(CipherSuite.TLS_CHACHA20_POLY1305_SHA256),
                Objects.requireNonNull(ConnectionSpec.MODERN_TLS.cipherSuites()).stream())
            .distinct()
            .toArray(CipherSuite[]::new);
    return new ConnectionSpec.Builder(ConnectionSpec.MODERN_TLS).cipherSuites(suites).build();
  }

  String server() {
    return server.toString();
  }

  /** Starts a request. Parameters come in pairs, and one with an empty value is left out. */
  Request.Builder request(List<String> path, String... parameters) {
    HttpUrl.Builder url = server.newBuilder();
    for (String segment : path) {
      // Such a name would address the whole collection, or the namespace.
      if (segment.isEmpty()
          || segment.equals(".")
          || segment.equals("..")
          || segment.contains("/")
          || segment.contains("%")) {
        throw new WeirException("\"" + segment + "\" is not a valid name");
      }
      url.addPathSegment(segment);
    }
    for (int i = 0; i < parameters.length; i += 2) {
      if (!parameters[i + 1].isEmpty()) {
        url.addQueryParameter(parameters[i], parameters[i + 1]);
      }
    }
    Request.Builder request =
        new Request.Builder()
            .url(url.build())
            .header("Accept", "application/json")
            .header("User-Agent", "weir");
    String credentials = authorization.get();
    return credentials.isEmpty() ? request : request.header("Authorization", credentials);
  }

  static RequestBody body(String mediaType, byte[] json) {
    return RequestBody.create(json, MediaType.get(mediaType));
  }

  /** A document and its ETag, which is empty if the server gave none. */
  record Tagged(ObjectNode body, String etag) {}

  ObjectNode send(Request request) {
    return sendTagged(request).body();
  }

  /** An answer of 304, to {@code If-None-Match}, has an empty body. */
  Tagged sendTagged(Request request) {
    for (int attempt = 1; ; attempt++) {
      Duration pause;
      inFlight.acquireUninterruptibly();
      try (Response response = observed(requests.newCall(request))) {
        if (response.isSuccessful() || response.code() == 304) {
          return new Tagged(
              response.code() == 304 ? KubeJson.object() : KubeJson.read(response.body().bytes()),
              Objects.requireNonNullElse(response.header("ETag"), ""));
        }
        if (response.code() != 429 || attempt == ATTEMPTS) {
          throw refusal(response);
        }
        pause = retryAfter(response);
      } catch (IOException e) {
        throw new KubeException(server(), e);
      } catch (UncheckedIOException | ClassCastException _) {
        throw new KubeException(server(), new IOException("its answer is not a JSON object"));
      } finally {
        inFlight.release();
      }
      Pause.take(pause);
    }
  }

  byte[] download(Request request, long mostBytes) {
    try (Response response = observed(requests.newCall(request))) {
      if (!response.isSuccessful()) {
        throw refusal(response);
      }
      return response.body().byteStream().readNBytes(Math.clamp(mostBytes, 0, Integer.MAX_VALUE));
    } catch (IOException e) {
      throw new KubeException(server(), e);
    }
  }

  WatchStream watch(Request request) {
    Call call = watches.newCall(request);
    try {
      Response response = observed(call);
      if (response.isSuccessful()) {
        return new WatchStream(call, response);
      }
      try (response) {
        throw refusal(response);
      }
    } catch (IOException e) {
      throw new KubeException(server(), e);
    }
  }

  void close() {
    requests.connectionPool().evictAll();
  }

  private Response observed(Call call) throws IOException {
    int code = 0;
    try {
      Response response = call.execute();
      code = response.code();
      return response;
    } finally {
      observer.answered(call.request().method(), code);
    }
  }

  private static Duration retryAfter(Response response) {
    String seconds = Objects.requireNonNullElse(response.header("Retry-After"), "");
    return Duration.ofSeconds(
        seconds.matches("\\d{1,4}") ? Math.min(Integer.parseInt(seconds), 10) : 1);
  }

  private static KubeException refusal(Response response) {
    try {
      return new KubeException(response.code(), KubeJson.read(response.peekBody(1 << 20).bytes()));
    } catch (IOException | UncheckedIOException | ClassCastException _) {
      return new KubeException(response.code(), MissingNode.getInstance());
    }
  }
}
