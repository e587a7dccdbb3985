package dev.weir.values.yaml;

import dev.weir.values.tree.Blob;

/** A file as a program wrote it anew, without the user's quotes: see {@link BlankCheck}. */
public record RewrittenFile(Blob content) implements Blob {
  @Override
  public String id() {
    return content.id();
  }

  @Override
  public long size() {
    return content.size();
  }

  @Override
  public boolean executable() {
    return content.executable();
  }

  @Override
  public byte[] bytes() {
    return content.bytes();
  }
}
