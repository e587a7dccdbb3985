package dev.weir.entry.cli;

import dev.weir.clients.http.Mirrors;
import dev.weir.clients.kube.Connection;
import dev.weir.engines.chart.Capabilities;
import dev.weir.engines.chart.KubeVersion;
import dev.weir.engines.installation.Arguments;
import dev.weir.engines.release.Documents;
import dev.weir.engines.sops.Keyring;
import dev.weir.entry.app.ClusterOptions;
import dev.weir.entry.app.NetworkOptions;
import dev.weir.features.preview.Downloads;
import dev.weir.features.preview.Finding;
import dev.weir.features.preview.LiveCluster;
import dev.weir.features.preview.Preview;
import dev.weir.features.preview.Settings;
import dev.weir.features.preview.report.Escapes;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.yaml.TextDecoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** The flags that {@code render}, {@code diff} and {@code values} share. */
@SuppressWarnings("UnusedVariable") // controllerFlags reads some options by their names.
final class PreviewOptions {
  private static final Pattern SOURCE_NAME =
      Pattern.compile(
          "(GitRepository|OCIRepository|HelmRepository|Bucket|ExternalArtifact)/[^/]+/[^/]+");

  @Mixin private NetworkOptions network = new NetworkOptions();
  @Mixin private ClusterOptions clusterOptions = new ClusterOptions();

  @Option(
      names = "--root",
      paramLabel = "DIR",
      description =
          "The folder that spec.path starts from (default: the checkout's top, unless the paths fit another).")
  private @Nullable Path root;

  @Option(
      names = "--checkout",
      paramLabel = "KIND/NAMESPACE/NAME",
      description =
          "A source that the checkout stands for, or none (default: the one that the entry Kustomizations name).")
  private Set<String> checkoutSources = new HashSet<>();

  @Option(
      names = "--source",
      paramLabel = "SOURCE=DIR",
      description =
          "Read a source, named as KIND/NAMESPACE/NAME or by its URL, from a folder. For a HelmRepository, a folder of charts.")
  private Map<String, Path> overrides = new HashMap<>();

  @Option(
      names = "--with",
      paramLabel = "FILE",
      description = "Manifests of objects that only the cluster has.")
  private List<String> given = new ArrayList<>();

  @Option(
      names = "--cluster",
      description =
          "Ask the cluster for what nothing renders, for its version and its kinds. Implied by --kubeconfig and --context.")
  private boolean cluster;

  @Option(
      names = "--decryption-key",
      paramLabel = "FILE",
      description = "An age (*.agekey) or OpenPGP (*.asc) key for SOPS.")
  private List<Path> keyFiles = new ArrayList<>();

  @Option(names = "--offline", description = "Fetch nothing; use only the cache.")
  private boolean offline;

  @Option(
      names = "--cache-dir",
      paramLabel = "DIR",
      description = "Where downloads are kept (default: weir in $XDG_CACHE_HOME or ~/.cache).")
  private @Nullable Path cacheFolder;

  @Option(names = "--strict", description = "Fail if anything is unresolved.")
  private boolean strict;

  @Option(
      names = "--strict-substitute",
      arity = "1",
      paramLabel = "BOOL",
      description =
          "Whether an unset variable is a fault (default: as in the repository's Flux, else true).")
  private @Nullable Boolean strictSubstitution;

  @Option(
      names = "--post-render-hooks",
      arity = "1",
      paramLabel = "BOOL",
      description =
          "Whether post-renderers see hooks by default (default: as in the repository's Flux, else true).")
  private @Nullable Boolean postRenderHooks;

  @Option(
      names = "--no-remote-bases",
      arity = "1",
      paramLabel = "BOOL",
      description =
          "Whether a remote resource is a fault (default: as in the repository's Flux, else false).")
  private @Nullable Boolean noRemoteBases;

  @Option(
      names = "--no-cross-namespace-refs",
      arity = "1",
      paramLabel = "BOOL",
      description =
          "Whether a source in another namespace is a fault (default: as in the repository's Flux, else false).")
  private @Nullable Boolean noCrossNamespaceRefs;

  @Option(
      names = "--kube-version",
      paramLabel = "VERSION",
      description =
          "The Kubernetes version to render and validate for (default: the cluster's, or that of weir template).")
  private @Nullable String kubeVersion;

  @Option(
      names = {"-a", "--api-versions"},
      split = ",",
      paramLabel = "API",
      description = "A further entry of .Capabilities.APIVersions.")
  private List<String> apiVersions = new ArrayList<>();

