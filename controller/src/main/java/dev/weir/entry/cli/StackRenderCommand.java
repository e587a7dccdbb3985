package dev.weir.entry.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.api.stack.Instance;
import dev.weir.api.stack.Stack;
import dev.weir.api.stack.StackSpec;
import dev.weir.engines.stack.Children;
import dev.weir.engines.stack.Classes;
import dev.weir.engines.stack.StackPackage;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ClusterScoped;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.Dialect;
import dev.weir.values.yaml.ParseCache;
import dev.weir.values.yaml.Yaml;
import dev.weir.values.yaml.YamlWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code weir stack render}. */
@Command(
    name = "render",
    description = "Prints the children of an instance, with no cluster.",
    footer = {
      "%nExamples:",
      "  weir stack render ./webapp shop.yaml",
      "  weir stack render ./webapp shop.yaml --stack-file stack.yaml"
    },
    modelTransformer = LimitOptions.class)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class StackRenderCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(index = "0", paramLabel = "PACKAGE", description = "The folder that holds .registry.")
  private Path directory;

  @Parameters(
      index = "1",
      paramLabel = "INSTANCE_FILE",
      description = "A file with one instance or more.")
  private Path instanceFile;

  @Option(
      names = "--stack-file",
      paramLabel = "FILE",
      description = "A file with the Stack, for its classes and its scope.")
  private @Nullable Path stackFile;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "For an instance that names none (default: default).")
  private String namespace = "default";

  @Option(
      names = "--cluster-scoped",
      paramLabel = "KIND",
      split = ",",
      description = "Custom kinds of children that have no namespace.")
  private List<String> clusterScoped = new ArrayList<>();

  @Mixin private RemoteOptions remoteOptions;

  @Override
  public Integer call() {
    Limits limits = LimitOptions.of(spec);
    LocalDirectory local = LocalDirectory.of(directory, limits);
    StackSpec stack = stack(local.real(), limits);
    List<JsonNode> output = new ArrayList<>();
    try (RemoteOptions.OnDemand remotes = remoteOptions.open(limits)) {
      StackPackage stackPackage =
          new StackPackage.Loader(ParseCache.none(limits), remotes, local::show)
              .load(local.tree(), local.path());
      boolean namespaced =
          stack.scope() == null ? stackPackage.isNamespaced() : stack.scope().equals("Namespaced");
      for (ObjectNode document :
          objects(instanceFile, stackPackage.apiVersion(), stackPackage.kind(), limits)) {
        Children children =
            Children.of(
                stackPackage,
                new Classes(stack),
                instanceOf(document, namespaced),
                this::isNamespaced);
        Stream.concat(children.unbound().stream(), children.warnings().stream())
            .forEach(warning -> spec.commandLine().getErr().println("warning: " + warning));
        children
            .secrets()
            .forEach(secret ->
                spec.commandLine()
                    .getErr()
                    .println(secret.copy().id() + " will be a copy of " + secret.source()));
        children.objects().forEach(child -> output.add(child.body()));
      }
    }
    spec.commandLine().getOut().print(YamlWriter.MANIFESTS.writeAll(output));
    return Weir.OK;
  }

  private StackSpec stack(Path folder, Limits limits) {
    if (stackFile == null) {
      return ApiJson.decode(MissingNode.getInstance(), StackSpec.class);
    }
    Path file = stackFile;
    List<StackSpec> all =
        objects(file, Stack.KIND.apiVersion(), Stack.KIND.kind(), limits).stream()
            .map(document -> decode(document, Stack.class, file).spec())
            .toList();
    List<StackSpec> fitting =
        all.stream()
            .filter(stack -> all.size() == 1 || folder.endsWith(TreePath.confine(stack.path())))
            .toList();
    if (fitting.size() != 1) {
      throw new WeirException(
          "%s: holds %d Stacks, and not exactly one has the path of %s; give a file with only its own"
              .formatted(file, all.size(), directory));
    }
    return fitting.getFirst();
  }

  private Instance instanceOf(ObjectNode document, boolean namespaced) {
    ObjectMeta written = decode(document, Instance.class, instanceFile).metadata();
    if (written.name().isEmpty()
        || !(document.path("spec").isObject() || !document.hasNonNull("spec"))) {
      throw new WeirException(
          Yaml.location(instanceFile.toString(), document),
          "an instance needs metadata.name, and its spec must be a map");
    }
    String own = written.namespace().isEmpty() ? namespace : written.namespace();
    document.withObjectProperty("metadata").put("namespace", namespaced ? own : "");
    return decode(document, Instance.class, instanceFile);
  }

  private boolean isNamespaced(String apiVersion, String kind) {
    return !clusterScoped.contains(kind)
        && !ClusterScoped.isBuiltIn(ObjectId.groupOf(apiVersion), kind);
  }

  private static List<ObjectNode> objects(
      Path file, String apiVersion, String kind, Limits limits) {
    try {
      limits.check(Limit.FILE_BYTES, Files.size(file), file);
      List<ObjectNode> found =
          Yaml.handwritten(Dialect.KUBECTL, limits)
              .documents(Files.readAllBytes(file), file.toString())
              .stream()
              .filter(each ->
                  each.path("apiVersion").asText().equals(apiVersion)
                      && each.path("kind").asText().equals(kind))
              .map(ObjectNode.class::cast)
              .toList();
      if (found.isEmpty()) {
        throw new WeirException("%s: holds no %s of %s".formatted(file, kind, apiVersion));
      }
      return found;
    } catch (IOException e) {
      throw new WeirException(file + ": cannot be read; is it a file?", e);
    }
  }

  private static <T> T decode(JsonNode document, Class<T> type, Path file) {
    try {
      return ApiJson.decode(document, type);
    } catch (IllegalArgumentException e) {
      throw new WeirException(Yaml.location(file.toString(), document), WeirException.messageOf(e));
    }
  }
}
