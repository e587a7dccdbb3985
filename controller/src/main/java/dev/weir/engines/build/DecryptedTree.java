package dev.weir.engines.build;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.kustomize.Kustomize;
import dev.weir.engines.sops.Format;
import dev.weir.engines.sops.Sops;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.RewrittenFile;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A tree in which the files of Secret generators and patches are plain, for kustomize to read. */
final class DecryptedTree implements Tree {
  private final Tree tree;
  private final Sops sops;
  private final Workspace files;
  private final Map<String, Blob> plain = new HashMap<>();

  private DecryptedTree(Workspace files, Sops sops) {
    this.tree = files.tree();
    this.sops = sops;
    this.files = files;
  }

  static Tree of(Workspace files, String directory, JsonNode root, Sops sops) {
    DecryptedTree decrypted = new DecryptedTree(files, sops);
    Set<String> seen = new HashSet<>(Set.of(directory));
    Deque<String> waiting = new ArrayDeque<>(decrypted.visit(directory, root));
    while (!waiting.isEmpty()) {
      String next = waiting.remove();
      if (seen.add(next)) {
        decrypted.read(next).ifPresent(nested -> waiting.addAll(decrypted.visit(next, nested)));
      }
    }
    return decrypted;
  }

  /** Faults are left for kustomize to tell, with the chain of files that led to them. */
  private Optional<JsonNode> read(String directory) {
    try {
      return files.kustomizationsIn(directory).stream()
          .findFirst()
          .map(name -> files.kustomization(directory, name));
    } catch (WeirException _) {
      return Optional.empty();
    }
  }

  /** Decrypts the files of one kustomization, and returns the folders that it includes. */
  private List<String> visit(String directory, JsonNode kustomization) {
    for (JsonNode generator : kustomization.path("secretGenerator")) {
      for (JsonNode source : generator.path("files")) {
        String[] keyAndPath = source.asText().split("=", 2);
        decrypt(directory, keyAndPath[keyAndPath.length - 1], Format.of(keyAndPath[0]));
      }
      generator.path("envs").forEach(file -> decryptEnv(directory, file.asText()));
      decryptEnv(directory, generator.path("env").asText(""));
    }
    for (JsonNode patch : kustomization.path("patches")) {
      String file = patch.path("path").asText("");
      decrypt(directory, file, Format.of(file));
    }
    return Stream.of("resources", "components", "bases")
        .flatMap(field -> kustomization.path(field).valueStream())
        .flatMap(entry -> TreePath.resolve(directory, entry.asText()).stream())
        .filter(tree::isDirectory)
        .map(included -> Kustomize.realDirectory(tree, included))
        .toList();
  }

  private void decryptEnv(String directory, String file) {
    decrypt(directory, file, Format.of(file) == Format.BINARY ? Format.DOTENV : Format.of(file));
  }

  private void decrypt(String directory, String file, Format format) {
    String path = TreePath.resolve(directory, file).orElse("");
    if (file.isEmpty() || plain.containsKey(path)) {
      return;
    }
    Optional<Blob> blob = tree.file(path);
    if (blob.isPresent()) {
      files.limits().check(Limit.SOPS_FILE_BYTES, blob.get().size(), files.show(path));
      sops.decryptFile(blob.get().bytes(), format, files.show(path))
          .ifPresent(bytes -> plain.put(path, new RewrittenFile(Blob.of(bytes))));
    }
  }

  @Override
  public Optional<Blob> file(String path) {
    return plain.containsKey(path) ? Optional.of(plain.get(path)) : tree.file(path);
  }

  @Override
  public Optional<List<Entry>> list(String path) {
    return tree.list(path);
  }

  @Override
  public boolean isDirectory(String path) {
    return tree.isDirectory(path);
  }
}
