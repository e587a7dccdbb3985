package dev.weir.features.hydrate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.kpt.Kpt;
import dev.weir.engines.kpt.Listing;
import dev.weir.engines.sops.Sops;
import dev.weir.engines.template.Surroundings;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.Digests;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Renders one package so that it follows on from its earlier output. The values that its charts
 * made up stay the same. A file that somebody encrypted stays as it is, for as long as the lock
 * shows that the package would write the same into it.
 */
final class PackageRenderer {
  private record Rendering(
      SortedMap<String, Blob> files, GeneratedFields fields, KeptValues kept) {}

  private final Fleet fleet;
  private final Kpt kpt;
  private final Outputs outputs;
  private final Instant now;
  private final String name;
  private final String source;
  private final String folder;
  private final Lock lock;
  private final Map<String, Blob> earlier = new TreeMap<>();

  PackageRenderer(Outputs outputs, Kpt kpt, Instant now, String name) {
    this.fleet = outputs.fleet();
    this.kpt = kpt;
    this.outputs = outputs;
    this.now = now;
    this.name = name;
    this.source = Fleet.PACKAGES + "/" + name;
    this.folder = Fleet.RENDERED + "/" + name;
    for (String path : fleet.existing(folder)) {
      fleet
          .plainFile(path)
          .ifPresent(file -> earlier.put(path.substring(folder.length() + 1), file));
    }
    this.lock = Lock.of(fleet, name);
  }

  /** The files of {@code rendered/<name>}, by their paths in it. */
  SortedMap<String, Blob> render() {
    List<String> encrypted =
        lock.generated().fields().files().stream().filter(this::isEncryptedByHand).toList();
    Rendering rendering = renderWith(encrypted.isEmpty() ? keptValues() : KubeJson.object());
    SortedMap<String, Blob> files = new TreeMap<>(rendering.files());
    files.remove(Listing.LOCK);
    Lock next;
    if (encrypted.isEmpty()) {
      if (!lock.hasGeneratedValues() && !rendering.fields().isEmpty()) {
        checkFirstValues(rendering);
      }
      next = lockOf(files, rendering.fields(), sealed(rendering));
    } else {
      requireUnchanged(rendering.fields(), encrypted);
      next = lockOf(files, rendering.fields(), lock.generated());
      files.keySet().removeAll(rendering.fields().files());
      lock.generated().fields().files().forEach(path -> files.put(path, earlierFile(path)));
    }
    next.secrets()
        .forEach((path, digest) -> {
          if (isEncryptedByHand(path) && digest.equals(lock.secrets().get(path))) {
            files.put(path, earlierFile(path));
          }
        });
    next.file().ifPresent(file -> files.put(Listing.LOCK, file));
    return files;
  }

  /** Fails if the earlier output has random values that no lock accounts for. */
  void requireAccountedFor() {
    if (lock.hasGeneratedValues()
        || earlier.entrySet().stream()
            .noneMatch(file -> Kpt.rendersChart(file.getKey(), file.getValue()))) {
      return;
    }
    Rendering rendering;
    try {
      rendering = renderWith(KubeJson.object());
    } catch (WeirException e) {
      // Taking rendered/ as it is must work where the pipeline cannot run, as with no network.
      kpt.warnings()
          .accept(
              "%s: not checked for predictable passwords: %s".formatted(folder, e.getMessage()));
      return;
    }
    if (rendering.kept().gaveRandomValues() && !rendering.fields().isEmpty()) {
      throw new WeirException(
          "%s: its chart makes up passwords or keys, and without %s they may be ones that anyone can predict; run weir hydrate once without --from-rendered"
              .formatted(folder, Listing.LOCK));
    }
  }

  private Rendering renderWith(JsonNode keptValues) {
    SortedMap<String, Blob> input = fleet.read(source);
    if (!input.containsKey(Kpt.KPTFILE)) {
      throw new WeirException(source + ": has no Kptfile, so it is not a kpt package");
    }
    KeptValues kept = new KeptValues(keptValues, now);
    SortedMap<String, Blob> files = kept.supplyTo(given -> kpt.render(input, source, given));
    if (kept.gaveNothing()) {
      return new Rendering(files, GeneratedFields.NONE, kept);
    }
    SortedMap<String, Blob> withStandIns =
        kpt.render(
            input,
            source,
            release ->
                Surroundings.repeatable(
                    Instant.EPOCH, (release.namespace() + "/" + release.name()).hashCode()));
    return new Rendering(files, GeneratedFields.between(files, withStandIns, fleet.yaml()), kept);
  }

