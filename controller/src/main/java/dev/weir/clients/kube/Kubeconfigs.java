package dev.weir.clients.kube;

import dev.weir.values.fault.WeirException;
import io.kubernetes.client.util.KubeConfig;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Merges the kubeconfigs of {@code KUBECONFIG=a:b} as kubectl does. The first file to name a
 * context, a cluster, a user or the current context wins, and a relative path starts at the file
 * that holds it.
 */
final class Kubeconfigs {
  private static final List<String> PATHS =
      List.of("certificate-authority", "client-certificate", "client-key", "tokenFile");

  private Kubeconfigs() {}

  /** An empty context means the current one. */
  static KubeConfig merge(List<Path> files, String context) throws IOException {
    // client-java takes the first entry of a name.
    KubeConfig merged = new KubeConfig(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    String chosen = context;
    for (Path file : files) {
      String text = Files.readString(file);
      if (text.lines().allMatch(line -> line.isBlank() || line.strip().startsWith("#"))) {
        continue;
      }
      KubeConfig config = parse(file, text);
      Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
      append(merged.getContexts(), config.getContexts(), folder);
      append(merged.getClusters(), config.getClusters(), folder);
      append(merged.getUsers(), config.getUsers(), folder);
      if (chosen.isEmpty()) {
        chosen = Objects.requireNonNullElse(config.getCurrentContext(), "");
      }
    }
    if (chosen.isEmpty()) {
      throw new WeirException("it has no current context: set one, or pass --context");
    }
    if (!merged.setContext(chosen)) {
      throw new WeirException("it has no context \"" + chosen + "\"");
    }
    merged.setFile(files.getFirst().toAbsolutePath().toFile());
    return merged;
  }

  private static KubeConfig parse(Path file, String text) {
    try {
      return KubeConfig.loadKubeConfig(new StringReader(text));
    } catch (RuntimeException _) {
      // The parser's message quotes the file, token and all.
      throw new WeirException(file + " is not a valid kubeconfig");
    }
  }

  private static void append(List<Object> merged, @Nullable List<Object> entries, Path folder) {
    for (Object entry : Objects.requireNonNullElse(entries, List.of())) {
      for (String section : List.of("cluster", "user")) {
        Map<String, Object> fields = child(entry, section);
        PATHS.forEach(field -> resolve(fields, field, folder));
        // A bare command is looked up on PATH.
        Map<String, Object> exec = child(fields, "exec");
        if (exec.get("command") instanceof String command && command.contains("/")) {
          resolve(exec, "command", folder);
        }
      }
      merged.add(entry);
    }
  }

  private static void resolve(Map<String, Object> fields, String field, Path folder) {
    if (fields.get(field) instanceof String path && !path.isEmpty()) {
      fields.put(field, folder.resolve(path).toString());
    }
  }

  @SuppressWarnings("unchecked") // A kubeconfig's maps have text keys.
  private static Map<String, Object> child(Object parent, String key) {
    return parent instanceof Map<?, ?> map && map.get(key) instanceof Map<?, ?> child
        ? (Map<String, Object>) child
        : Map.of();
  }
}
