package dev.weir.features.hydrate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.kpt.Item;
import dev.weir.engines.kpt.Kpt;
import dev.weir.engines.kpt.Listing;
import dev.weir.engines.sops.Ciphertext;
import dev.weir.features.hydrate.FieldMerge.Merged;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Renders one package so that it follows on from its earlier output. The values that its charts
 * made up stay the same. A file that somebody encrypted stays as it is, for as long as the lock
 * shows that the package would write the same into it.
 */
final class PackageRenderer {
  private final Fleet fleet;
  private final Kpt kpt;
  private final Outputs outputs;
  private final Instant now;
  private final Instant time;
  private final String source;
  private final Lock lock;
  private final EarlierOutput earlier;
  private final SlowDigest digests;

  PackageRenderer(Outputs outputs, Kpt kpt, Instant now, String name) {
    this.fleet = outputs.fleet();
    this.kpt = kpt;
    this.outputs = outputs;
    this.now = now.truncatedTo(ChronoUnit.SECONDS);
    this.source = Fleet.PACKAGES + "/" + name;
    fleet.requireNoLink(Fleet.RENDERED + "/" + name);
    this.lock = Lock.of(fleet, name);
    this.time = lock.time().orElse(this.now);
    this.earlier = new EarlierOutput(fleet, name, lock);
    this.digests = new SlowDigest(lock.salt());
  }

  /** The files of {@code rendered/<name>}, by their paths in it. */
  SortedMap<String, Blob> render() {
    PackageRender standIns = renderStandIns(time);
    FieldMerge.Renderer secure = secureRenderer(standIns);
    PackageRender probe = secure.render(Map.of(), standIns.calls().results());
    Merged merged =
        new FieldMerge(earlier, standIns, probe, digests, now, kpt.warnings()).merge(secure);
    if (!merged.objects().isEmpty() && !lock.hasGeneratedValues()) {
      requireNotRenamed();
    }
    SortedMap<String, Blob> files = merged.output().files();
    files.remove(Listing.LOCK);
    List<String> copied = new ArrayList<>();
    Map<String, String> fileDigests = new TreeMap<>();
    for (Map.Entry<String, Blob> file : files.entrySet()) {
      String path = file.getKey();
      if (Ciphertext.isIn(file.getValue().bytes())) {
        copied.add(path);
      } else if (earlier.isEncryptedByHand(path)) {
        List<JsonNode> content = contentOf(path, merged, standIns);
        String digest =
            content.isEmpty() ? digests.of(file.getValue().bytes()) : digests.of(content);
        requireUnchanged(path, content, digest);
        fileDigests.put(path, digest);
        file.setValue(earlier.file(path).orElseThrow());
      } else if (merged.objects().values().stream().anyMatch(each -> each.file().equals(path))) {
        fileDigests.put(path, digests.of(contentOf(path, merged, standIns)));
      }
    }
    Optional<Instant> usedTime = Optional.of(time).filter(_ -> dependsOnTime(standIns));
    addLock(files, new Lock(digests.salt(), usedTime, merged.objects(), fileDigests, copied));
    return files;
  }

  /** Fails if the earlier output has random values that no lock accounts for. */
  void requireAccountedFor() {
    if (lock.hasGeneratedValues()
        || fleet.existing(earlier.folder()).stream()
            .noneMatch(path ->
                fleet.plainFile(path).filter(file -> Kpt.rendersChart(path, file)).isPresent())) {
      return;
    }
    boolean random;
    try {
      PackageRender standIns = renderStandIns(time);
      random =
          standIns.differsFrom(
              secureRenderer(standIns).render(Map.of(), standIns.calls().results()));
    } catch (WeirException e) {
      // Taking rendered/ as it is must work where the pipeline cannot run, as with no network.
      kpt.warnings()
          .accept(
              "%s: not checked for predictable passwords: %s"
                  .formatted(earlier.folder(), e.getMessage()));
      return;
    }
    if (random) {
      throw new WeirException(
          "%s: its chart makes up passwords or keys, and without %s they may be ones that anyone can predict; run weir hydrate once without --from-rendered"
              .formatted(earlier.folder(), Listing.LOCK));
    }
  }

  private PackageRender renderStandIns(Instant at) {
    return renderWith(RandomCalls.standIns(at));
  }

  private FieldMerge.Renderer secureRenderer(PackageRender standIns) {
    return (given, avoided) ->
        standIns.calls().results().isEmpty()
            ? standIns
            : renderWith(RandomCalls.secure(time, now, given, avoided))
                .requireSameObjectsAs(standIns, source);
  }

  private PackageRender renderWith(RandomCalls calls) {
    SortedMap<String, Blob> input = fleet.read(source);
    if (!input.containsKey(Kpt.KPTFILE)) {
      throw new WeirException(source + ": has no Kptfile, so it is not a kpt package");
    }
    return new PackageRender(kpt.render(input, source, calls), calls);
  }

  private boolean dependsOnTime(PackageRender standIns) {
    return standIns.calls().askedForTime() && standIns.differsFrom(renderStandIns(Instant.EPOCH));
  }

  /** The objects of a file, with stand-ins. */
  private static List<JsonNode> contentOf(String path, Merged merged, PackageRender standIns) {
    List<Item> items = merged.output().items();
    return IntStream.range(0, items.size())
        .filter(i -> items.get(i).path().equals(path))
        .mapToObj(standIns::body)
        .toList();
  }

  private void requireUnchanged(String path, List<JsonNode> content, String digest) {
    String shown = earlier.show(path);
    if (lock.digests().containsKey(path)) {
      if (!digest.equals(lock.digests().get(path))) {
        throw Encryption.outdated(shown, "its package has changed");
      }
    } else if (content.isEmpty()
        || !new Encryption(fleet).requireMayHold(shown, content, outputs.manifests())) {
      kpt.warnings()
          .accept(
              shown
                  + ": is encrypted with SOPS, and is taken to hold what its package writes today; if that changed after you encrypted it, decrypt it and run again");
    }
  }

  private void addLock(SortedMap<String, Blob> files, Lock next) {
    if (next.hasGeneratedValues()) {
      // A Weir that makes predictable values then removes the lock as stale output of its own.
      files.put(Listing.FILE, Listing.withLock(requireNonNull(files.get(Listing.FILE))));
    }
    // The list of copies only spares a question when one is removed. Alone, it makes nothing stale.
    boolean listsCopies =
        !next.copied().isEmpty()
            && (earlier.file(Listing.LOCK).isPresent()
                || files.entrySet().stream()
                    .anyMatch(file -> !Changes.same(earlier.file(file.getKey()), file.getValue())));
    if (next.hasGeneratedValues() || !next.digests().isEmpty() || listsCopies) {
      files.put(Listing.LOCK, next.file());
    }
  }

  private void requireNotRenamed() {
    for (String other : outputs.renderedPackages()) {
      if (!fleet.tree().isDirectory(Fleet.PACKAGES + "/" + other)
          && Lock.of(fleet, other).hasGeneratedValues()) {
        throw new WeirException(
            "rendered/%s holds generated passwords or keys, but its package is gone and %s needs new ones; if it was renamed, move the folder to %s, and otherwise remove it"
                .formatted(other, source, earlier.folder()));
      }
    }
  }
}
