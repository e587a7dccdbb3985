package dev.weir.e2e.bench;

import java.util.Map;

/** One app in a repository that also holds many megabytes of other files. */
final class Bulky {
  private static final int MEGABYTES = 200;
  private static final Fleet APP = new Fleet(1);

  private Bulky() {}

  static void run(Arena arena) {
    Syncs.sync(arena, APP, APP.kustomizations("1h", false));
    beside(arena, "large files", Ballast.blobs(MEGABYTES), "2.0.0");
    beside(arena, "small files", Ballast.texts(MEGABYTES), "3.0.0");
  }

  private static void beside(Arena arena, String what, Map<String, byte[]> files, String tag) {
    String ballast = "%d MB in %d %s".formatted(MEGABYTES, files.size(), what);
    Ballast.commit(arena.repo(), files);
    Runnable webhook = OneCommit.webhookOf(arena);
    arena.record(
        "A commit that adds " + ballast,
        arena.measure(() -> {
          webhook.run();
          arena.awaitApplied(APP.names());
        }));
    OneCommit.run(arena, APP, "A one-line commit beside " + ballast, tag);
    Sources.verifyArtifact(
        arena.kube().object("GitRepository", Fleet.NAMESPACE, "apps"),
        files.size() + APP.files().size());
  }
}
