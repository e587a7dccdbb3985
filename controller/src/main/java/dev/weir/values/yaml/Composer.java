package dev.weir.values.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Location;
import dev.weir.values.memory.HeapSize;
import dev.weir.values.memory.MemoryMeter;
import dev.weir.values.yaml.InvisibleBlanks.Position;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;

/** Builds the trees of one file from SnakeYAML's events. */
final class Composer {
  private static final String CORE_TAGS = "tag:yaml.org,2002:";

  /** An alias of a long string counts as a node for each so many characters. */
  private static final int CHARACTERS_PER_NODE = 32;

  /** What the nodes take on the heap. A scalar's text is on top, unless it is shared. */
  private static final int BYTES_PER_SCALAR = 24;

  private static final int BYTES_PER_COLLECTION = 88;
  private static final int BYTES_PER_PLACE = 8;
  private static final int BYTES_PER_ENTRY_OF_LARGE_MAP = 48;
  private static final int BYTES_PER_LINE = 16;

  private final String file;
  private final Dialect dialect;
  private final Limits limits;
  private final BlankCheck blanks;
  private final long maxDepth;
  private final long maxNodes;
  private final TextReader reader;
  private final Parser parser;
  private final Map<String, JsonNode> anchors = new HashMap<>();

  private final SharedStrings strings;
  private final MemoryMeter meter = MemoryMeter.current();
  private long bytes;

  private Location latest;
  private long nodes;
  private int flowDepth;

  /** Aliases are copied only once the document is whole, so one past the limit takes no memory. */
  private long bytesOfAliases;

  Composer(String text, String file, Yaml yaml) {
    this.file = file;
    this.latest = Location.of(file);
    this.dialect = yaml.dialect();
    this.limits = yaml.limits();
    this.blanks = InvisibleBlanks.firstIn(text) < 0 ? BlankCheck.NONE : yaml.blanks();
    this.maxDepth = limits.get(Limit.YAML_DEPTH);
    this.maxNodes = limits.get(Limit.YAML_NODES);
    this.strings = new SharedStrings(text.length());
    this.reader = new TextReader(text, file);
    this.parser = new ParserImpl(reader, new LoaderOptions());
  }

  @Nullable JsonNode nextDocument() {
    try {
      while (!parser.checkEvent(Event.ID.StreamEnd)) {
        Event event = parser.getEvent();
        if (event instanceof NodeEvent root) {
          bytesOfAliases = 0;
          long bytesBefore = bytes;
          checkBlanks(root, Position.ALONE);
          JsonNode document = node(root, lineOf(root), 1);
          parser.getEvent(); // The document's end, which may turn out to be missing.
          if (bytesOfAliases == 0) {
            return document;
          }
          take(bytesOfAliases);
          meter.needRoom(bytes - bytesBefore);
          return document.deepCopy();
        }
      }
      return null;
    } catch (MarkedYAMLException e) {
      throw SyntaxErrors.explain(e, reader, file);
    } catch (YAMLException | IllegalArgumentException | IndexOutOfBoundsException _) {
      throw error(reader.getLine() + 1, "invalid YAML: a malformed tag, directive or escape");
    }
  }

  /** Where the first document starts, if it is a list with items. It reads no further. */
  Optional<Location> leadingList() {
    try {
      while (parser.checkEvent(Event.ID.StreamStart) || parser.checkEvent(Event.ID.DocumentStart)) {
        parser.getEvent();
      }
      Event root = parser.getEvent();
      return root.is(Event.ID.SequenceStart) && !parser.checkEvent(Event.ID.SequenceEnd)
          ? Optional.of(at(lineOf(root)))
          : Optional.empty();
    } catch (YAMLException | IllegalArgumentException | IndexOutOfBoundsException _) {
      // Reading the documents explains the fault.
      return Optional.empty();
    }
  }

  /** What the documents that were read so far take on the heap. */
  long bytes() {
    return bytes;
  }

