package dev.weir.values.yaml;

import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;

/**
 * Walks the first document of a YAML or JSON file that is too large for a tree.
 *
 * <p>A {@link Node} can be read only inside the callback that got it, and only once. What the
 * callback leaves unread is skipped. Only nodes with an anchor stay in memory. A node of another
 * type than the caller asks for reads as empty, so that one odd value spoils nothing beside it.
 */
public final class YamlStream {
  /** Roughly the bytes of a node or key in memory, beside its text. */
  private static final int OVERHEAD = 96;

  private enum Type {
    SCALAR,
    MERGE_KEY,
    LIST,
    MAP
  }

  private final String file;
  private final Limits limits;
  private final Limit limit;
  private final Parser parser;
  private final Map<String, Node> anchors = new HashMap<>();
  private long held;
  private long repeated;

  private YamlStream(WindowReader reader, String file, Limits limits, Limit limit) {
    this.file = file;
    this.limits = limits;
    this.limit = limit;
    this.parser = new ParserImpl(reader, new LoaderOptions());
  }

  /**
   * Hands the root to a reader, unless the file is empty. The caller bounds the size of the input.
   *
   * @param limit bounds the bytes that anchors keep in memory, and those that aliases repeat
   */
  public static void read(
      InputStream in, String file, Limits limits, Limit limit, Consumer<Node> rootReader) {
    try {
      WindowReader reader = new WindowReader(in);
      try {
        new YamlStream(reader, file, limits, limit).walk(rootReader);
      } catch (MarkedYAMLException e) {
        throw invalid(file, e.getProblemMark().getLine());
      } catch (YAMLException | IllegalArgumentException | IndexOutOfBoundsException _) {
        throw invalid(file, reader.getLine());
      }
    } catch (IOException | UncheckedIOException e) {
      throw new WeirException(file + ": " + WeirException.messageOf(e), e);
    }
  }

  /** The parser's own message quotes the text, which may be any server's page. */
  private static YamlException invalid(String file, int line) {
    return new YamlException(file, line + 1, "not valid YAML or JSON");
  }

  private void walk(Consumer<Node> rootReader) {
    parser.getEvent();
    Node root = parser.getEvent().is(Event.ID.DocumentStart) ? next(1, false) : null;
    if (root != null) {
      rootReader.accept(root);
      root.skip();
    }
  }

  /** The next node of the input; null at the end of a list or map. */
  private @Nullable Node next(int depth, boolean isInAnchor) {
    if (!(parser.getEvent() instanceof NodeEvent event)) {
      return null;
    }
    if (event instanceof AliasEvent) {
      Node target = anchors.get(event.getAnchor());
      if (isInAnchor) {
        hold("");
      }
      return target == null ? new Node(Type.SCALAR, "", depth) : target;
    }
    limits.check(Limit.YAML_DEPTH, depth, file);
    Node node =
        event instanceof ScalarEvent scalar
            ? scalar(scalar, depth)
            : new Node(event.is(Event.ID.MappingStart) ? Type.MAP : Type.LIST, "", depth);
    if (isInAnchor || event.getAnchor() != null) {
      node.keep();
    }
    if (event.getAnchor() != null) {
      hold(event.getAnchor());
      anchors.put(event.getAnchor(), node);
    }
    return node;
  }

  private Node scalar(ScalarEvent event, int depth) {
    String text = event.getValue();
    boolean isBare = event.isPlain() && event.getTag() == null;
    boolean isNull = isBare && (text.equals("~") || text.equalsIgnoreCase("null"));
    return new Node(
        isBare && text.equals("<<") ? Type.MERGE_KEY : Type.SCALAR, isNull ? "" : text, depth);
  }

  private void hold(String text) {
    held += OVERHEAD + text.length();
    if (held > limits.get(limit)) {
      throw limits.exceeded(limit, file + ", with its anchors and keys in memory");
    }
  }

  private void repeat(int characters) {
    repeated += characters;
    if (repeated > limits.get(limit)) {
      throw limits.exceeded(limit, file + ", with its aliases expanded");
    }
  }

  /** A value in the file, or the one that an alias stands for. */
  public final class Node {
    private final Type type;
    private final String text;
    private final int depth;
    private @Nullable List<Node> kept;
    private boolean isOpen;

    private Node(Type type, String text, int depth) {
      this.type = type;
      this.text = text;
      this.depth = depth;
      this.isOpen = type == Type.LIST || type == Type.MAP;
    }

    /** A scalar as it is written, so that the version 1.10 is not the number 1.1. */
    public String text() {
      if (kept != null) {
        repeat(text.length());
      }
      return text;
    }

    public void forEachItem(Consumer<Node> reader) {
      if (type == Type.LIST) {
        forEachChild(reader);
      }
    }

    /** A key that {@code <<} merges in may come again later, with the value that counts. */
    public void forEachField(BiConsumer<String, Node> reader) {
      forEachField(reader, 1);
    }

    private void forEachField(BiConsumer<String, Node> reader, int merges) {
      if (type == Type.MAP) {
        limits.check(Limit.YAML_DEPTH, merges, file);
        Fields fields = new Fields(reader, merges);
        forEachChild(fields);
        held -= fields.bytes;
      }
    }

    private void forEachChild(Consumer<Node> reader) {
      if (kept != null) {
        repeat(kept.size());
        kept.forEach(reader);
        return;
      }
      while (isOpen) {
        Node child = next(depth + 1, false);
        isOpen = child != null;
        if (child != null) {
          reader.accept(child);
          child.skip();
        }
      }
    }

    private void skip() {
      if (isOpen) {
        forEachChild(_ -> {});
      }
    }

    private void keep() {
      hold(text);
      List<Node> children = new ArrayList<>();
      while (isOpen) {
        Node child = next(depth + 1, true);
        isOpen = child != null;
        if (child != null) {
          children.add(child);
        }
      }
      kept = List.copyOf(children);
    }
  }

  /** Pairs the children of a map. Its own keys win over merged ones, and earlier merges do too. */
  private final class Fields implements Consumer<Node> {
    private final BiConsumer<String, Node> reader;
    private final int merges;
    private final Set<String> seen = new HashSet<>();
    private long bytes;
    private @Nullable Node key;

    Fields(BiConsumer<String, Node> reader, int merges) {
      this.reader = reader;
      this.merges = merges;
    }

    @Override
    public void accept(Node child) {
      Node name = key;
      key = name == null ? child : null;
      if (name != null && name.type == Type.MERGE_KEY) {
        merge(child);
        child.forEachItem(this::merge);
      } else if (name != null) {
        String text = name.text();
        note(text, seen);
        reader.accept(text, child);
      }
    }

    private void merge(Node source) {
      Set<String> added = new HashSet<>();
      source.forEachField(
          (name, value) -> {
            if (!seen.contains(name)) {
              note(name, added);
              reader.accept(name, value);
            }
          },
          merges + 1);
      seen.addAll(added);
    }

    private void note(String name, Set<String> names) {
      if (names.add(name)) {
        hold(name);
        bytes += OVERHEAD + name.length();
      }
    }
  }
}
