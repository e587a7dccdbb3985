package dev.weir.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.e2e.harness.GitRepo;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** Files that nothing applies, below {@link #FOLDER}. They are the same in every run. */
final class Ballast {
  static final String FOLDER = "other";

  private Ballast() {}

  /** Files of 5 MB that do not compress. */
  static Map<String, byte[]> blobs(int megabytes) {
    SplittableRandom random = new SplittableRandom(1);
    Map<String, byte[]> files = new TreeMap<>();
    for (int i = 0; i < megabytes / 5; i++) {
      byte[] content = new byte[5_000_000];
      random.nextBytes(content);
      files.put("%s/model-%d.bin".formatted(FOLDER, i), content);
    }
    return files;
  }

  /** Text files of 4 kB, no two alike, 25 to a folder. */
  static Map<String, byte[]> texts(int megabytes) {
    SplittableRandom random = new SplittableRandom(2);
    Map<String, byte[]> files = new TreeMap<>();
    for (int i = 0; i < megabytes * 250; i++) {
      StringBuilder text = new StringBuilder();
      while (text.length() < 4000) {
        text.append("    request.setAttribute(\"field").append(random.nextInt(1000));
        text.append("\", ").append(random.nextInt()).append(");\n");
      }
      files.put(
          "%s/service-%d/src/part-%d/Handler%d.java".formatted(FOLDER, i / 1000, i / 25, i),
          text.toString().getBytes(UTF_8));
    }
    return files;
  }

  /** Replaces the folder. Git is told to pack quickly, which shortens only the set-up. */
  static void commit(GitRepo repo, Map<String, byte[]> files) {
    repo.git("config", "core.compression", "1").ok();
    repo.git("config", "core.bigFileThreshold", "1m").ok();
    repo.git("config", "pack.window", "0").ok();
    repo.commitBytes(files, FOLDER);
  }
}
