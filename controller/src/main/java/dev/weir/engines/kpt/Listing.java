package dev.weir.engines.kpt;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.tree.Blob;
import dev.weir.values.yaml.Yaml;
import dev.weir.values.yaml.YamlException;
import dev.weir.values.yaml.YamlSource;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The {@code kustomization.yaml} of a rendered package. It names every file of the output, the
 * others in comments, so that a later run can tell them from files that people put there.
 */
public final class Listing {
  public static final String FILE = "kustomization.yaml";

  /** Beside the listing, what a run leaves for the next. It is output, listed or not. */
  public static final String LOCK = "weir.lock";

  private static final String OTHER = "# Also written: ";

  private Listing() {}

  static Blob of(List<String> resources, Collection<String> all) {
    ObjectNode kustomization = JsonNodeFactory.instance.objectNode();
    kustomization.put("apiVersion", "kustomize.config.k8s.io/v1beta1").put("kind", "Kustomization");
    resources.forEach(kustomization.putArray("resources")::add);
    StringBuilder text = new StringBuilder(YamlSource.write(kustomization));
    Set<String> named = new HashSet<>(resources);
    all.stream()
        .filter(path ->
            !named.contains(path)
                && !path.equals(Kpt.KPTFILE)
                && path.matches("[^\\p{C}\\p{Zl}\\p{Zp}]*"))
        .forEach(path -> text.append(OTHER).append(path).append('\n'));
    return Blob.of(text.toString().getBytes(UTF_8));
  }

  /** The listing with the lock among the files that it names. */
  public static Blob withLock(Blob listing) {
    return Blob.of((new String(listing.bytes(), UTF_8) + OTHER + LOCK + "\n").getBytes(UTF_8));
  }

  /** The files that were written together with this one. */
  public static Set<String> filesOf(Blob listing) {
    String text = new String(listing.bytes(), UTF_8);
    Set<String> files = new HashSet<>(Set.of(FILE, LOCK, Kpt.KPTFILE));
    text.lines()
        .filter(line -> line.startsWith(OTHER))
        .forEach(line -> files.add(line.substring(OTHER.length())));
    try {
      Yaml.KUSTOMIZE
          .first(text, FILE)
          .path("resources")
          .valueStream()
          .map(JsonNode::asText)
          .forEach(files::add);
    } catch (YamlException _) {
      // As after a merge conflict. What cannot be shown to be output is kept.
    }
    return files;
  }
}
