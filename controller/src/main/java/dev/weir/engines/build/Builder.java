package dev.weir.engines.build;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.kustomize.PostBuild;
import dev.weir.engines.kustomize.Kustomize;
import dev.weir.engines.kustomize.Remotes;
import dev.weir.engines.sops.Keyring;
import dev.weir.engines.sops.Sops;
import dev.weir.engines.substitute.Substitution;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.memory.HeapSize;
import dev.weir.values.memory.MemoryMeter;
import dev.weir.values.tree.BrokenLink;
import dev.weir.values.tree.Digests;
import dev.weir.values.tree.RecordingTree;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.ParseCache;
import dev.weir.values.yaml.YamlWriter;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Builds Flux Kustomizations. A build depends only on its arguments and on remote resources, and
 * asks the tree no more than it needs to. Threads may share a builder.
 *
 * @param parses also holds the limits in force
 * @param strict whether an unset variable fails the build
 * @param display how messages show a path of the tree
 */
public record Builder(
    ParseCache parses, Remotes remotes, boolean strict, UnaryOperator<String> display) {
  private static final int MOST_WARNINGS = 50;

  /**
   * The scrubber keeps a value whole, escaped, encoded and line by line, before and after decoding.
   */
  public static final int FORMS_OF_A_SECRET = 8;

  public Builder(ParseCache parses, Remotes remotes, boolean strict) {
    this(parses, remotes, strict, path -> path.isEmpty() ? "." : path);
  }

  /**
   * Builds the folder that {@code spec.path} names.
   *
   * @param variables those of {@code substituteFrom}, merged in order
   * @param keys used only if the spec asks for decryption; null to put a placeholder in encrypted
   *     Secrets instead, which must then never be applied
   * @param scrubber learns every Secret value of the build
   * @throws PathNotFoundException if there is no such folder
   */
  public Built build(
      Tree tree,
      Kustomization kustomization,
      Map<String, String> variables,
      @Nullable Keyring keys,
      Scrubber scrubber) {
    String directory =
        TreePath.confine(Objects.requireNonNullElse(kustomization.spec().path(), ""));
    if (!tree.isDirectory(directory)) {
      BrokenLink.refuseOnTheWayTo(tree, directory);
      throw new PathNotFoundException(tree, directory);
    }
    return buildAt(tree, directory, kustomization, variables, keys, scrubber);
  }

  /** As {@link #build}, for a folder that takes the place of {@code spec.path}. */
  public Built buildAt(
      Tree tree,
      String folder,
      Kustomization kustomization,
      Map<String, String> variables,
      @Nullable Keyring keys,
      Scrubber scrubber) {
    String directory = Kustomize.realDirectory(tree, folder);
    RecordingTree recorded = new RecordingTree(tree);
    Workspace files = new Workspace(recorded, parses, display);
    boolean decrypts = keys != null && kustomization.spec().decryption() != null;
    Sops sops =
        new Sops(Objects.requireNonNullElse(keys, Keyring.EMPTY), scrubber, parses.limits());

    Root root = Root.of(files, directory, kustomization.spec());
    Tree plain = decrypts ? DecryptedTree.of(files, directory, root.fields(), sops) : recorded;
    Kustomize.Result result =
        new Kustomize(parses, remotes)
            .showingPaths(display)
            .build(plain, directory, root.fileName(), root.fields());
    Set<String> warnings = new LinkedHashSet<>(root.warnings());
    warnings.addAll(result.warnings());
    if (keys == null) {
      SopsMask mask = new SopsMask(kustomization.spec().decryption() != null, warnings::add);
      result.objects().forEach(mask::apply);
    } else if (decrypts) {
      result.objects().forEach(sops::decrypt);
    }
    substitute(result.objects(), kustomization, variables, scrubber, warnings::add);
    new CiphertextCheck(files, kustomization.spec(), sops)
        .require(result.objects(), keys != null, () -> recorded.reads().files());
    result.objects().forEach(object -> hideValues(object, scrubber));
    List<Manifest> objects = applicable(result.objects());

    return new Built(
        objects,
        warnings.stream().limit(MOST_WARNINGS).map(scrubber::scrub).toList(),
        digestOf(objects),
        root.skippedFiles(),
        result.usedRemotes());
  }

  private static void hideValues(Manifest object, Scrubber scrubber) {
    if (object.id().kind().equals("Secret")) {
      MemoryMeter.current().take(FORMS_OF_A_SECRET * HeapSize.textLength(object.body()));
    }
    scrubber.hideValuesOf(object.body());
  }

  private static String digestOf(List<Manifest> objects) {
    MessageDigest hash = Digests.newSha256();
    YamlWriter.STANDARD.writeAll(
        objects.stream().map(Manifest::body).toList(),
        text -> hash.update(text.getBytes(StandardCharsets.UTF_8)));
    return "sha256:" + HexFormat.of().formatHex(hash.digest());
  }

  private void substitute(
      List<Manifest> objects,
      Kustomization kustomization,
      Map<String, String> referenced,
      Scrubber scrubber,
      Consumer<String> warnings) {
    PostBuild postBuild = kustomization.spec().postBuild();
    if (postBuild == null) {
      return;
    }
    Map<String, String> variables = new HashMap<>(referenced);
    variables.putAll(postBuild.substitute());
    if (!variables.isEmpty() || "Always".equals(postBuild.substituteStrategy())) {
      String keepNewlines =
          kustomization.metadata().annotations().getOrDefault(Substitution.KEEP_NEWLINES, "");
      new Substitution(variables, strict, Substitution.isEnabled(keepNewlines), parses.limits())
          .applyTo(objects, scrubber, warnings);
    }
  }

  /** Checked last, because substitution can empty a name or make two names one. */
  private static List<Manifest> applicable(List<Manifest> objects) {
    Map<ObjectId, Manifest> byId = new LinkedHashMap<>();
    for (Manifest object : objects) {
      ObjectId id = object.id();
      for (String field : List.of("apiVersion", "kind", "metadata/name")) {
        JsonNode value = object.body().at("/" + field);
        if (value.asText("").isEmpty()) {
          throw new WeirException(object.origin(), id + " has no " + field.replace('/', '.'));
        }
      }
      Manifest earlier =
          id.is("kustomize.config.k8s.io", "Kustomization") ? null : byId.put(id, object);
      if (earlier != null && !earlier.body().equals(object.body())) {
        throw new WeirException(
            object.origin(),
            "after substitution, %s is also defined at %s; rename or remove one"
                .formatted(id, earlier.origin()));
      }
    }
    return List.copyOf(byId.values());
  }
}
