package dev.weir.features.console;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/** An answer. {@link #send} adds the headers that every answer has. */
record Response(int status, List<Map.Entry<String, String>> headers, byte[] body) {
  private static final int SMALLEST_COMPRESSED = 8 * 1024;

  private static final Map<String, String> ALWAYS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
              + "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
              + "require-trusted-types-for 'script'; trusted-types 'none'",
          "Cross-Origin-Opener-Policy",
          "same-origin",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "Referrer-Policy",
          "no-referrer",
          "X-Content-Type-Options",
          "nosniff");

  record Failure(String error) {}

  static Response of(int status, String contentType, byte[] body) {
    return new Response(status, List.of(Map.entry("Content-Type", contentType)), body);
  }

  static Response json(int status, Object answer) {
    return of(status, "application/json", ConsoleJson.write(answer));
  }

  static Response error(int status, String message) {
    return json(status, new Failure(message));
  }

  Response with(String header, String value) {
    return new Response(
        status,
        Stream.concat(headers.stream(), Stream.of(Map.entry(header, value))).toList(),
        body);
  }

  void send(Request request) throws IOException {
    HttpExchange exchange = request.exchange();
    Headers sent = exchange.getResponseHeaders();
    ALWAYS.forEach(sent::set);
    headers.forEach(header -> sent.add(header.getKey(), header.getValue()));
    if (!sent.containsKey("Cache-Control")) {
      sent.set("Cache-Control", "no-store");
    }
    if (body.length == 0 || request.method().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
      return;
    }
    boolean compresses =
        body.length >= SMALLEST_COMPRESSED && request.header("Accept-Encoding").contains("gzip");
    if (compresses) {
      sent.set("Content-Encoding", "gzip");
      sent.set("Vary", "Accept-Encoding");
    }
    exchange.sendResponseHeaders(status, compresses ? 0 : body.length);
    try (OutputStream out =
        compresses ? gzip(exchange.getResponseBody()) : exchange.getResponseBody()) {
      out.write(body);
    }
  }

  private static OutputStream gzip(OutputStream out) throws IOException {
    GzipParameters quick = new GzipParameters();
    quick.setCompressionLevel(Deflater.BEST_SPEED);
    quick.setBufferSize(16 * 1024);
    return new GzipCompressorOutputStream(out, quick);
  }
}
