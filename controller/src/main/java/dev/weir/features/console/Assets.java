package dev.weir.features.console;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The pages' files, from the jar. They hold nothing of a cluster, so they need no sign-in. */
final class Assets {
  /** The bundler puts a digest into each name. */
  private static final Pattern FILE =
      Pattern.compile("/(assets/[\\w-]+(?:\\.\\w+)?\\.(js|css|svg|txt))");

  private static final Map<String, String> TYPES =
      Map.of(
          "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml", "txt", "text/plain");

  private Assets() {}

  /** A path outside {@code /assets/} is a screen, and all screens are one page. */
  static Response answer(String path) {
    Matcher file = FILE.matcher(path);
    if (file.matches()) {
      return Response.of(200, TYPES.get(file.group(2)) + "; charset=utf-8", read(file.group(1)))
          .with("Cache-Control", "max-age=31536000, immutable");
    }
    return Response.of(200, "text/html; charset=utf-8", read("index.html"));
  }

  private static byte[] read(String name) {
    try (InputStream in = Assets.class.getResourceAsStream("pages/" + name)) {
      if (in == null) {
        throw new Refusal(404, "there is no such file; reload the page");
      }
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
