package dev.weir.entry.cli;

import dev.weir.entry.app.ClusterOptions;
import dev.weir.services.query.Subject;
import dev.weir.values.fault.WeirException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The object that a command acts on, and its cluster. */
final class SubjectOptions {
  @Mixin ClusterOptions cluster = new ClusterOptions();

  /** Optional for picocli, since {@code weir approve} alone lists the holds. */
  @Parameters(
      arity = "0..2",
      paramLabel = "KIND/NAME",
      hideParamSyntax = true,
      description = "The object, as in kubectl; KIND/NAMESPACE/NAME works too.")
  List<String> words = new ArrayList<>();

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "The namespace.")
  String namespace = "";

  Subject subject() {
    if (words.isEmpty()) {
      throw new WeirException("name the object as KIND/NAME, such as kustomization/apps");
    }
    return Subject.parse(
        words, namespace, namespace.isEmpty() ? cluster.defaultNamespace() : namespace);
  }
}
