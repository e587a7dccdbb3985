package dev.weir.clients.git;

import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.Reference;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectLoader;

/** A file that stays in its pack until someone reads it. */
record GitBlob(
    BareRepository repository,
    ObjectId object,
    long size,
    boolean executable,
    String path,
    Limits limits)
    implements Blob {
  private static final long LARGE = 8 << 20;

  @Override
  public String id() {
    return object.name();
  }

  @Override
  public byte[] bytes() {
    limits.check(Limit.FILE_BYTES, size, path);
    try {
      return open().getCachedBytes(Integer.MAX_VALUE);
    } catch (IOException e) {
      throw new WeirException(path + ": cannot be read: " + WeirException.messageOf(e), e);
    } finally {
      Reference.reachabilityFence(repository);
    }
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    try (DeltaTurn turn = new DeltaTurn()) {
      if (size > LARGE) {
        turn.takeToWrite();
      }
      open().copyTo(out);
    } finally {
      Reference.reachabilityFence(repository);
    }
  }

  private ObjectLoader open() throws IOException {
    try {
      return repository.open(object);
    } catch (IOException e) {
      repository.markDamaged();
      throw e;
    }
  }
}
