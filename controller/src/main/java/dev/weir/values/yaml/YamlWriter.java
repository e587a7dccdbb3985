package dev.weir.values.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.yaml.InvisibleBlanks.Position;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Writes YAML with the bytes of Go's libraries: their key order, quoting, folding and numbers.
 *
 * @param indent spaces a level
 * @param rereadBy a string that this check would refuse is quoted, where Go would leave it bare
 */
public record YamlWriter(Library library, KeyOrder order, int indent, BlankCheck rereadBy) {
  /** {@code sigs.k8s.io/yaml}: the output of {@code kustomize build}, and Helm's {@code toYaml}. */
  public static final YamlWriter STANDARD = new YamlWriter(Library.V2, KeyOrder.NATURAL, 2);

  /** As {@link #STANDARD}, for manifests that may be committed and built again. */
  public static final YamlWriter MANIFESTS =
      new YamlWriter(Library.V2, KeyOrder.NATURAL, 2, BlankCheck.MANIFEST);

  /** Helm's {@code toYamlPretty}. */
  public static final YamlWriter PRETTY = new YamlWriter(Library.V3, KeyOrder.NATURAL_V3, 2);

  /** What Flux hashes for a release's {@code configDigest}. */
  public static final YamlWriter DIGEST = new YamlWriter(Library.V2, KeyOrder.BYTES, 2);

  /** The two generations of Go's YAML library. */
  public enum Library {
    /** Folds at column 80 and does not indent lists. Whole floats pass through JSON as integers. */
    V2,
    /** Never folds, indents lists, and allows tabs in a block. */
    V3
  }

  public YamlWriter(Library library, KeyOrder order, int indent) {
    this(library, order, indent, BlankCheck.NONE);
  }

  /** One document, ending in a newline. */
  public String write(JsonNode document) {
    return writeAll(List.of(document));
  }

  /** Documents with {@code ---} between them. */
  public String writeAll(Iterable<? extends JsonNode> documents) {
    List<String> pieces = new ArrayList<>();
    writeAll(documents, pieces::add);
    return pieces.size() == 1 ? pieces.getFirst() : String.join("", pieces);
  }

  /** The same text in pieces, so that it is never in memory as a whole. */
  public void writeAll(Iterable<? extends JsonNode> documents, Consumer<String> sink) {
    boolean first = true;
    for (JsonNode document : documents) {
      if (!first) {
        sink.accept("---\n");
      }
      first = false;
      Page page = new Page(library == Library.V2 ? 80 : Integer.MAX_VALUE, sink);
      node(document, -1, false, page);
      page.startLine(0);
      page.flush();
    }
  }

  /** Whether a string would be written with no quotes, and not as a block. */
  public boolean writesPlain(String text) {
    return new StringScalar(text, library).isPlain();
  }

  /** Writes a node whose parent stands at the column {@code outer}; -1 for a document. */
  private void node(JsonNode node, int outer, boolean inList, Page page) {
    int inner = outer < 0 ? 0 : inList ? outer + 2 : indent * (outer / indent + 1);
    if (node instanceof Verbatim) {
      page.word(node.textValue());
      return;
    }
    switch (node.getNodeType()) {
      case OBJECT -> mapping(node, inner, page);
      case ARRAY -> {
        boolean flush = library == Library.V2 && !inList && !page.inIndentation();
        sequence(node, flush ? outer : inner, page);
      }
      case NUMBER -> page.word(node.isIntegralNumber() ? node.asText() : real(node.doubleValue()));
      case BOOLEAN -> page.word(node.asText());
      case NULL, MISSING -> page.word("null");
      case STRING, BINARY, POJO ->
          scalar(node.asText(), inList ? Position.ALONE : Position.VALUE)
              .writeValue(outer < 0 ? indent : inner, indent, page);
    }
  }

  private StringScalar scalar(String text, Position position) {
    StringScalar scalar = new StringScalar(text, library);
    return rereadBy != BlankCheck.NONE && scalar.isPlain() && rereadBy.refuses(text, position)
        ? scalar.quoted()
        : scalar;
  }

  private void mapping(JsonNode mapping, int column, Page page) {
    if (mapping.isEmpty()) {
      page.word("{}");
    }
    for (Map.Entry<String, JsonNode> entry : order.entries(mapping)) {
      page.startLine(column);
      if (entry.getValue() instanceof Verbatim comment && comment.isComment()) {
        page.word(comment.textValue());
        continue;
      }
      StringScalar key = scalar(entry.getKey(), Position.KEY);
      if (key.fitsBeforeColon()) {
        key.writeKey(page);
        page.put(':');
      } else {
        page.bullet('?');
        key.writeValue(indent * (column / indent + 1), indent, page);
        page.startLine(column);
        page.bullet(':');
      }
      node(entry.getValue(), column, false, page);
    }
  }

  private void sequence(JsonNode sequence, int column, Page page) {
    if (sequence.isEmpty()) {
      page.word("[]");
    }
    for (JsonNode item : sequence) {
      page.startLine(column);
      if (!(item instanceof Verbatim comment && comment.isComment())) {
        page.bullet('-');
      }
      node(item, column, true, page);
    }
  }

  private String real(double value) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? ".nan" : value > 0 ? ".inf" : "-.inf";
    }
    BigInteger whole = library == Library.V2 ? Scalars.whole(value) : null;
    return whole == null ? GoFloats.general(value) : whole.toString();
  }
}
