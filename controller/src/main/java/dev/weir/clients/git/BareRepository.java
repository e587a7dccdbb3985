package dev.weir.clients.git;

import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.eclipse.jgit.internal.storage.file.FileRepository;
import org.eclipse.jgit.lib.AnyObjectId;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectIdOwnerMap;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.transport.PackParser;
import org.eclipse.jgit.util.FileUtils;

/**
 * Packs on disk, which only ever grow. There is no gc, since trees read their blobs lazily and must
 * keep them. Instead a repository is replaced once it is worn, and its folder is deleted when the
 * last blob that could read from it is gone.
 */
final class BareRepository {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final int MOST_PACKS = 100;
  private static final int REPLACEMENTS_PER_COLLECTION = 8;
  private static final AtomicInteger REPLACED = new AtomicInteger();
  private static final WeakReference<ObjectReader> NO_READER = new WeakReference<>(null);

  private final Path folder;
  private final Limits limits;
  private final Repository git;
  private final SequencedSet<ObjectId> complete = new LinkedHashSet<>();
  private final ObjectIdOwnerMap<SizedBlob> blobs = new ObjectIdOwnerMap<>();
  private final AtomicReference<WeakReference<ObjectReader>> spareReader =
      new AtomicReference<>(NO_READER);
  private int packs;
  private long bytes;
  private volatile boolean damaged;

  BareRepository(Path parent, Limits limits) throws IOException {
    Isolation.install();
    this.folder = Files.createTempDirectory(Files.createDirectories(parent), "repo");
    this.limits = limits;
    // Repository.create would start a shell to learn the umask.
    Files.createDirectories(folder.resolve("objects/pack"));
    Files.createDirectories(folder.resolve("refs"));
    Files.writeString(folder.resolve("HEAD"), "ref: refs/heads/none\n");
    this.git = new Bounded(folder, limits.get(Limit.GIT_OBJECT_BYTES));
    CLEANER.register(this, new Removal(git, folder));
  }

  Repository git() {
    return git;
  }

  /**
   * Opens a blob, with the last call's reader if that is free. A reader remembers the bases of
   * deltas, which files that are read in a row share. It is held weakly, so an idle repository
   * keeps none of that in memory.
   */
  ObjectLoader open(AnyObjectId blob) throws IOException {
    WeakReference<ObjectReader> spare = Objects.requireNonNull(spareReader.getAndSet(NO_READER));
    ObjectReader reader = Objects.requireNonNullElseGet(spare.get(), git::newObjectReader);
    ObjectLoader loader = reader.open(blob, Constants.OBJ_BLOB);
    spareReader.set(new WeakReference<>(reader));
    return loader;
  }

  /** A blob with its size, which is read from its pack once: most blobs are in many commits. */
  SizedBlob blob(AnyObjectId id, ObjectReader reader) throws IOException {
    synchronized (blobs) {
      SizedBlob known = blobs.get(id);
      return known != null
          ? known
          : blobs.addIfAbsent(new SizedBlob(id, reader.getObjectSize(id, Constants.OBJ_BLOB)));
    }
  }

  /** The tips that were fetched whole, oldest first. */
  SequencedSet<ObjectId> complete() {
    return complete;
  }

  void received(Collection<ObjectId> tips, long packBytes) {
    complete.addAll(tips);
    packs++;
    bytes += packBytes;
  }

  /** After a broken fetch the list of shallow commits may name some that never came. */
  void markDamaged() {
    damaged = true;
  }

  boolean isUsable() {
    return !damaged && Files.exists(folder.resolve("HEAD"));
  }

  boolean isWorn() {
    return packs >= MOST_PACKS || bytes > limits.get(Limit.FETCH_BYTES);
  }

  /** A process with a quiet heap could otherwise fill its disk before it collected. */
  @SuppressWarnings("ExplicitGarbageCollection")
  void noteReplaced() {
    if (packs > 0 && REPLACED.incrementAndGet() % REPLACEMENTS_PER_COLLECTION == 0) {
      System.gc();
    }
  }

  static void delete(Path folder) {
    try {
      FileUtils.delete(folder.toFile(), FileUtils.RECURSIVE | FileUtils.SKIP_MISSING);
    } catch (IOException _) {
      // What is left goes at the next start.
    }
  }

  static final class SizedBlob extends ObjectIdOwnerMap.Entry {
    final long size;

    private SizedBlob(AnyObjectId id, long size) {
      super(id);
      this.size = size;
    }
  }

  private record Removal(Repository git, Path folder) implements Runnable {
    @Override
    public void run() {
      git.close();
      delete(folder);
    }
  }

  /** Indexing a pack holds whole objects in memory, and a small pack can declare a huge one. */
  private static final class Bounded extends FileRepository {
    private final long largestObject;

    Bounded(Path folder, long largestObject) throws IOException {
      super(new FileRepositoryBuilder().setGitDir(folder.toFile()).setBare().setup());
      this.largestObject = largestObject;
    }

    @Override
    public ObjectInserter newObjectInserter() {
      ObjectInserter inserter = super.newObjectInserter();
      return new ObjectInserter.Filter() {
        @Override
        protected ObjectInserter delegate() {
          return inserter;
        }

        @Override
        public PackParser newPackParser(InputStream in) throws IOException {
          PackParser parser = inserter.newPackParser(in);
          parser.setMaxObjectSizeLimit(largestObject);
          return parser;
        }
      };
    }
  }
}
