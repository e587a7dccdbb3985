package dev.weir.features.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.weir.values.fault.WeirException;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** What a browser or a script has sent. */
record Request(HttpExchange exchange) {
  private static final int LARGEST_BODY = 64 * 1024;

  String method() {
    return exchange.getRequestMethod();
  }

  String path() {
    return Objects.requireNonNullElse(exchange.getRequestURI().getPath(), "");
  }

  /** Empty if it is not there, like a parameter. */
  String header(String name) {
    return Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
  }

  String parameter(String name) {
    return Stream.of(
            Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "").split("&"))
        .filter(pair -> pair.startsWith(name + "="))
        .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
        .findFirst()
        .orElse("");
  }

  Optional<String> bearerToken() {
    return Optional.of(header("Authorization"))
        .filter(value -> value.regionMatches(true, 0, "Bearer ", 0, 7))
        .map(value -> value.substring(7).strip());
  }

  String body() {
    try {
      byte[] body = exchange.getRequestBody().readNBytes(LARGEST_BODY + 1);
      if (body.length > LARGEST_BODY) {
        throw new Refusal(413, "the request's body is larger than 64 KiB");
      }
      return new String(body, UTF_8);
    } catch (IOException e) {
      throw new WeirException("the request's body has not come whole", e);
    }
  }
}
