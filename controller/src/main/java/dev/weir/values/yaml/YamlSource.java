package dev.weir.values.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.yaml.Span.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One document with its text, for edits that leave the rest of the text as it was written: its
 * comments, blank lines, indents and quotes. It is read in kustomize's dialect.
 */
public final class YamlSource {
  private static final YamlWriter WRITER =
      new YamlWriter(YamlWriter.Library.V3, KeyOrder.INSERTION, 2, BlankCheck.MANIFEST);
  private static final Pattern DOCUMENT_START = Pattern.compile("(?<=\\n)(?=---(?:\\s|\\z))");

  private final String text;
  private final Location start;
  private final Yaml yaml;
  private final JsonNode tree;

  /**
   * A scalar or a list with a comment on its line.
   *
   * @param comment without its {@code #} and the blanks around it
   * @param value the scalar's text; empty for a list
   */
  public record Remark(String comment, String value, boolean list, boolean quoted, Location at) {}

  private YamlSource(String text, Location start, Yaml yaml, JsonNode tree) {
    this.text = text;
    this.start = start;
    this.yaml = yaml;
    this.tree = tree;
  }

  /** The documents of a file. Those that are empty go with a neighbour, so no text is lost. */
  public static List<YamlSource> split(String content, String file, Limits limits) {
    Yaml yaml = new Yaml(Dialect.KUSTOMIZE, limits, BlankCheck.MANIFEST);
    String text = content.replace("\n\uFEFF", "\n");
    List<JsonNode> trees = yaml.documents(text, file);
    List<YamlSource> documents = new ArrayList<>();
    StringBuilder pending = new StringBuilder();
    int first = 1;
    int next = 1;
    for (String piece : DOCUMENT_START.split(text, -1)) {
      pending.append(piece);
      next += (int) piece.lines().count();
      int index = documents.size();
      if (index < trees.size() - 1 && Yaml.line(trees.get(index)) < next) {
        documents.add(
            new YamlSource(pending.toString(), new Location(file, first), yaml, trees.get(index)));
        pending.setLength(0);
        first = next;
      }
    }
    if (documents.size() < trees.size() - 1) {
      throw new WeirException(file + ": has unusual line breaks; save it with LF or CRLF");
    }
    if (!trees.isEmpty()) {
      documents.add(
          new YamlSource(pending.toString(), new Location(file, first), yaml, trees.getLast()));
    }
    return documents;
  }

  /**
   * As {@link #split}, for a program's output. If that has left out quotes which a manifest needs,
   * it is written anew with them, so that it can be read again from a file.
   */
  public static List<YamlSource> splitGenerated(String content, String file, Limits limits) {
    try {
      return split(content, file, limits);
    } catch (YamlException _) {
      List<JsonNode> trees = new Yaml(Dialect.KUSTOMIZE, limits).documents(content, file);
      return split(
          WRITER.writeAll(trees.stream().map(YamlSource::asWritten).toList()), file, limits);
    }
  }

  /** The text of a file that holds these documents. */
  public static String join(List<YamlSource> documents) {
    StringBuilder out = new StringBuilder();
    for (YamlSource document : documents) {
      out.append(out.isEmpty() || document.text.startsWith("---") ? "" : "---\n");
      out.append(document.text).append(document.text.endsWith("\n") ? "" : "\n");
    }
    return out.toString();
  }

  /** A tree as text, with its keys in their order and its numbers and dates as they were read. */
  public static String write(JsonNode tree) {
    return WRITER.write(asWritten(tree));
  }

  private static JsonNode asWritten(JsonNode node) {
    if (node.isObject()) {
      ObjectNode map = JsonNodeFactory.instance.objectNode();
      node.forEachEntry((key, value) -> map.set(key, asWritten(value)));
      return map;
    }
    if (node.isArray()) {
      ArrayNode list = JsonNodeFactory.instance.arrayNode();
      node.forEach(item -> list.add(asWritten(item)));
      return list;
    }
    return node instanceof Parsed.Scalar scalar && !node.isNull()
        ? new Verbatim(scalar.source())
        : node;
  }

