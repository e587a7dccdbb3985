package dev.weir.features.hydrate;

import dev.weir.engines.kpt.Kpt;
import dev.weir.engines.kpt.Listing;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.TreePath;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells the files that hydration made from those that people put beside them. */
public record Outputs(Fleet fleet, Consumer<String> warnings) {
  private static final Pattern MANIFEST = Pattern.compile("kpt-\\d{2,}-.+\\.yaml");

  /**
   * Removes what hydration made in {@code rendered/}, {@code manifests/} or both, and can make
   * again.
   */
  public Changes clean(boolean rendered, boolean manifests) {
    List<String> owned = new ArrayList<>();
    List<String> all = new ArrayList<>();
    Encryption encryption = new Encryption(fleet);
    if (rendered) {
      all.addAll(fleet.existing(Fleet.RENDERED));
      for (String name : renderedPackages()) {
        List<String> files = ofPackage(name, Set.of());
        if (Lock.of(fleet, name).hasGeneratedValues()
            || files.stream().anyMatch(encryption::isOnlyCopy)) {
          warnOfIrreplaceable(Fleet.RENDERED + "/" + name);
          all.removeAll(files);
        } else {
          owned.addAll(files);
        }
      }
    }
    if (manifests) {
      all.addAll(fleet.existing(Fleet.MANIFESTS));
      for (String path : manifests()) {
        if (encryption.isOnlyCopy(path)) {
          warnOfIrreplaceable(path);
          all.remove(path);
        } else {
          owned.add(path);
        }
      }
    }
    all.removeAll(new HashSet<>(owned));
    all.forEach(this::warnOfKept);
    return Changes.between(fleet, owned, Map.of());
  }

  /** The folders of {@code rendered/} that hold the output of a package. */
  List<String> renderedPackages() {
    return realFolders(Fleet.RENDERED).stream().filter(this::isRendered).toList();
  }

  boolean isRendered(String name) {
    return fleet.tree().file(Fleet.RENDERED + "/" + name + "/" + Kpt.KPTFILE).isPresent();
  }

  List<String> hydratedClusters() {
    return realFolders(Fleet.MANIFESTS).stream()
        .filter(name -> !ofCluster(name).isEmpty())
        .toList();
  }

  List<String> manifests() {
    return hydratedClusters().stream().flatMap(name -> ofCluster(name).stream()).toList();
  }

  private List<String> realFolders(String directory) {
    fleet.requireNoLink(directory);
    return fleet.folders(directory).stream()
        .filter(name -> !fleet.isLink(directory + "/" + name))
        .toList();
  }

  /**
   * The files of {@code rendered/<name>} that an earlier run wrote, or whose place a wanted one
   * takes. In a folder that is no earlier output, nothing is replaced.
   */
  List<String> ofPackage(String name, Set<String> wanted) {
    String folder = Fleet.RENDERED + "/" + name;
    Set<String> places = new HashSet<>();
    for (String path : wanted) {
      Stream.iterate(path, up -> !up.isEmpty(), TreePath::parent).forEach(places::add);
    }
    List<String> existing = fleet.existing(folder);
    Optional<String> obstacle = existing.stream().filter(places::contains).findFirst();
    if (isRendered(name)) {
      fleet
          .tree()
          .file(folder + "/" + Listing.FILE)
          .map(Listing::filesOf)
          .orElse(Set.of())
          .forEach(file -> places.add(folder + "/" + file));
    } else if (obstacle.isPresent()) {
      throw new WeirException(
          "%s: would be overwritten, but %s has no Kptfile, so hydration did not make it; move or remove the folder"
              .formatted(obstacle.get(), folder));
    }
    existing.stream().filter(path -> !places.contains(path)).forEach(this::warnOfKept);
    return existing.stream().filter(places::contains).toList();
  }

  private void warnOfIrreplaceable(String path) {
    warnings.accept(
        path + ": is kept, since its generated or encrypted values could not be made again");
  }

  private void warnOfKept(String path) {
    warnings.accept(path + ": is kept, since hydration did not make it");
  }

  List<String> ofCluster(String name) {
    String folder = Fleet.MANIFESTS + "/" + name;
    return fleet.existing(folder).stream()
        .filter(path ->
            TreePath.parent(path).equals(folder) && MANIFEST.matcher(TreePath.name(path)).matches())
        .toList();
  }
}