  private JsonNode node(NodeEvent event, int line, int depth) {
    if (event instanceof AliasEvent alias) {
      JsonNode target = anchors.get(alias.getAnchor());
      if (target == null) {
        throw error(
            lineOf(alias),
            "invalid YAML: the alias (*) has no finished anchor (&) of that name above it;"
                + " if it is meant as text, put it in quotes");
      }
      countCopy(target, line, depth);

      return target;
    }
    count(1, line, depth);
    JsonNode node =
        event instanceof ScalarEvent scalar
            ? scalar(scalar, line)
            : collection((CollectionStartEvent) event, line, depth);
    if (event.getAnchor() != null) {
      anchors.put(event.getAnchor(), node);
    }
    return node;
  }

  private JsonNode collection(CollectionStartEvent start, int line, int depth) {
    take(BYTES_PER_COLLECTION);
    int outer = flowDepth;
    flowDepth += start.isFlow() ? 1 : 0;
    JsonNode node = start.is(Event.ID.MappingStart) ? mapping(line, depth) : sequence(line, depth);
    flowDepth = outer;
    return node;
  }

  private JsonNode sequence(int line, int depth) {
    Parsed.Sequence sequence = new Parsed.Sequence(at(line), 0);
    while (parser.getEvent() instanceof NodeEvent item) {
      checkBlanks(item, Position.ALONE);
      take(BYTES_PER_PLACE);
      sequence.add(node(item, lineOf(item), depth + 1));
    }
    return sequence;
  }

  private JsonNode mapping(int line, int depth) {
    Parsed.Mapping mapping = new Parsed.Mapping(at(line));
    Set<String> merged = new HashSet<>();
    while (parser.getEvent() instanceof NodeEvent keyEvent) {
      int keyLine = lineOf(keyEvent);
      checkBlanks(keyEvent, Position.KEY);
      JsonNode keyNode = node(keyEvent, keyLine, depth);
      String key = key(keyNode, keyLine);
      // Only the key's text is kept, and not its node.
      take(
          (mapping.size() < CompactMap.MOST_IN_ARRAY
                  ? BYTES_PER_PLACE
                  : BYTES_PER_ENTRY_OF_LARGE_MAP)
              - BYTES_PER_SCALAR);
      NodeEvent valueEvent = (NodeEvent) parser.getEvent();
      checkBlanks(valueEvent, lineOf(valueEvent) == keyLine ? Position.VALUE : Position.ALONE);
      JsonNode value = node(valueEvent, keyLine, depth + 1);
      if (key.equals("<<") && !Yaml.isQuoted(keyNode)) {

        merge(mapping, value, merged, keyLine);
        continue;
      }
      JsonNode earlier = mapping.replace(key, value);
      if (earlier != null && dialect == Dialect.KUSTOMIZE && !merged.remove(key)) {
        throw error(
            keyLine,
            "the key \"%s\" is already defined at line %d; remove one, or put --- between objects"
                .formatted(key, Yaml.line(earlier)));
      }
    }
    return mapping;
  }

  private void checkBlanks(NodeEvent event, Position position) {
    if (blanks != BlankCheck.NONE
        && event instanceof ScalarEvent scalar
        && scalar.isPlain()
        && blanks.refuses(scalar.getValue(), position)) {
      int line = event.getStartMark().getLine();
      while (line < event.getEndMark().getLine()
          && InvisibleBlanks.firstIn(reader.lineAt(line)) < 0) {
        line++;
      }
      throw error(line + 1, InvisibleBlanks.problemIn(scalar.getValue()));
    }
  }

  /** In kustomize a map's own keys always win; in Helm and kubectl only those after the merge. */
  private void merge(ObjectNode mapping, JsonNode value, Set<String> merged, int line) {
    Set<String> seen = new HashSet<>();
    for (JsonNode source : value.isArray() ? value : List.of(value)) {
      if (!source.isObject()) {
        throw error(line, "the merge key << needs a map or a list of maps");
      }
      for (Map.Entry<String, JsonNode> entry : source.properties()) {
        String key = entry.getKey();
        if (seen.add(key) && !(dialect == Dialect.KUSTOMIZE && mapping.has(key))) {
          mapping.set(key, entry.getValue());
          merged.add(key);
        }
      }
    }
  }

