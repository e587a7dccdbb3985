package dev.weir.services.artifact;

import java.util.Locale;

/** The folder that holds the artifacts of one object. */
public record ArtifactDirectory(String kind, String namespace, String name) {
  String path() {
    return kind.toLowerCase(Locale.ROOT) + "/" + namespace + "/" + name;
  }
}