  /** What one command holds open. */
  record Session(
      Preview preview,
      Terminal terminal,
      Downloads downloads,
      Optional<Connection> connection,
      Optional<LiveCluster> cluster)
      implements AutoCloseable {
    @Override
    public void close() {
      terminal.close();
      downloads.close();
      if (connection.isPresent()) {
        connection.get().close();
      }
    }
  }

  Session open(CommandSpec spec, boolean needsCluster) {
    return open(spec, needsCluster, needsCluster);
  }

  Session open(CommandSpec spec, boolean needsCluster, boolean findRandomValues) {
    Limits limits = LimitOptions.of(spec);
    checkoutSources.stream()
        .filter(name -> !name.equals("none"))
        .forEach(name -> requireSourceName("--checkout", name));
    network.mirrors().forEach(Mirrors.Rule::parse);
    List<Manifest> manifests =
        given.stream()
            .flatMap(file ->
                Documents.objectsOf(
                    TextDecoder.decode(ValueOptions.read(file, Limit.FILE_BYTES, limits), file),
                    file,
                    limits)
                    .stream())
            .toList();
    Map<String, byte[]> keys = FluxBuild.readKeys(keyFiles, limits);
    if (!keys.isEmpty()) {
      Keyring.of(keys);
    }
    Optional<Connection> connection =
        needsCluster || cluster || clusterOptions.isNamed()
            ? Optional.of(clusterOptions.connect(Connection.Settings.DEFAULT))
            : Optional.empty();
    Optional<LiveCluster> live =
        connection.isPresent()
            ? Optional.of(new LiveCluster(connection.get().client()))
            : Optional.empty();
    Capabilities capabilities = live.isPresent() ? live.get().capabilities() : Capabilities.OFFLINE;
    capabilities =
        (kubeVersion == null ? capabilities : capabilities.with(KubeVersion.parse(kubeVersion)))
            .plus(apiVersions);
    Terminal terminal = new Terminal(spec.commandLine().getErr());
    Downloads downloads =
        new Downloads(
            () -> network.http(limits),
            network.mirrors().toString(),
            offline,
            cacheFolder(),
            limits);
    Settings settings =
        new Settings(
            limits,
            manifests,
            live,
            keys,
            capabilities,
            checkoutSources,
            controllerFlags(spec),
            findRandomValues,
            ValidateOption.isOn(spec),
            kubeVersion != null || live.isPresent(),
            terminal::progress);
    return new Session(new Preview(settings, downloads), terminal, downloads, connection, live);
  }

  /** Those of the command's flags that stand for flags of {@code weir run}. */
  private static Arguments controllerFlags(CommandSpec spec) {
    List<Arguments.Setting> given = new ArrayList<>();
    for (OptionSpec option : spec.commandLine().getParseResult().matchedOptionsSet()) {
      String name =
          option.longestName().equals("--strict-substitute")
              ? "StrictPostBuildSubstitutions"
              : option.longestName();
      if (Settings.HONOURED.contains(name)) {
        given.add(new Arguments.Setting(name, String.valueOf(option.<Object>getValue())));
      }
    }
    given.sort(Comparator.comparing(Arguments.Setting::name));
    return new Arguments(given);
  }

  Checkout checkout(Path folder, CommandSpec spec) {
    Limits limits = LimitOptions.of(spec);
    return new Checkout(folder, Optional.ofNullable(root), overrides(limits), limits);
  }

  Map<String, Path> overrides(Limits limits) {
    Map<String, Path> folders = new HashMap<>();
    overrides.forEach((source, folder) -> {
      if (!source.contains("://")) {
        requireSourceName("--source", source);
      }
      folders.put(source.replaceFirst("/+$", ""), LocalDirectory.of(folder, limits).real());
    });
    return folders;
  }

  private static void requireSourceName(String flag, String name) {
    if (!SOURCE_NAME.matcher(name).matches()) {
      throw new WeirException(
          "%s: \"%s\" is not a source such as GitRepository/flux-system/apps"
              .formatted(flag, name));
    }
  }

  private Path cacheFolder() {
    String shared = Objects.toString(System.getenv("XDG_CACHE_HOME"), "");
    return cacheFolder != null
        ? cacheFolder
        : (shared.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(shared))
            .resolve("weir");
  }

  static void print(List<Finding> findings, CommandSpec spec) {
    spec.commandLine().getOut().flush();
    findings.forEach(
        finding -> spec.commandLine().getErr().println(Escapes.message(finding.toString())));
  }

  /** Whether {@code --strict} makes an error of these. */
  boolean refuses(List<Finding> findings) {
    return strict
        && findings.stream()
            .anyMatch(finding -> finding.severity().compareTo(Finding.Severity.WARNING) < 0);
  }
}
