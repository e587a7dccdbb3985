package dev.weir.features.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiJson;
import dev.weir.engines.build.Builder;
import dev.weir.engines.build.Built;
import dev.weir.engines.build.Sealed;
import dev.weir.engines.diff.Decoys;
import dev.weir.engines.kustomize.GitBase;
import dev.weir.engines.kustomize.Remotes;
import dev.weir.engines.sops.Keyring;
import dev.weir.engines.sops.Sops;
import dev.weir.services.desired.DesiredObject;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.tree.RecordingTree;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.ParseCache;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One build of a Kustomization, and the further ones that find its variables and its secrets. */
final class KustomizationBuild implements Remotes {
  /** A reference with no default. */
  private static final Pattern VARIABLE =
      Pattern.compile("(?<!\\$)\\$\\{#?([_a-zA-Z]\\w*+)(?!:?[-=+?])");

  /** All that a build depends on but its files. */
  record Inputs(
      JsonNode manifest,
      JsonNode decoyManifest,
      Map<String, String> variables,
      Map<String, String> decoyVariables,
      Set<String> keys,
      boolean guessing) {}

  record Result(
      List<RenderedObject> items,
      List<String> warnings,
      List<String> unresolved,
      RecordingTree.Reads reads) {}

  /** What all builds share. */
  record Tools(
      ParseCache parses, Downloads downloads, boolean strictSubstitution, boolean noRemoteBases) {}

  private final Tools tools;
  private final Attempt attempt;
  private final RecordingTree tree;
  private final Kustomization kustomization;
  private final Inputs inputs;
  private final Set<String> unresolved = new LinkedHashSet<>();
  private final Scrubber decrypted = new Scrubber();
  private @Nullable Keyring keys;

  KustomizationBuild(
      Tools tools,
      Attempt attempt,
      RecordingTree tree,
      Kustomization kustomization,
      Inputs inputs,
      Map<String, byte[]> keys) {
    this.tools = tools;
    this.attempt = attempt;
    this.tree = tree;
    this.kustomization = kustomization;
    this.inputs = inputs;
    // With no keyring, encrypted Secrets are masked; with an empty one they fail, as in the
    // controller.
    this.keys =
        kustomization.spec().decryption() != null && keys.isEmpty() ? null : Keyring.of(keys);
  }

  Result result() {
    try {
      return complete();
    } catch (WeirException e) {
      if (keys != null && kustomization.spec().decryption() != null) {
        keys = null;
        Result without = result();
        if (without.items().stream().anyMatch(RenderedObject::isSealed)) {
          return without;
        }
      }
      unresolved.forEach(message -> attempt.report(Finding.Severity.UNRESOLVED, message));
      attempt.scrubber().include(decrypted);
      throw e;
    }
  }

  private Result complete() {
    Map<String, String> placeholders = inputs.guessing() ? placeholders() : Map.of();
    Built built = build(kustomization, placeholders, inputs.variables());
    List<String> digests =
        built.objects().stream().map(object -> prepare(object, kustomization)).toList();
    List<ObjectNode> decoys = decoysOf(built.objects(), placeholders);
    List<RenderedObject> items = new ArrayList<>();
    for (int i = 0; i < decoys.size(); i++) {
      Manifest object = built.objects().get(i);
      RenderedObject item =
          RenderedObject.rendered(
              object,
              decoys.get(i),
              object.body(),
              attempt.unit().roleOf(object.body()),
              digests.get(i),
              attempt.scrubber());
      if (item.isSealed() && !Sops.isExempt(object.body())) {
        unresolved.add(
            "%s: %s is encrypted; give its key with --decryption-key"
                .formatted(item.origin(), item.label()));
      }
      items.add(item);
    }
    return new Result(items, built.warnings(), List.copyOf(unresolved), tree.reads());
  }

  private Built build(
      Kustomization as, Map<String, String> placeholders, Map<String, String> variables) {
    Map<String, String> all = new HashMap<>(placeholders);
    all.putAll(variables);
    return new Builder(
            tools.parses(),
            tools.noRemoteBases() ? Remotes.REFUSED : this,
            tools.strictSubstitution())
        .build(tree, as, all, keys, decrypted);
  }

