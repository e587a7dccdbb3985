package dev.weir.entry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.clients.kube.Connection;
import dev.weir.clients.kube.WarmUp;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Runs each argument as a command line, all in one JVM. The JVM makes a class cache from a single
 * run, and {@code hack/assemble} wants one cache to serve several commands.
 *
 * <p>A build has no cluster to run a command on. So the line {@code client KUBECONFIG} sets up a
 * client that sends nothing, and {@code load PACKAGE...} loads what requests would have loaded.
 */
public final class Training {
  private Training() {}

  public static void main(String[] lines) throws IOException {
    PrintWriter out = new PrintWriter(OutputStream.nullOutputStream(), false, UTF_8);
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    int worst = Weir.OK;
    for (String line : lines) {
      String[] words = line.split(" ", -1);
      switch (words[0]) {
        case "client" -> {
          WarmUp.run();
          Connection.of(List.of(Path.of(words[1])), "", Connection.Settings.DEFAULT).close();
        }
        case "load" -> load(List.of(words).subList(1, words.length));
        default -> worst = Math.max(worst, Weir.execute(out, err, words));
      }
    }
    Weir.exit(worst == Weir.ERROR ? Weir.ERROR : Weir.OK);
  }

  private static void load(List<String> packages) throws IOException {
    for (String module : List.of("java.base", "jdk.httpserver")) {
      load(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules", module), packages);
    }
    Path lib = Objects.requireNonNull(Path.of(System.getProperty("java.class.path")).getParent());
    try (Stream<Path> files = Files.list(lib)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".jar")).toList()) {
        try (FileSystem jar = FileSystems.newFileSystem(file)) {
          load(jar.getPath("/"), packages);
        }
      }
    }
  }

  private static void load(Path root, List<String> packages) throws IOException {
    for (String name : packages) {
      Path folder = root.resolve(name.replace('.', '/'));
      try (Stream<Path> files = Files.isDirectory(folder) ? Files.walk(folder) : Stream.empty()) {
        files
            .map(file -> root.relativize(file).toString())
            .filter(file -> file.endsWith(".class"))
            .forEach(file -> load(file.replace(".class", "").replace('/', '.')));
      }
    }
  }

  private static void load(String name) {
    try {
      Class.forName(name, false, Training.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError _) {
      // It is for a platform that this is not, such as Android.
    }
  }
}
