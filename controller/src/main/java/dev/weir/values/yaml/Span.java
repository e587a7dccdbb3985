package dev.weir.values.yaml;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;

/**
 * Where a node stands in its text.
 *
 * @param start for a scalar, after its anchor and tag
 * @param end just after its last character that is not blank
 * @param children a list's items, or a map's keys and values in turn
 * @param inFlow whether it stands between brackets or braces
 */
record Span(
    Form form, String value, int start, int end, int line, boolean inFlow, List<Span> children) {
  private static final Pattern PROPERTIES = Pattern.compile("(?:[&!]\\S*+\\s*+){0,2}");

  enum Form {
    PLAIN,
    SINGLE_QUOTED,
    DOUBLE_QUOTED,
    BLOCK_TEXT,
    ALIAS,
    BLOCK_MAP,
    FLOW_MAP,
    BLOCK_LIST,
    FLOW_LIST
  }

  boolean isMap() {
    return form == Form.BLOCK_MAP || form == Form.FLOW_MAP;
  }

  boolean isList() {
    return form == Form.BLOCK_LIST || form == Form.FLOW_LIST;
  }

  boolean isScalar() {
    return !isMap() && !isList() && form != Form.ALIAS;
  }

  /** The first map in a text that is known to be valid and to hold one. */
  static Span firstMap(String text) {
    Reader reader = new Reader(text);
    while (true) {
      if (reader.parser.getEvent() instanceof CollectionStartEvent root) {
        return reader.read(root, false);
      }
    }
  }

  private static final class Reader {
    private final String text;
    private final Parser parser;

    Reader(String text) {
      this.text = text;
      this.parser = new ParserImpl(new TextReader(text, ""), new LoaderOptions());
    }

    Span read(NodeEvent event, boolean inFlow) {
      int start = event.getStartMark().getIndex();
      int end = event.getEndMark().getIndex();
      int line = event.getStartMark().getLine();
      if (event instanceof ScalarEvent scalar) {
        return scalar(scalar, start, end, line, inFlow);
      }
      if (!(event instanceof CollectionStartEvent opening)) {
        return new Span(Form.ALIAS, "", start, end, line, inFlow, List.of());
      }
      boolean flow = opening.isFlow();
      List<Span> children = new ArrayList<>();
      Event next = parser.getEvent();
      for (; next instanceof NodeEvent child; next = parser.getEvent()) {
        children.add(read(child, flow));
      }
      Form form =
          opening.is(Event.ID.MappingStart)
              ? (flow ? Form.FLOW_MAP : Form.BLOCK_MAP)
              : (flow ? Form.FLOW_LIST : Form.BLOCK_LIST);
      end = flow ? next.getEndMark().getIndex() : children.getLast().end();
      return new Span(form, "", start, end, line, inFlow, children);
    }

    private Span scalar(ScalarEvent event, int from, int to, int line, boolean inFlow) {
      Form form =
          switch (event.getScalarStyle()) {
            case SINGLE_QUOTED -> Form.SINGLE_QUOTED;
            case DOUBLE_QUOTED -> Form.DOUBLE_QUOTED;
            case LITERAL, FOLDED -> Form.BLOCK_TEXT;
            default -> Form.PLAIN;
          };
      Matcher properties = PROPERTIES.matcher(text).region(from, to);
      int start = properties.lookingAt() ? properties.end() : from;
      int end = form == Form.DOUBLE_QUOTED ? afterClosingQuote(start) : to;
      while (end > start && text.charAt(end - 1) <= ' ') {
        end--;
      }
      return new Span(form, event.getValue(), start, end, line, inFlow, List.of());
    }

    /** The parser's own mark is too early where {@link Leniency} has dropped a backslash. */
    private int afterClosingQuote(int opening) {
      int at = opening + 1;
      while (text.charAt(at) != '"') {
        at += text.charAt(at) == '\\' ? 2 : 1;
      }
      return at + 1;
    }
  }
}
