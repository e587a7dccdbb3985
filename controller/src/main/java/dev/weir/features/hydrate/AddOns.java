package dev.weir.features.hydrate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.sops.Undecrypted;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.TreePath;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Finds what RKE2 would mishandle in its manifests folder, where each file becomes an AddOn. */
final class AddOns {
  private static final Pattern NAME = Pattern.compile("[a-z0-9]([-a-z0-9]{0,251}[a-z0-9])?");

  private AddOns() {}

  /** Takes the objects of each file, with the files in the order in which RKE2 applies them. */
  static void check(SortedMap<String, List<Manifest>> files, Consumer<String> warnings) {
    checkNames(files.keySet(), warnings);
    Map<String, String> firstUse = new HashMap<>();
    Set<String> defined = new HashSet<>();
    files.forEach((file, objects) -> {
      for (Manifest object : objects) {
        ObjectId id = object.id();
        if (!Undecrypted.in(object.body()).isEmpty()) {
          warnings.accept(
              "%s: %s is encrypted with SOPS, which RKE2 does not decrypt; apply it with a Kustomization"
                  .formatted(file, id));
        }
        firstUse.putIfAbsent(id.group() + "/" + id.kind(), file + ": " + id);
        if (id.isCrd()) {
          JsonNode spec = object.body().path("spec");
          String kind = spec.path("group").asText() + "/" + spec.at("/names/kind").asText();
          if (defined.add(kind) && firstUse.containsKey(kind)) {
            warnings.accept(
                "%s comes ahead of its CRD in %s, so RKE2 fails to apply it at first; list the CRD earlier"
                    .formatted(firstUse.get(kind), file));
          }
        }
      }
    });
  }

  private static void checkNames(Set<String> files, Consumer<String> warnings) {
    Map<String, String> taken = new HashMap<>();
    for (String file : files) {
      String name = TreePath.name(file).replaceFirst("\\..*", "");
      if (!NAME.matcher(name).matches()) {
        warnings.accept(
            "%s: \"%s\" is not a valid AddOn name for RKE2; use lower-case letters, digits and dashes"
                .formatted(file, name));
      }
      String rival = taken.putIfAbsent(name, file);
      if (rival != null) {
        warnings.accept(
            "%s: collides with %s, as RKE2 names the AddOn of both \"%s\"; rename one"
                .formatted(file, rival, name));
      }
    }
  }
}
