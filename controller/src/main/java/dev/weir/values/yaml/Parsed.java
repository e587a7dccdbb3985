package dev.weir.values.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.values.fault.Location;
import java.math.BigInteger;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Jackson's nodes with their place in the text. Each is equal to the plain node that Jackson would
 * read from the same JSON. Keeping the line in the node, and not in a table beside the tree, lets
 * it survive every copy, patch and merge of a build.
 */
sealed interface Parsed {
  Location at();

  enum Style {
    PLAIN,
    QUOTED,
    LITERAL
  }

  /** A copy of a tree, as it would have been read from a file of another name. */
  static JsonNode copyTo(String file, JsonNode node) {
    return moved(node, at -> new Location(file, at.line()));
  }

  /** A copy of a tree that was read from text, with another place for each node. */
  static JsonNode moved(JsonNode node, UnaryOperator<Location> move) {
    Parsed parsed = (Parsed) node;
    Location at = move.apply(parsed.at());
    return switch (parsed) {
      case Mapping mapping -> {
        Mapping copy = new Mapping(at);
        mapping.forEachEntry((key, value) -> copy.set(key, moved(value, move)));
        yield copy;
      }
      case Sequence sequence -> {
        Sequence copy = new Sequence(at, sequence.size());
        sequence.forEach(item -> copy.add(moved(item, move)));
        yield copy;
      }
      case Text text -> new Text(text.textValue(), text.style(), at);
      case Date date -> new Date(date.textValue(), date.source(), at);
      case Int32 number -> new Int32(number.intValue(), number.source(), at);
      case Int64 number -> new Int64(number.longValue(), number.source(), at);
      case Unsigned64 number -> new Unsigned64(number.bigIntegerValue(), number.source(), at);
      case Float64 number -> new Float64(number.doubleValue(), number.source(), at);
      case Bool bool -> new Bool(bool.booleanValue(), bool.source(), at);
      case Null nothing -> new Null(nothing.source(), at);
    };
  }

  sealed interface Scalar extends Parsed {
    String source();
  }

  @SuppressWarnings("unchecked") // Jackson narrows the generic deepCopy.
  final class Mapping extends ObjectNode implements Parsed {
    private final Location at;

    Mapping(Location at) {
      this(at, new CompactMap());
    }

    private Mapping(Location at, CompactMap entries) {
      super(JsonNodeFactory.instance, entries);
      this.at = at;
    }

    @Override
    public Location at() {
      return at;
    }

    @Override
    public ObjectNode deepCopy() {
      return new Mapping(at, ((CompactMap) _children).deepCopy());
    }
  }

  @SuppressWarnings("unchecked") // Jackson narrows the generic deepCopy.
  final class Sequence extends ArrayNode implements Parsed {
    private final Location at;

    Sequence(Location at, int capacity) {
      super(JsonNodeFactory.instance, capacity);
      this.at = at;
    }

    @Override
    public Location at() {
      return at;
    }

    @Override
    public ArrayNode deepCopy() {
      Sequence copy = new Sequence(at, size());
      for (JsonNode item : this) {
        copy._add(item.deepCopy());
      }
      return copy;
    }
  }

  final class Text extends TextNode implements Parsed {
    private final Style style;
    private final Location at;

    Text(String value, Style style, Location at) {
      super(value);
      this.style = style;
      this.at = at;
    }

    Style style() {
      return style;
    }

    @Override
    public Location at() {
      return at;
    }
  }

  final class Date extends TextNode implements Scalar {
    private final String source;
    private final Location at;

    Date(String value, String source, Location at) {
      super(value);
      this.source = source;
      this.at = at;
    }

    @Override
    public String source() {
      return source;
    }

    @Override
    public Location at() {
      return at;
    }
  }

  final class Int32 extends IntNode implements Scalar {
    /** Null if it is written in the usual way. */
    private final @Nullable String source;

    private final Location at;

    Int32(int value, String source, Location at) {
      super(value);
      this.source = source.equals(Integer.toString(value)) ? null : source;
      this.at = at;
    }

    @Override
    public String source() {
      return source == null ? asText() : source;
    }

    @Override
    public Location at() {
      return at;
    }
  }

  final class Int64 extends LongNode implements Scalar {
    private final String source;
    private final Location at;

    Int64(long value, String source, Location at) {
      super(value);
      this.source = source;
      this.at = at;
    }

    @Override
    public String source() {
      return source;
    }

    @Override
    public Location at() {
      return at;
    }
  }

  final class Unsigned64 extends BigIntegerNode implements Scalar {
    private final String source;
    private final Location at;

    Unsigned64(BigInteger value, String source, Location at) {
      super(value);
      this.source = source;
      this.at = at;
    }

    @Override
    public String source() {
      return source;
    }

    @Override
    public Location at() {
      return at;
    }
  }

  final class Float64 extends DoubleNode implements Scalar {
    private final String source;
    private final Location at;

    Float64(double value, String source, Location at) {
      super(value);
      this.source = source;
      this.at = at;
    }

    @Override
    public String source() {
      return source;
    }

    @Override
    public Location at() {
      return at;
    }
  }

  final class Bool extends BooleanNode implements Scalar {
    private final String source;
    private final Location at;

    Bool(boolean value, String source, Location at) {
      super(value);
      this.source = source;
      this.at = at;
    }

    @Override
    public String source() {
      return source;
    }

    @Override
    public Location at() {
      return at;
    }
  }

  final class Null extends NullNode implements Scalar {
    private final String source;
    private final Location at;

    Null(String source, Location at) {

      this.source = source;
      this.at = at;
    }

    @Override
    public String source() {
      return source;
    }

    @Override
    public Location at() {
      return at;
    }
  }
}
