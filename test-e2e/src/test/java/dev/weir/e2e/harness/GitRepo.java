package dev.weir.e2e.harness;

import static dev.weir.e2e.harness.Host.io;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A served repository with the branch {@code main}. Each commit keeps the files that it does not
 * name, and gives its revision as Flux writes it: {@code main@sha1:...}.
 */
public final class GitRepo {
  static final Map<String, String> NO_USER_CONFIG =
      Map.of("GIT_CONFIG_GLOBAL", "/dev/null", "GIT_CONFIG_NOSYSTEM", "1");

  private final Path folder;
  private final String url;
  private volatile String head = "";
  private String subject = "Update";
  private String author = "Test <test@example.com>";

  GitRepo(Path folder, String url) {
    this.folder = folder;
    this.url = url;
    git("init", "--quiet", "--bare", "--template=", "--initial-branch=main").ok();
  }

  public String url() {
    return url;
  }

  /** The bare repository. */
  public Path folder() {
    return folder;
  }

  public String sha() {
    return head;
  }

  public String revision() {
    return "main@sha1:" + head;
  }

  /** Sets the message of the commits that follow. */
  public synchronized void describeAs(String message) {
    subject = message;
  }

  /** Sets who makes the commits that follow, as {@code Name <address>}. */
  public synchronized void commitBy(String identity) {
    author = identity;
  }

  public String commit(String path, String text) {
    return commit(Map.of(path, text));
  }

  /** Writes files and removes files or folders, in one commit. */
  public String commit(Map<String, String> files, String... removed) {
    Map<String, byte[]> contents = new HashMap<>();
    files.forEach((path, text) -> contents.put(path, text.getBytes(UTF_8)));
    return commitBytes(contents, removed);
  }

  public String remove(String... paths) {
    return commit(Map.of(), paths);
  }

  /** Commits the files below a folder, at the repository's root. */
  public String commitFolder(Path source) {
    Map<String, byte[]> contents = new HashMap<>();
    for (Path file : Host.below(source)) {
      if (Files.isRegularFile(file)) {
        contents.put(source.relativize(file).toString(), io(() -> Files.readAllBytes(file)));
      }
    }
    return commitBytes(contents);
  }

  /** Commits symbolic links, each given by its path and its target. */
  public String commitLinks(Map<String, String> links) {
    Map<String, byte[]> targets = new HashMap<>();
    links.forEach((path, target) -> targets.put(path, target.getBytes(UTF_8)));
    return commitAs("120000", targets);
  }

  public String commitBytes(Map<String, byte[]> files, String... removed) {
    return commitAs("100644", files, removed);
  }

  /** One run of git fast-import makes the commit, with no work tree, however many files it has. */
  private synchronized String commitAs(String mode, Map<String, byte[]> files, String... removed) {
    ByteArrayOutputStream script = new ByteArrayOutputStream();
    line(script, "commit refs/heads/main\nmark :1\ncommitter " + author + " now");
    line(
        script,
        "data "
            + subject.getBytes(UTF_8).length
            + "\n"
            + subject
            + (head.isEmpty() ? "" : "\nfrom " + head));
    for (String path : removed) {
      line(script, "D " + path);
    }
    files.forEach((path, content) -> {
      line(script, "M " + mode + " inline " + path + "\ndata " + content.length);
      script.writeBytes(content);
      line(script, "");
    });
    line(script, "\nget-mark :1");
    head = git(script.toByteArray(), "fast-import", "--quiet", "--date-format=now").ok().strip();
    return revision();
  }

  /** Any git command on the bare repository, such as {@code tag v1.0.0 main}. */
  public Command git(String... arguments) {
    return git(new byte[0], arguments);
  }

  private Command git(byte[] input, String... arguments) {
    List<String> line = new ArrayList<>(List.of("git", "--git-dir=" + folder));
    line.addAll(List.of(arguments));
    return Command.run(line, NO_USER_CONFIG, input);
  }

  private static void line(ByteArrayOutputStream script, String text) {
    script.writeBytes((text + "\n").getBytes(UTF_8));
  }
}
