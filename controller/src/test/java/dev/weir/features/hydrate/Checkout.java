package dev.weir.features.hydrate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Programs;
import dev.weir.values.fault.Limits;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A copy of the sample fleet to work in. */
record Checkout(Path root) {
  static Checkout ofSample(Path root) {
    return new Checkout(
        Programs.write(root, new Checkout(Programs.ROOT.resolve("config/samples/fleet")).files()));
  }

  Programs.Result hydrate(String... arguments) {
    return Programs.weir(
        Stream.concat(Stream.of("hydrate", "-C", root.toString()), Stream.of(arguments))
            .toArray(String[]::new));
  }

  /** The command must fail with this in its message, and change no file. */
  void assertRefuses(String message, String... arguments) {
    Map<String, String> before = files();
    Programs.Result result = hydrate(arguments);
    assertThat(result.err()).contains(message);
    assertThat(result.exit()).isEqualTo(2);
    assertThat(files()).isEqualTo(before);
  }

  /** The text of every file but Git's own, by its path. */
  Map<String, String> files() {
    Map<String, String> files = new TreeMap<>();
    new Fleet(root, Limits.DEFAULT)
        .read("")
        .forEach((path, blob) -> files.put(path, new String(blob.bytes(), UTF_8)));
    return files;
  }

  void write(String path, String text) {
    Programs.write(root, Map.of(path, text));
  }

  void edit(String path, String old, String text) {
    assertThat(files().get(path)).contains(old);
    write(path, files().get(path).replace(old, text));
  }

  void remove(String path) {
    Programs.run(root, "rm", "-r", path).ok();
  }

  String commit() {
    Programs.run(root, "git", "init", "-q", "-b", "main").ok();
    Programs.run(root, "git", "add", "-A").ok();
    Programs.run(
            root,
            "git",
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "commit",
            "-qm",
            "Change")
        .ok();
    return Programs.run(root, "git", "rev-parse", "HEAD").ok().strip();
  }
}
