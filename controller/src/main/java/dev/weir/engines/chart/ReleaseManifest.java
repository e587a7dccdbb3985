package dev.weir.engines.chart;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.sops.Undecrypted;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.Dialect;
import dev.weir.values.yaml.InvisibleBlanks;
import dev.weir.values.yaml.Yaml;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The objects and the hooks of a release, each in Helm's order: by kind, file, place in it. */
public record ReleaseManifest(List<Document> documents, List<Hook> hooks, List<String> warnings) {
  private static final String SEPARATOR = "---";
  private static final String BLANKS = " \t\n\f\r";

  /** Splits {@link Rendering#files}, or what a post-renderer made of them. */
  public static ReleaseManifest split(Map<String, String> files, Limits limits) {
    Yaml yaml = new Yaml(Dialect.KUBECTL, limits);
    List<Document> documents = new ArrayList<>();
    List<Hook> hooks = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    for (String file : files.keySet().stream().sorted(TreePath.BYTE_ORDER).toList()) {
      List<String> texts = documentsOf(files.getOrDefault(file, ""));
      for (int i = 0; i < texts.size(); i++) {
        String text = texts.get(i);
        // A block scalar at the end keeps the newline that the manifest puts after each document.
        Head head = head(yaml, text + "\n", file, i + 1);
        if (head.annotations().containsKey(Hook.ANNOTATION)) {
          // A hook is applied by itself, and gets a final newline only if it lacks one.
          Head own = text.endsWith("\n") ? head(yaml, text, file, i + 1) : head;
          Hook.of(own.document(file, text), head.annotations())
              .ifPresentOrElse(hooks::add, () -> warnings.add(unknownEvent(file, head)));
        } else {
          documents.add(head.document(file, text));
        }
      }
    }
    documents.sort(Comparator.comparing(Document::kind, KindOrder.INSTALL));
    hooks.sort(Comparator.comparing(hook -> hook.document().kind(), KindOrder.INSTALL));
    return new ReleaseManifest(List.copyOf(documents), List.copyOf(hooks), List.copyOf(warnings));
  }

  private record Head(JsonNode content, String kind, String name, Map<String, String> annotations) {
    Document document(String file, String text) {
      return new Document(file, text, kind, name, content);
    }
  }

  private static Head head(Yaml yaml, String text, String file, int number) {
    try {
      Fields fields = new Fields(yaml.first(terminated(text), "line"), "line");
      InvisibleBlanks.refuseInKeys(fields.node(), "line");
      fields.string("apiVersion");
      Fields metadata = fields.map("metadata");
      return new Head(
          fields.node(),
          fields.string("kind"),
          metadata.string("name"),
          metadata.stringMap("annotations"));
    } catch (WeirException e) {
      throw new WeirException(
          "YAML parse error in the output of %s, document %d, %s"
              .formatted(
                  file, number, WeirException.messageOf(e).replaceFirst("^line:(?=\\d)", "line ")),
          e);
    }
  }

  private static String unknownEvent(String file, Head head) {
    return "%s: %s %s is left out, as in Helm: \"%s\" names an unknown hook event"
        .formatted(file, head.kind(), head.name(), head.annotations().get(Hook.ANNOTATION));
  }

  /** Fails if an object or a hook would bring SOPS ciphertext into the cluster. */
  public void refuseCiphertext() {
    Stream.concat(documents.stream(), hooks.stream().map(Hook::document))
        .forEach(
            document -> Undecrypted.refuse(document.content(), Location.of(document.source())));
  }

  /** The manifest as Helm stores it in a release: the objects, without the hooks. */
  public String text() {
    StringBuilder text = new StringBuilder();
    documents.forEach(document -> text.append(withSource(document.source(), document.text())));
    return text.toString();
  }

  /** A document with the line end that Helm puts back, and that a last block scalar needs. */
  public static String terminated(String document) {
    return document.endsWith("\n") ? document : document + "\n";
  }

  /** One entry of a manifest. */
  public static String withSource(String source, String text) {
    return SEPARATOR + "\n# Source: " + source + "\n" + text + "\n";
  }

  /**
   * Cuts text as Helm does, which is not by YAML's rules: at each line that starts with "---",
   * whatever follows on it. Charts rely on that when they trim the newline after a separator.
   */
  public static List<String> documentsOf(String stream) {
    String text = stream.stripLeading();
    List<String> documents = new ArrayList<>();
    int start = text.startsWith(SEPARATOR) ? pastBlanks(text, SEPARATOR.length()) : 0;
    while (start < text.length()) {
      int separator = text.indexOf("\n" + SEPARATOR, start);
      if (separator < 0) {
        documents.add(text.substring(start));
        break;
      }
      int end = separator;
      while (end > start && BLANKS.indexOf(text.charAt(end - 1)) >= 0) {
        end--;
      }
      documents.add(text.substring(start, end));
      start = pastBlanks(text, separator + 1 + SEPARATOR.length());
    }
    return documents;
  }

  private static int pastBlanks(String text, int from) {
    int at = from;
    while (at < text.length() && BLANKS.indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    return at;
  }
}
