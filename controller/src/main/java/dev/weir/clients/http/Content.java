package dev.weir.clients.http;

import java.io.IOException;
import okhttp3.ResponseBody;
import okio.BufferedSource;
import okio.ByteString;
import okio.GzipSource;
import okio.Okio;

/**
 * What a request expects, which settles what {@code Content-Encoding: gzip} means in its answer.
 * Many servers put that label on a {@code .tgz} that they send as it is, and some on every file.
 */
public enum Content {
  /** Not compressed itself, so any gzip around it is the server's. */
  PLAIN("gzip"),
  /** A gzipped archive. Only a second gzip around it is the server's. */
  GZIPPED("gzip"),
  /** Any bytes, which must arrive exactly as they are stored. */
  VERBATIM("identity");

  private static final ByteString GZIP_START = ByteString.decodeHex("1f8b");

  final String acceptedEncoding;

  Content(String acceptedEncoding) {
    this.acceptedEncoding = acceptedEncoding;
  }

  /** The answer without the compression that the server added. It is closed if this throws. */
  okhttp3.Response decode(okhttp3.Response response) throws IOException {
    BufferedSource body = response.body().source();
    try {
      if (!"gzip".equalsIgnoreCase(response.header("Content-Encoding")) || !isWrapped(body)) {
        return response;
      }
    } catch (IOException e) {
      response.close();
      throw e;
    }
    return response
        .newBuilder()
        .removeHeader("Content-Encoding")
        .removeHeader("Content-Length")
        .body(ResponseBody.create(inflated(body), response.body().contentType(), -1))
        .build();
  }

  private boolean isWrapped(BufferedSource body) throws IOException {
    if (this == VERBATIM || !body.rangeEquals(0, GZIP_START)) {
      return false;
    }
    if (this == PLAIN) {
      return true;
    }
    // All that is peeked at stays in memory, and a gzip header may be endless.
    body.request(1 << 16);
    try (BufferedSource inner = inflated(body.getBuffer().copy())) {
      return inner.rangeEquals(0, GZIP_START);
    }
  }

  private static BufferedSource inflated(BufferedSource body) {
    return Okio.buffer(new GzipSource(body));
  }
}