  /**
   * The variables that a missing ConfigMap or Secret may hold. One more makes sure that defaults
   * apply.
   */
  private Map<String, String> placeholders() {
    ObjectNode plain = ApiJson.encode(kustomization);
    plain.withObjectProperty("spec").remove("postBuild");
    Map<String, String> placeholders = new HashMap<>(Map.of("_", ""));
    for (Manifest object :
        build(ApiJson.decode(plain, Kustomization.class), Map.of(), Map.of()).objects()) {
      VARIABLE
          .matcher(object.body().toString())
          .results()
          .forEach(match -> placeholders.put(match.group(1), Configs.placeholder(match.group(1))));
    }
    return placeholders;
  }

  /**
   * Makes the object what the controller sends, and returns the digest that it has before the owner
   * labels.
   */
  private String prepare(Manifest object, Kustomization as) {
    Map<String, JsonNode> sealed = new HashMap<>();
    Stream.of("data", "stringData")
        .flatMap(field -> object.body().path(field).propertyStream())
        .filter(entry -> entry.getValue() instanceof Sealed)
        .forEach(entry -> sealed.put(entry.getKey(), entry.getValue()));
    String digest = DesiredObject.ofKustomization(object, as.spec().commonMetadata()).digest();
    sealed.forEach((key, value) -> object.body().withObjectProperty("data").set(key, value));
    if (!attempt.unit().isFolder()) {
      attempt.unit().owner().label(object.body());
    }
    return digest;
  }

  private List<ObjectNode> decoysOf(List<Manifest> objects, Map<String, String> placeholders) {
    List<ObjectNode> decoys = objects.stream().map(Manifest::body).toList();
    if (!inputs.variables().equals(inputs.decoyVariables())
        || !inputs.manifest().equals(inputs.decoyManifest())) {
      decoys =
          Decoys.match(
              objects,
              withDecoys(placeholders),
              body -> Decoys.ofUnmatched(body, attempt.scrubber()));
    }
    if (keys == null || kustomization.spec().decryption() == null) {
      return decoys;
    }
    // SOPS may have decrypted any field of any object; a build without keys shows which.
    attempt.scrubber().include(decrypted);
    return Decoys.withDecrypted(objects, decoys, withoutKeys(placeholders), decrypted);
  }

  private List<Manifest> withoutKeys(Map<String, String> placeholders) {
    Keyring keyring = keys;
    keys = null;
    try {
      List<Manifest> objects = build(kustomization, placeholders, inputs.variables()).objects();
      objects.forEach(object -> prepare(object, kustomization));
      return objects;
    } catch (WeirException _) {
      return List.of();
    } finally {
      keys = keyring;
    }
  }

  private List<Manifest> withDecoys(Map<String, String> placeholders) {
    try {
      ObjectNode manifest = inputs.decoyManifest().deepCopy();
      manifest.withObjectProperty("spec").put("path", kustomization.spec().path());
      Kustomization other = ApiJson.decode(manifest, Kustomization.class);
      List<Manifest> objects = build(other, placeholders, inputs.decoyVariables()).objects();
      objects.forEach(object -> prepare(object, other));
      return objects;
    } catch (WeirException | IllegalArgumentException _) {
      return List.of();
    }
  }

  @Override
  public Blob file(String url) {
    try {
      return tools.downloads().file(url);
    } catch (UnresolvedException e) {
      unresolved.add(WeirException.messageOf(e));
      return Blob.of(new byte[0]);
    }
  }

  @Override
  public Tree repository(GitBase base) {
    try {
      return tools.downloads().base(base);
    } catch (UnresolvedException e) {
      unresolved.add(WeirException.messageOf(e));
      return MemoryTree.ofText(
          Map.of(
              TreePath.join(TreePath.confine(base.directory()), "kustomization.yaml"),
              "resources: []\n"));
    }
  }
}
