package dev.weir.clients.kube;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.http.Pause;
import dev.weir.values.fault.WeirException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** Sends requests to one API server: under a deadline, each in its turn, and again after a blip. */
final class Transport {
  private static final Duration DEADLINE = Duration.ofSeconds(60);
  private static final Duration WATCH_DEADLINE = Duration.ofMinutes(11);

  private final OkHttpClient requests;
  private final OkHttpClient watches;
  private final HttpUrl server;
  private final RequestSlots slots;
  private final Connection.Observer observer;
  private final Caller informers = new Caller();
  private final Supplier<String> authorization;

  Transport(
      OkHttpClient http,
      String server,
      Supplier<String> authorization,
      Connection.Settings settings) {
    this.requests =
        http.newBuilder()
            .addNetworkInterceptor(chain -> onTheWire(chain, settings.beforeWrite()))
            .followRedirects(false)
            .readTimeout(Duration.ZERO)
            .callTimeout(DEADLINE)
            .build();
    this.watches = requests.newBuilder().callTimeout(WATCH_DEADLINE).build();
    this.server = HttpUrl.get(server);
    this.authorization = authorization;
    this.slots = new RequestSlots(settings.concurrentRequests(), System::nanoTime);
    this.observer = settings.observer();
  }

  /** The last step before a request is sent, which the HTTP client's own retries pass too. */
  private static Response onTheWire(Interceptor.Chain chain, Runnable beforeWrite)
      throws IOException {
    Request request = chain.request();
    if (!request.method().equals("GET")) {
      beforeWrite.run();
    }
    Sends sends = request.tag(Sends.class);
    if (sends != null) {
      sends.count++;
    }
    return chain.proceed(request);
  }

  /** A request's tag, for a caller that must know whether the server may have had it twice. */
  static final class Sends {
    private int count;

    boolean isRepeated() {
      return count > 1;
    }
  }

  /** All informers count as one caller, so that their lists cannot crowd the runs out. */
  Caller informers() {
    return informers;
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
    return exchange(
        requests,
        request,
        true,
        (_, response) -> {
          try (response) {
            return new Tagged(
                response.code() == 304 ? KubeJson.object() : KubeJson.read(response.body().bytes()),
                Objects.requireNonNullElse(response.header("ETag"), ""));
          } catch (UncheckedIOException | ClassCastException _) {
            throw new KubeException(server(), new IOException("its answer is not a JSON object"));
          }
        });
  }

  byte[] download(Request request, long mostBytes) {
    return stream(request, body -> body.readNBytes(Math.clamp(mostBytes, 0, Integer.MAX_VALUE)));
  }

  /** Reads an answer as it arrives. It starts anew if the request is sent again. */
  interface BodyReader<T> {
    T read(InputStream body) throws IOException;
  }

  <T> T stream(Request request, BodyReader<T> reader) {
    return exchange(
        requests,
        request,
        false,
        (_, response) -> {
          try (response) {
            return reader.read(response.body().byteStream());
          }
        });
  }

  WatchStream watch(Request request) {
    return exchange(watches, request, false, WatchStream::new);
  }

  /** Takes a successful answer, and must close it. */
  private interface Reader<T> {
    T read(Call call, Response response) throws IOException;
  }

  /** The one place that tries a request again. It holds no slot while it waits. */
  private <T> T exchange(OkHttpClient http, Request request, boolean needsSlot, Reader<T> reader) {
    Caller caller = Objects.requireNonNullElseGet(request.tag(Caller.class), Caller::new);
    for (int attempt = 1; ; attempt++) {
      Duration pause;
      try (RequestSlots.Slot _ = needsSlot ? slots.request(caller).join() : null) {
        Call call = http.newCall(request);
        Response response = observed(call);
        if (response.isSuccessful() || response.code() == 304) {
          return reader.read(call, response);
        }
        try (response) {
          KubeException refusal = refusal(response);
          pause =
              Retries.afterRefusal(attempt, refusal, response.header("Retry-After"))
                  .orElseThrow(() -> refusal);
        }
      } catch (IOException e) {
        pause = Retries.afterSilence(attempt, e).orElseThrow(() -> new KubeException(server(), e));
      }
      Pause.take(pause);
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

  private static KubeException refusal(Response response) {
    try {
      return new KubeException(response.code(), KubeJson.read(response.peekBody(1 << 20).bytes()));
    } catch (IOException | UncheckedIOException | ClassCastException _) {
      return new KubeException(response.code(), MissingNode.getInstance());
    }
  }
}
