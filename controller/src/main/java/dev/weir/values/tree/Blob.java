package dev.weir.values.tree;

import java.io.IOException;
import java.io.OutputStream;

/** The content of a file. Two blobs with one id hold the same bytes. */
public interface Blob {
  /** A hash of the content: the key for every cache of what was parsed from it. */
  String id();

  /** The id, and whatever else about the file a build may depend on. */
  default String fingerprint() {
    return id();
  }

  long size();

  boolean executable();

  /** The content, which the caller must not change. It may be loaded anew on each call. */
  byte[] bytes();

  /** Copies the content. A blob on disk does so without holding it, however large it is. */
  default void writeTo(OutputStream out) throws IOException {
    out.write(bytes());
  }

  static Blob of(byte[] bytes) {
    return of(bytes, false);
  }

  static Blob of(byte[] bytes, boolean executable) {
    record InMemory(String id, long size, boolean executable, byte[] bytes) implements Blob {}
    return new InMemory(Digests.sha256(bytes), bytes.length, executable, bytes);
  }
}
