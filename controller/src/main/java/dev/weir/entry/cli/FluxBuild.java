package dev.weir.entry.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.kustomize.PostBuild;
import dev.weir.api.meta.ApiJson;
import dev.weir.engines.build.Builder;
import dev.weir.engines.build.Built;
import dev.weir.engines.build.Ownership;
import dev.weir.engines.kustomize.Remotes;
import dev.weir.engines.sops.Keyring;
import dev.weir.values.fault.Hints;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.yaml.Dialect;
import dev.weir.values.yaml.ParseCache;
import dev.weir.values.yaml.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code weir build} that build a directory as a Flux Kustomization would. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class FluxBuild {
  @Option(
      names = "--kustomization-file",
      paramLabel = "F",
      required = true,
      description = "Build DIR as the Flux Kustomization in this file does, as flux build would.")
  private Path file;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "Which Kustomization, if F has several.")
  private @Nullable String name;

  @Option(
      names = "--var",
      paramLabel = "NAME=VALUE",
      description = "A variable that substituteFrom would give.")
  private Map<String, String> variables = new HashMap<>();

  @Option(
      names = "--strict-substitute",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description =
          "Fail on unset variables (default: true, unless they may be in substituteFrom).")
  private @Nullable Boolean strict;

  @Option(
      names = "--decryption-key",
      paramLabel = "FILE",
      description =
          "An age (*.agekey) or OpenPGP (*.asc) key. Without one, encrypted Secrets are masked.")
  private List<Path> keyFiles = new ArrayList<>();

  List<Manifest> build(
      LocalDirectory directory, Remotes remotes, Limits limits, Consumer<String> warnings) {
    Kustomization kustomization = kustomization(limits);
    PostBuild postBuild = kustomization.spec().postBuild();
    boolean incomplete =
        postBuild != null && !postBuild.substituteFrom().isEmpty() && variables.isEmpty();
    if (incomplete) {
      warnings.accept(file + ": substituteFrom cannot be read offline; give its values with --var");
    }
    Builder builder =
        new Builder(
            ParseCache.none(limits),
            remotes,
            strict == null ? !incomplete : strict,
            directory::show);
    Scrubber scrubber = new Scrubber();
    Built built;
    try {
      built =
          builder.buildAt(
              SourceIgnores.applyTo(directory, kustomization.spec().path()),
              directory.path(),
              kustomization,
              variables,
              keys(limits),
              scrubber);
    } catch (WeirException e) {
      throw new WeirException(scrubber.scrub(WeirException.messageOf(e)));
    }
    built.warnings().forEach(warnings);
    if (built.objects().isEmpty() && !built.skippedFiles().isEmpty()) {
      warnings.accept(
          "no objects: only .yaml and .yml files are read, and not "
              + String.join(", ", built.skippedFiles()));
    }
    return Ownership.stamp(built.objects(), kustomization);
  }

  private Kustomization kustomization(Limits limits) {
    List<JsonNode> all =
        Yaml.handwritten(Dialect.KUBECTL, limits)
            .documents(read(file, limits), file.toString())
            .stream()
            .filter(
                document -> ObjectId.of(document).is(Kustomization.KIND.group(), "Kustomization"))
            .toList();
    List<String> names = all.stream().map(document -> ObjectId.of(document).name()).toList();
    if (all.isEmpty()) {
      throw new WeirException(
          file + ": holds no Kustomization of " + Kustomization.KIND.apiVersion());
    }
    int chosen = name != null ? names.indexOf(name) : all.size() == 1 ? 0 : -1;
    if (chosen < 0) {
      throw new WeirException(
          "%s: holds the Kustomizations %s; choose one with --name%s"
              .formatted(
                  file,
                  String.join(", ", names),
                  name == null ? "" : Hints.didYouMean(name, names)));
    }
    try {
      return ApiJson.decode(all.get(chosen), Kustomization.class);
    } catch (IllegalArgumentException e) {
      throw new WeirException(
          Yaml.location(file.toString(), all.get(chosen)), WeirException.messageOf(e));
    }
  }

  private @Nullable Keyring keys(Limits limits) {
    return keyFiles.isEmpty() ? null : Keyring.of(readKeys(keyFiles, limits));
  }

  /** Key files as the entries of a decryption Secret. */
  static Map<String, byte[]> readKeys(List<Path> keyFiles, Limits limits) {
    Map<String, byte[]> entries = new HashMap<>();
    for (Path key : keyFiles) {
      // age-keygen's files are usually called keys.txt.
      boolean named = key.toString().endsWith(".asc") || key.toString().endsWith(".agekey");
      entries.put(named ? key.toString() : key + " read as .agekey", read(key, limits));
    }
    return entries;
  }

  private static byte[] read(Path file, Limits limits) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes =
          in.readNBytes(Math.clamp(limits.get(Limit.FILE_BYTES), 0, Integer.MAX_VALUE - 9) + 1);
      limits.check(Limit.FILE_BYTES, bytes.length, file);
      return bytes;
    } catch (IOException e) {
      throw new WeirException(
          file + (Files.exists(file) ? ": cannot be read as a file" : ": no such file"), e);
    }
  }
}
