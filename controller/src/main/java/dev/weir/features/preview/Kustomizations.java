package dev.weir.features.preview;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.kustomize.Decryption;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.kustomize.PostBuild;
import dev.weir.api.kustomize.SubstituteReference;
import dev.weir.api.meta.ApiJson;
import dev.weir.engines.release.DecoyValues;
import dev.weir.features.preview.KustomizationBuild.Inputs;
import dev.weir.features.preview.KustomizationBuild.Result;
import dev.weir.values.tree.Digests;
import dev.weir.values.tree.RecordingTree;
import dev.weir.values.tree.Tree;
import dev.weir.values.yaml.ParseCache;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Builds Kustomizations as the controller does, with placeholders for what cannot be known. */
final class Kustomizations {
  private final Settings settings;
  private final KustomizationBuild.Tools tools;
  private final Map<Inputs, Result> results = new ConcurrentHashMap<>();

  Kustomizations(Settings settings, Downloads downloads, ParseCache parses) {
    this.settings = settings;
    this.tools =
        new KustomizationBuild.Tools(
            parses, downloads, settings.strictSubstitution(), settings.noRemoteBases());
  }

  List<RenderedObject> ofFolder(Attempt attempt, Tree checkout) {
    attempt.noteFiles(checkout);
    ObjectNode body = attempt.unit().manifest().body().deepCopy();
    body.put("apiVersion", Kustomization.KIND.apiVersion()).put("kind", Kustomization.KIND.kind());
    body.withObjectProperty("spec").putObject("decryption").put("provider", "sops");
    return build(attempt, checkout, ApiJson.decode(body, Kustomization.class)).stream()
        .map(item ->
            attempt
                .world()
                .kinds()
                .place(item, Kinds.surelyNeedsNamespace(item.id()) ? Entry.FLUX_SYSTEM : ""))
        .toList();
  }

  List<RenderedObject> of(Attempt attempt, Sources sources) {
    OwnerNode unit = attempt.unit();
    Kustomization kustomization = unit.manifest().as(Kustomization.class);
    List<RenderedObject> items =
        build(attempt, sources.open(attempt, Entry.sourceOf(unit)).tree(), kustomization).stream()
            .map(item -> attempt.world().kinds().place(item, ""))
            .toList();
    for (RenderedObject item : items) {
      if (item.id().namespace().isEmpty() && Kinds.surelyNeedsNamespace(item.id())) {
        attempt.report(
            Finding.Severity.FAULT,
            "%s: %s has no namespace; give it one, or set spec.targetNamespace"
                .formatted(item.origin(), item.label()));
      }
    }
    return items;
  }

  private List<RenderedObject> build(Attempt attempt, Tree tree, Kustomization kustomization) {
    return Salvage.build(attempt, tree, files -> buildOnce(attempt, files, kustomization));
  }

  private List<RenderedObject> buildOnce(Attempt attempt, Tree tree, Kustomization kustomization) {
    Map<String, String> variables = new HashMap<>();
    Map<String, String> decoys = new HashMap<>();
    PostBuild postBuild = kustomization.spec().postBuild();
    for (SubstituteReference reference :
        postBuild == null ? List.<SubstituteReference>of() : postBuild.substituteFrom()) {
      Configs.read(attempt, reference.kind(), reference.name(), reference.optional())
          .ifPresent(data -> {
            variables.putAll(data.real());
            decoys.putAll(data.decoy());
            if (reference.kind().equals("Secret")) {
              data.real()
                  .forEach((name, value) -> {
                    if (!data.sealed().contains(name)) {
                      DecoyValues.hidden(value, attempt.scrubber());
                    }
                  });
            }
          });
    }
    Map<String, byte[]> keys = keys(attempt, kustomization);
    RenderedObject manifest = attempt.unit().manifest();
    Inputs inputs =
        new Inputs(
            manifest.body(),
            manifest.decoy(),
            variables,
            decoys,
            keys.values().stream().map(Digests::sha256).collect(Collectors.toSet()),
            attempt.guessesVariables());
    Result result = results.get(inputs);
    if (result == null || !result.reads().unchangedIn(tree)) {
      result =
          new KustomizationBuild(
                  tools, attempt, new RecordingTree(tree), kustomization, inputs, keys)
              .result();
      results.put(inputs, result);
    }
    result.warnings().forEach(warning -> attempt.report(Finding.Severity.WARNING, warning));
    result.unresolved().forEach(message -> attempt.report(Finding.Severity.UNRESOLVED, message));
    return result.items();
  }

  private Map<String, byte[]> keys(Attempt attempt, Kustomization kustomization) {
    Decryption decryption = kustomization.spec().decryption();
    if (decryption == null) {
      return Map.of();
    }
    attempt.noteSecrets();
    Map<String, byte[]> keys = new HashMap<>(settings.keys());
    if (decryption.secretRef() != null) {
      Configs.secret(
              attempt,
              attempt.unit().address().resolve("", "Secret", null, decryption.secretRef().name()))
          .ifPresent(keys::putAll);
    }
    return Map.copyOf(keys);
  }
}