  public String text() {
    return text;
  }

  /** The content, which the caller must not change. */
  public JsonNode tree() {
    return tree;
  }

  public Location location() {
    return Yaml.origin(tree, start);
  }

  /** Replaces each commented value of a map document for which {@code change} gives a new one. */
  public YamlSource replacing(Function<Remark, Optional<JsonNode>> change) {
    Splices splices = new Splices(text);
    visit(null, Span.firstMap(text), splices, change);
    String result = splices.result();
    return result.equals(text) ? this : reread(result);
  }

  private void visit(
      @Nullable Span key, Span node, Splices splices, Function<Remark, Optional<JsonNode>> change) {
    String comment = node.isScalar() || node.isList() ? splices.comment(key, node).strip() : "";
    if (!comment.isEmpty()) {
      Location at = new Location(start.file(), start.line() + (key == null ? node : key).line());
      boolean quoted = node.isScalar() && node.form() != Form.PLAIN;
      Optional<JsonNode> value =
          change.apply(
              new Remark(comment.substring(1).strip(), node.value(), node.isList(), quoted, at));
      if (value.isPresent()) {
        splices.replace(key, node, value.get());
        return;
      }
    }
    List<Span> children = node.children();
    for (int i = node.isMap() ? 1 : 0; i < children.size(); i += node.isMap() ? 2 : 1) {
      visit(node.isMap() ? children.get(i - 1) : null, children.get(i), splices, change);
    }
  }

  /**
   * This map document with other content. Where a change in place would mean something else, as
   * under an anchor, the document is written anew.
   */
  public YamlSource with(JsonNode wanted) {
    if (wanted.equals(tree)) {
      return this;
    }
    Splices splices = new Splices(text);
    Span root = Span.firstMap(text);
    if (editInside(root, tree, wanted, splices)) {
      try {
        YamlSource edited = reread(splices.result());
        if (edited.tree.equals(wanted)) {
          return edited;
        }
      } catch (YamlException _) {
        // A layout that the splices do not know; the writer below takes any.
      }
    }
    return reread(write(wanted));
  }

  /** Whether the difference could be made by changing the children alone. */
  private static boolean editInside(Span node, JsonNode old, JsonNode wanted, Splices splices) {
    List<Span> children = node.children();
    if (node.isList() && wanted.isArray() && wanted.size() == children.size()) {
      for (int i = 0; i < children.size(); i++) {
        edit(null, children.get(i), old.path(i), wanted.get(i), splices);
      }
      return true;
    }
    if (!node.isMap() || !(wanted instanceof ObjectNode map) || map.isEmpty()) {
      return false;
    }
    ObjectNode added = map.objectNode().setAll(map);
    old.forEachEntry((key, _) -> added.remove(key));
    if (node.form() == Form.FLOW_MAP && (!added.isEmpty() || map.size() != old.size())) {
      return false;
    }
    for (int i = 0; i < children.size(); i += 2) {
      Span key = children.get(i);
      if (map.has(key.value())) {
        edit(key, children.get(i + 1), old.path(key.value()), map.get(key.value()), splices);
      } else if (old.has(key.value())) {
        splices.remove(key, children.get(i + 1));
      }
    }
    if (!added.isEmpty()) {
      splices.append(node, added);
    }
    return true;
  }

  private static void edit(
      @Nullable Span key, Span node, JsonNode old, JsonNode wanted, Splices splices) {
    if (!old.equals(wanted) && !editInside(node, old, wanted, splices)) {
      splices.replace(key, node, wanted);
    }
  }

  private YamlSource reread(String changed) {
    // The blank lines give nodes, and so messages, the line numbers of the file.
    List<JsonNode> read = yaml.documents("\n".repeat(start.line() - 1) + changed, start.file());
    if (read.size() != 1) {
      throw new YamlException(start.file(), start.line(), "an edit broke the document");
    }
    return new YamlSource(changed, start, yaml, read.getFirst());
  }
}
