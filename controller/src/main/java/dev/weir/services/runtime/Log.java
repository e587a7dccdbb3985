package dev.weir.services.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiKind;
import dev.weir.clients.kube.KubeJson;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.Key;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** JSON lines with the fields that {@code flux logs} reads. Every line is scrubbed. */
public final class Log {
  /** The values of {@code --log-level}. */
  public enum Level {
    DEBUG,
    INFO,
    ERROR
  }

  private final PrintStream out;
  private final Level least;
  private final Map<String, String> fields;
  private final Scrubber scrubber;

  public Log(PrintStream out, Level least) {
    this(out, least, Map.of(), new Scrubber());
  }

  private Log(PrintStream out, Level least, Map<String, String> fields, Scrubber scrubber) {
    this.out = out;
    this.least = least;
    this.fields = fields;
    this.scrubber = scrubber;
  }

  /** A log whose lines name an object. */
  public Log about(ApiKind<?> kind, Key key, Scrubber itsScrubber) {
    return new Log(
        out,
        least,
        new TreeMap<>(
            Map.of(
                "controllerKind", kind.kind(), "namespace", key.namespace(), "name", key.name())),
        itsScrubber);
  }

  /** A log whose lines have one more field. */
  public Log with(String field, String value) {
    Map<String, String> more = new TreeMap<>(fields);
    more.put(field, value);
    return new Log(out, least, more, scrubber);
  }

  public void debug(String message) {
    write(Level.DEBUG, message, "");
  }

  public void info(String message) {
    write(Level.INFO, message, "");
  }

  public void error(String message, String error) {
    write(Level.ERROR, message, error);
  }

  /** For a fault of Weir's own, with the stack trace. */
  public void bug(Throwable fault) {
    StringWriter trace = new StringWriter();
    fault.printStackTrace(new PrintWriter(trace));
    error("internal error; please report it", Status.cut(scrubber.scrub(trace.toString()), 8192));
  }

  private void write(Level level, String message, String error) {
    if (level.compareTo(least) < 0) {
      return;
    }
    ObjectNode line =
        KubeJson.object()
            .put("level", level.name().toLowerCase(Locale.ROOT))
            .put("ts", Instant.now().truncatedTo(ChronoUnit.MILLIS).toString())
            .put("msg", scrubber.scrub(message));
    fields.forEach(line::put);
    if (!error.isEmpty()) {
      line.put("error", scrubber.scrub(error));
    }
    out.println(new String(KubeJson.write(line), UTF_8));
  }
}
