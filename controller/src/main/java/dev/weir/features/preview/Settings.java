package dev.weir.features.preview;

import dev.weir.engines.chart.Capabilities;
import dev.weir.engines.installation.Arguments;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.Manifest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What a preview may use beside the checkout.
 *
 * @param given objects that only the cluster has
 * @param keys for SOPS, as the entries of a decryption Secret
 * @param capabilities what charts see, before the CRDs that the walk meets
 * @param checkoutSources the sources that the checkout stands for, as KIND/NAMESPACE/NAME; none to
 *     guess
 * @param flags of {@code weir run}, given to the command; they win over what the repository
 *     installs
 * @param findRandomValues whether to render once more, to learn which fields are random
 * @param knowsKubeVersion whether that of the capabilities was given or read, and is no default
 * @param progress is told, from any thread, what is being done
 */
public record Settings(
    Limits limits,
    List<Manifest> given,
    Optional<LiveCluster> cluster,
    Map<String, byte[]> keys,
    Capabilities capabilities,
    Set<String> checkoutSources,
    Arguments flags,
    boolean findRandomValues,
    boolean validate,
    boolean knowsKubeVersion,
    Consumer<String> progress) {
  /** The controller's settings that change what a preview shows. */
  public static final Set<String> HONOURED =
      Set.of(
          "DisableChartDigestTracking",
          "StrictPostBuildSubstitutions",
          "UseHelm3Defaults",
          "--post-render-hooks",
          "--no-remote-bases",
          "--no-cross-namespace-refs",
          "--prune-guard",
          "--prune-guard-percent",
          "--prune-guard-min-objects");

  Settings with(Arguments others) {
    return new Settings(
        limits,
        given,
        cluster,
        keys,
        capabilities,
        checkoutSources,
        others,
        findRandomValues,
        validate,
        knowsKubeVersion,
        progress);
  }

  boolean strictSubstitution() {
    return flags.isOn("StrictPostBuildSubstitutions", true);
  }

  boolean postRenderHooks() {
    return flags.isOn("--post-render-hooks", true) && !flags.isOn("UseHelm3Defaults", false);
  }

  boolean tracksChartDigests() {
    return !flags.isOn("DisableChartDigestTracking", false);
  }

  boolean noRemoteBases() {
    return flags.isOn("--no-remote-bases", false);
  }

  boolean noCrossNamespaceRefs() {
    return flags.isOn("--no-cross-namespace-refs", false);
  }
}