  private String key(JsonNode key, int line) {
    if (key.isContainerNode()) {
      throw error(
          line, "a map or list cannot be a key; a value that starts with {{ must be in quotes");
    }
    String text = Yaml.text(key);
    if (dialect != Dialect.KUSTOMIZE && !key.isTextual()) {
      if (key.isNull()) {
        throw error(line, "a key cannot be null or empty; put it in quotes");
      }
      JsonNode exact = Scalars.resolve(text, Dialect.KUBECTL, at(line));
      text = exact.isDouble() ? GoFloats.general(exact.doubleValue()) : exact.asText();
    }
    return text;
  }

  @SuppressWarnings("ReferenceEquality") // The same instance was not shared, and so takes memory.
  private JsonNode scalar(ScalarEvent event, int line) {
    String text = strings.share(event.getValue());
    take(BYTES_PER_SCALAR + (text == event.getValue() ? HeapSize.of(text) : 0));
    String tag = event.getTag();
    if (tag != null && !(tag.equals("!") && dialect == Dialect.KUSTOMIZE)) {
      return tagged(tag.startsWith(CORE_TAGS) ? tag.substring(CORE_TAGS.length()) : "", text, line);
    }
    if (event.isFolded() && dialect == Dialect.KUSTOMIZE) {
      return new Parsed.Text(FoldedBlocks.afterKustomize(text), Parsed.Style.QUOTED, at(line));
    }
    if (!event.isPlain()) {
      return new Parsed.Text(
          text, event.isLiteral() ? Parsed.Style.LITERAL : Parsed.Style.QUOTED, at(line));
    }
    // Kustomize writes each object out and reads it back, and its writer quotes these in flow
    // style.
    if (flowDepth > 0 && dialect == Dialect.KUSTOMIZE && (text.isEmpty() || text.contains(":"))) {
      return new Parsed.Text(text, Parsed.Style.PLAIN, at(line));
    }
    return finite(Scalars.resolve(text, dialect, at(line)), line);
  }

  private JsonNode tagged(String type, String text, int line) {
    JsonNode value = Scalars.resolve(text, dialect, at(line));
    boolean fits =
        switch (type) {
          case "int", "float" -> value.isNumber();
          case "bool" -> value.isBoolean();
          case "null" -> value.isNull();
          case "timestamp" -> Timestamps.toRfc3339(text) != null;
          default -> {
            value =
                new Parsed.Text(
                    type.equals("binary") ? binary(text, line) : text,
                    Parsed.Style.QUOTED,
                    at(line));
            yield true;
          }
        };
    if (!fits) {
      throw error(line, "the value does not fit its tag !!" + type);
    }
    return finite(value, line);
  }

  private String binary(String text, int line) {
    try {
      return new String(Base64.getDecoder().decode(text.replace("\n", "")), UTF_8);
    } catch (IllegalArgumentException _) {
      throw error(line, "the value tagged !!binary is not base64");
    }
  }

  private JsonNode finite(JsonNode value, int line) {
    if (value.isDouble() && !Double.isFinite(value.doubleValue())) {
      throw error(line, "JSON has no infinity or NaN; put the value in quotes");
    }
    return value;
  }

  private void take(long more) {
    bytes += more;
    meter.take(more);
  }

  private void countCopy(JsonNode node, int line, int depth) {
    bytesOfAliases += 2 * BYTES_PER_PLACE + (node.isContainerNode() ? BYTES_PER_COLLECTION : 0);
    count(node.isTextual() ? 1 + node.asText().length() / CHARACTERS_PER_NODE : 1, line, depth);
    for (Map.Entry<String, JsonNode> entry : node.properties()) {
      count(1 + entry.getKey().length() / CHARACTERS_PER_NODE, line, depth);
    }
    for (JsonNode child : node) {
      countCopy(child, line, depth + 1);
    }
  }

  private void count(int added, int line, int depth) {
    nodes += added;
    if (nodes > maxNodes) {
      throw limits.exceeded(Limit.YAML_NODES, at(line));
    }
    if (depth > maxDepth) {
      throw limits.exceeded(Limit.YAML_DEPTH, at(line));
    }
  }

  private Location at(int line) {
    if (latest.line() != line) {
      take(BYTES_PER_LINE);
      latest = new Location(file, line);
    }
    return latest;
  }

  private static int lineOf(Event event) {
    return event.getStartMark().getLine() + 1;
  }

  private YamlException error(int line, String problem) {
    return new YamlException(file, line, problem);
  }
}
