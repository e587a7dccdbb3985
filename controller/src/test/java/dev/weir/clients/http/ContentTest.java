package dev.weir.clients.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.LocalServer;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContentTest {
  private static byte[] gzipped(int times) throws IOException {
    if (times == 0) {
      return "content".getBytes(UTF_8);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(gzipped(times - 1));
    }
    return bytes.toByteArray();
  }

  /** Each answer is labelled gzip, and comes from another server than was asked, as from a CDN. */
  @ParameterizedTest
  @CsvSource({
    "PLAIN, gzip, 0, 0", "PLAIN, gzip, 1, 0",
    "GZIPPED, gzip, 1, 1", "GZIPPED, gzip, 2, 1",
    "VERBATIM, identity, 1, 1", "VERBATIM, identity, 2, 2"
  })
  void undoesOnlyTheCompressionThatTheServerAdded(
      Content content, String accepted, int layersSent, int layersLeft) throws IOException {
    try (LocalServer cdn =
            new LocalServer(exchange -> {
              exchange.getResponseHeaders().set("Content-Encoding", "gzip");
              exchange
                  .getResponseHeaders()
                  .set("Accepted", exchange.getRequestHeaders().getFirst("Accept-Encoding"));
              exchange.sendResponseHeaders(200, 0);
              exchange.getResponseBody().write(gzipped(layersSent));
            });
        LocalServer origin =
            new LocalServer(exchange -> {
              exchange.getResponseHeaders().set("Location", cdn.url());
              exchange.sendResponseHeaders(307, -1);
            });
        Response response =
            new Http(ProxySettings.NONE, Mirrors.NONE, Limits.DEFAULT)
                .send(
                    Request.get(origin.url()).expecting(content),
                    Deadline.after(Duration.ofMinutes(1)))) {
      assertThat(response.header("Accepted")).hasValue(accepted);
      assertThat(response.bytes(Limit.FILE_BYTES)).isEqualTo(gzipped(layersLeft));
    }
  }
}
