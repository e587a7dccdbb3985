package dev.weir.engines.build;

import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiJson;
import dev.weir.engines.kustomize.Remotes;
import dev.weir.engines.sops.Keyring;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.tree.Tree;
import dev.weir.values.yaml.ParseCache;
import dev.weir.values.yaml.Yaml;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds a tree as the controller or a preview would. */
final class Builds {
  private Builds() {}

  static Built of(Tree tree, String spec) {
    return of(tree, spec, Keyring.EMPTY);
  }

  static Built of(Tree tree, String spec, @Nullable Keyring keys) {
    Kustomization kustomization =
        ApiJson.decode(
            Yaml.KUBECTL.first(FluxBuildAgreementTest.kustomization(spec), "ks"),
            Kustomization.class);
    return new Builder(ParseCache.none(Limits.DEFAULT), Remotes.REFUSED, true)
        .build(tree, kustomization, Map.of(), keys, new Scrubber());
  }

  static List<String> names(Built built) {
    return built.objects().stream().map(object -> object.id().name()).toList();
  }
}
