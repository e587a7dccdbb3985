package dev.weir.engines.gate;

/**
 * One state of an owner's objects.
 *
 * @param digest equal for two states between which applying would change nothing
 * @param revision of the source or the chart that gave it
 */
public record Version(String digest, String revision) {
  public boolean isSameAs(Version other) {
    return digest.equals(other.digest);
  }
}
