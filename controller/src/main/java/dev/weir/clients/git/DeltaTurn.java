package dev.weir.clients.git;

import dev.weir.values.fault.WeirException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.eclipse.jgit.internal.JGitText;
import org.eclipse.jgit.lib.EmptyProgressMonitor;
import org.jspecify.annotations.Nullable;

/**
 * JGit holds a delta's base and its result whole in memory, and each may be as large as {@code
 * --max-git-object-bytes}. There is one heap, so all repositories take turns at that. As the
 * monitor of a fetch, this takes the turn only once the pack has arrived, so nobody waits for a
 * server.
 */
final class DeltaTurn extends EmptyProgressMonitor implements AutoCloseable {
  private static final Semaphore RESOLVING = new Semaphore(1, true);

  /** A line of its own, since a file may be written to a slow client, which must delay no fetch. */
  private static final Semaphore WRITING = new Semaphore(1, true);

  /** After this the work goes ahead, or a client that stops reading would stop it for good. */
  private static final long LONGEST_WAIT_MINUTES = 2;

  private @Nullable Semaphore taken;

  void takeToWrite() {
    take(WRITING);
  }

  private void take(Semaphore turn) {
    try {
      taken = turn.tryAcquire(LONGEST_WAIT_MINUTES, TimeUnit.MINUTES) ? turn : null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WeirException("interrupted", e);
    }
  }

  @Override
  public void beginTask(String title, int work) {
    if (taken == null && title.equals(JGitText.get().resolvingDeltas)) {
      take(RESOLVING);
    }
  }

  @Override
  public void endTask() {
    close();
  }

  @Override
  public void close() {
    if (taken != null) {
      taken.release();
      taken = null;
    }
  }
}