  private JsonNode keptValues() {
    if (!lock.hasGeneratedValues()) {
      return KubeJson.object();
    }
    GeneratedFields fields = lock.generated().fields();
    fields.files().forEach(this::earlierFile);
    String values;
    try {
      values = fields.valuesIn(earlier, fleet.yaml());
    } catch (WeirException _) {
      // The parser's message could quote a password.
      throw lost("one of " + show(fields.files()) + " is not valid YAML");
    }
    return Seal.open(lock.generated().sealed(), values)
        .map(KubeJson::read)
        .orElseThrow(() -> lost("a generated field was edited in " + show(fields.files())));
  }

  private Blob earlierFile(String path) {
    return Optional.ofNullable(earlier.get(path))
        .orElseThrow(() -> lost(folder + "/" + path + " is missing"));
  }

  private WeirException lost(String cause) {
    return new WeirException(
        "%s: the generated passwords and keys cannot be kept, since %s; restore the folder from Git, or remove %s to get new ones"
            .formatted(folder, cause, Lock.pathOf(name)));
  }

  private void requireUnchanged(GeneratedFields fields, List<String> encrypted) {
    if (!fields.digest().equals(lock.generated().fields().digest())) {
      throw Encryption.outdated(show(encrypted), "the files that use its generated values change");
    }
    if (lock.generated().renewal().filter(now::isAfter).isPresent()) {
      throw Encryption.outdated(show(encrypted), "a generated certificate is due for renewal");
    }
  }

  /** The first values of a package may take the place of others that are in use. */
  private void checkFirstValues(Rendering rendering) {
    if (!rendering.kept().gaveRandomValues()) {
      return;
    }
    for (String other : outputs.renderedPackages()) {
      if (!fleet.tree().isDirectory(Fleet.PACKAGES + "/" + other)
          && Lock.of(fleet, other).hasGeneratedValues()) {
        throw new WeirException(
            "rendered/%s holds generated passwords or keys, but its package is gone and %s needs new ones; if it was renamed, move the folder to %s, and otherwise remove it"
                .formatted(other, source, folder));
      }
    }
    List<String> replaced =
        rendering.fields().files().stream().filter(earlier::containsKey).toList();
    if (!replaced.isEmpty()) {
      kpt.warnings()
          .accept(
              "%s: gets new random values. Any made up before had no %s, so treat them as predictable, and change them wherever they are in use, as in a database"
                  .formatted(show(replaced), Listing.LOCK));
    }
  }

  private Lock.Generated sealed(Rendering rendering) {
    GeneratedFields fields = rendering.fields();
    return fields.isEmpty()
        ? Lock.Generated.NONE
        : new Lock.Generated(
            fields,
            Seal.close(
                KubeJson.write(rendering.kept().json()),
                fields.valuesIn(rendering.files(), fleet.yaml())),
            rendering.kept().renewal());
  }

  private static Lock lockOf(
      Map<String, Blob> files, GeneratedFields fields, Lock.Generated generated) {
    Map<String, String> secrets = new TreeMap<>();
    List<String> encrypted = new ArrayList<>();
    files.forEach((path, content) -> {
      if (Sops.hasCiphertext(content.bytes())) {
        encrypted.add(path);
      } else if (FileDiff.holdsSecret(content) && !fields.files().contains(path)) {
        secrets.put(path, Digests.sha256(content.bytes()));
      }
    });
    return new Lock(generated, secrets, encrypted);
  }

  private boolean isEncryptedByHand(String path) {
    Blob file = earlier.get(path);
    return file != null && Sops.hasCiphertext(file.bytes()) && !lock.encrypted().contains(path);
  }

  private String show(Iterable<String> paths) {
    List<String> shown = new ArrayList<>();
    paths.forEach(path -> shown.add(folder + "/" + path));
    return String.join(", ", shown);
  }
}
