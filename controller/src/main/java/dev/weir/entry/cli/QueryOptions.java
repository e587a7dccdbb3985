package dev.weir.entry.cli;

import dev.weir.clients.git.LocalRepository;
import dev.weir.clients.kube.Connection;
import dev.weir.entry.app.ClusterOptions;
import dev.weir.features.preview.report.Escapes;
import dev.weir.services.query.Subject;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The flags that {@code status}, {@code why} and {@code history} share. */
final class QueryOptions {
  enum Format {
    TEXT,
    JSON
  }

  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "The namespace.")
  String namespace = "";

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (the default) or json.")
  Format format = Format.TEXT;

  boolean isJson() {
    return format == Format.JSON;
  }

  Connection connect() {
    return cluster.connect(Connection.Settings.DEFAULT);
  }

  /** Where a caller without rights in the whole cluster may have them. */
  String ownNamespace() {
    return namespace.isEmpty() ? cluster.defaultNamespace() : namespace;
  }

  Subject subjectOf(List<String> words) {
    return Subject.parse(words, namespace, ownNamespace());
  }

  /** The clone that the command runs in, if it runs in one. */
  static Optional<LocalRepository> checkout() {
    try {
      return Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
          .filter(folder -> Files.exists(folder.resolve(".git")))
          .findFirst()
          .map(top -> new LocalRepository(top, Limits.DEFAULT));
    } catch (WeirException _) {
      // It would only have added detail, and may have nothing to do with this cluster.
      return Optional.empty();
    }
  }

  /** Prints a report, and beside a text one its notes. */
  void print(CommandSpec spec, String report, List<String> notes) {
    PrintWriter out = spec.commandLine().getOut();
    out.print(report);
    out.flush();
    if (!isJson()) {
      notes.forEach(note -> spec.commandLine().getErr().println("note: " + Escapes.line(note)));
    }
  }
}
