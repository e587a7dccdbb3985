package dev.weir.values.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Location;
import dev.weir.values.memory.MemoryMeter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reads YAML, and so JSON, into Jackson trees. Each node remembers how it was written, also through
 * {@code deepCopy} and when it is moved to another tree: see {@link #line} and {@link #text}.
 */
public record Yaml(Dialect dialect, Limits limits, BlankCheck blanks) {
  public static final Yaml KUSTOMIZE = new Yaml(Dialect.KUSTOMIZE, Limits.DEFAULT);
  public static final Yaml KUBECTL = new Yaml(Dialect.KUBECTL, Limits.DEFAULT);
  public static final Yaml HELM = new Yaml(Dialect.HELM, Limits.DEFAULT);
  private static final Location NOWHERE = Location.of("");

  /** The bytes, their string, the reader's copy, and the buffer of one long scalar. */
  static final int COPIES_WHILE_READING = 5;

  /** The documents of a file, and about what they take on the heap. */
  record Trees(List<JsonNode> documents, long bytes) {}

  public Yaml(Dialect dialect, Limits limits) {
    this(dialect, limits, BlankCheck.NONE);
  }

  /** For files that only their user edits. */
  public static Yaml handwritten(Dialect dialect, Limits limits) {
    return new Yaml(dialect, limits, BlankCheck.HANDWRITTEN);
  }

  /**
   * Every document that is not empty or null.
   *
   * @param file the name in messages
   */
  public List<JsonNode> documents(String text, String file) {
    return trees(text, file).documents();
  }

  Trees trees(String text, String file) {
    return compose(
        text,
        file,
        composer -> {
          List<JsonNode> documents = new ArrayList<>();
          for (JsonNode next = composer.nextDocument();
              next != null;
              next = composer.nextDocument()) {
            if (!next.isNull()) {
              documents.add(next);
            }
          }
          return new Trees(documents, composer.bytes());
        });
  }

  Trees trees(byte[] bytes, String file) {
    return trees(decode(bytes, file), file);
  }

  public List<JsonNode> documents(byte[] bytes, String file) {
    return documents(decode(bytes, file), file);
  }

  /** The first document, or a null node. As in Go's Unmarshal, the rest is not looked at. */
  public JsonNode first(String text, String file) {
    return compose(
        text,
        file,
        composer -> Objects.requireNonNullElse(composer.nextDocument(), NullNode.getInstance()));
  }

  public JsonNode first(byte[] bytes, String file) {
    return first(decode(bytes, file), file);
  }

  Optional<Location> leadingList(byte[] bytes, String file) {
    return compose(TextDecoder.startOf(bytes), file, Composer::leadingList);
  }

  /** What the text would mean as an unquoted scalar, whatever characters it holds. */
  public JsonNode scalar(String text) {
    return Scalars.resolve(text, dialect, NOWHERE);
  }

  private <T> T compose(String text, String file, Function<Composer, T> read) {
    MemoryMeter meter = MemoryMeter.current();
    long buffers = (long) COPIES_WHILE_READING * text.length();
    meter.take(buffers);
    try {
      return read.apply(new Composer(text, file, this));
    } finally {
      meter.giveBack(buffers);
    }
  }

  private String decode(byte[] bytes, String file) {
    limits.check(Limit.FILE_BYTES, bytes.length, file);
    return TextDecoder.decode(bytes, file);
  }

  /**
   * The line, from 1, where a document or list item starts, or where the key of a map's value
   * stands; 0 for a node that was not read from text.
   */
  public static int line(JsonNode node) {
    return node instanceof Parsed parsed ? parsed.at().line() : 0;
  }

  public static Location location(String file, JsonNode node) {
    return new Location(file, line(node));
  }

  /** Where a node was written, which for a patched field is the patch; else the fallback. */
  public static Location origin(JsonNode node, Location fallback) {
    return node instanceof Parsed parsed && !parsed.at().equals(NOWHERE) ? parsed.at() : fallback;
  }

  /** A string or a map like the given one, whose origin is a place that is not a file's line. */
  public static JsonNode placed(JsonNode node, Location place) {
    return node instanceof ObjectNode map
        ? new Parsed.Mapping(place).setAll(map)
        : new Parsed.Text(node.asText(), Parsed.Style.QUOTED, place);
  }

  /** A copy of a document whose text began so many lines further down in its file. */
  public static JsonNode shifted(JsonNode document, int lines) {
    return Parsed.moved(document, at -> new Location(at.file(), at.line() + lines));
  }

  /** A string, or a value that was read from other text, at the place of the node it replaces. */
  public static JsonNode inPlaceOf(JsonNode old, JsonNode value) {
    Location place = origin(old, NOWHERE);
    if (value instanceof Parsed) {
      return Parsed.moved(value, _ -> place);
    }
    return value.isTextual() ? placed(value, place) : value;
  }

  /**
   * The text of a file as a string, whose lines {@link #origin(JsonNode, int, Location)} can tell.
   */
  public static JsonNode ofFile(String text, String file) {
    return new Parsed.Text(text, Parsed.Style.LITERAL, Location.of(file));
  }

  /** As {@link #origin(JsonNode, Location)}, for the character at an offset in a string. */
  public static Location origin(JsonNode node, int offset, Location fallback) {
    if (!(node instanceof Parsed.Text text) || text.style() != Parsed.Style.LITERAL) {
      return origin(node, fallback);
    }
    long lines = text.textValue().chars().limit(offset).filter(c -> c == '\n').count();
    return new Location(text.at().file(), text.at().line() + 1 + (int) lines);
  }

  /** A string's value, or any other scalar as it was written: {@code 1.0}, {@code 0644}, a date. */
  public static String text(JsonNode scalar) {
    return scalar instanceof Parsed.Scalar parsed ? parsed.source() : scalar.asText();
  }

  /** Whether this is a string that was written in quotes or as a block. */
  public static boolean isQuoted(JsonNode node) {
    return node instanceof Parsed.Text text && text.style() != Parsed.Style.PLAIN;
  }

  /** The {@link #text} of a scalar as a string with or without quotes, from the same place. */
  public static JsonNode restyled(JsonNode scalar, boolean quoted) {
    return scalar instanceof Parsed.Text && isQuoted(scalar) == quoted
        ? scalar
        : new Parsed.Text(
            text(scalar),
            quoted ? Parsed.Style.QUOTED : Parsed.Style.PLAIN,
            origin(scalar, NOWHERE));
  }

  /** Whether this is a bare date or time whose text kustomize's dialect has changed. */
  public static boolean isRewrittenDate(JsonNode node) {
    return node instanceof Parsed.Date;
  }
}
