package dev.weir.services.source;

import dev.weir.values.manifest.Key;

/** A source of any kind. */
public record SourceId(String kind, Key key) {
  @Override
  public String toString() {
    return kind + "/" + key;
  }
}
