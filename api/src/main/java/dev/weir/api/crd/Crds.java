package dev.weir.api.crd;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.hold.Hold;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.notification.Alert;
import dev.weir.api.notification.Provider;
import dev.weir.api.notification.Receiver;
import dev.weir.api.policy.Approval;
import dev.weir.api.policy.DeployPolicy;
import dev.weir.api.schema.Column;
import dev.weir.api.schema.Crd;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.api.source.Bucket;
import dev.weir.api.source.ExternalArtifact;
import dev.weir.api.source.GitRepository;
import dev.weir.api.source.HelmChart;
import dev.weir.api.source.HelmRepository;
import dev.weir.api.source.OCIRepository;
import dev.weir.api.stack.Stack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The CustomResourceDefinitions of all kinds; {@code make crds} runs it to write config/crd. */
public final class Crds {
  public static final List<ApiKind<?>> KINDS =
      List.of(
          Alert.KIND,
          Approval.KIND,
          ArtifactGenerator.KIND,
          Bucket.KIND,
          DeployPolicy.KIND,
          ExternalArtifact.KIND,
          GitRepository.KIND,
          HelmChart.KIND,
          HelmRelease.KIND,
          HelmRepository.KIND,
          Hold.KIND,
          Kustomization.KIND,
          OCIRepository.KIND,
          Provider.KIND,
          Receiver.KIND,
          Stack.KIND);

  /** The Flux release whose API this is. {@code flux version} shows it as the distribution. */
  private static final String FLUX_VERSION = "v2.10.0";

  /** What a kind needs beside its CRD, and is installed with it. */
  static final List<String> WRITTEN_BY_HAND =
      List.of("approvals-admission.yaml", "approvals-admission-binding.yaml");

  private static final String HEADER = "# Written by `make crds` from the records in api/.\n";

  private Crds() {}

  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createDirectories(Path.of(arguments[0]));
    for (Map.Entry<String, String> file : files().entrySet()) {
      Files.writeString(folder.resolve(file.getKey()), file.getValue());
    }
  }

  /** The text of each generated file of config/crd, by name. */
  static Map<String, String> files() throws IOException {
    YAMLMapper yaml =
        YAMLMapper.builder()
            .enable(YAMLGenerator.Feature.MINIMIZE_QUOTES)
            .disable(
                YAMLGenerator.Feature.WRITE_DOC_START_MARKER, YAMLGenerator.Feature.SPLIT_LINES)
            .build();
    ObjectNode index = yaml.createObjectNode();
    index.put("apiVersion", "kustomize.config.k8s.io/v1beta1").put("kind", "Kustomization");
    Map<String, String> files = new TreeMap<>();
    for (ApiKind<?> kind : KINDS) {
      String name = kind.plural() + ".yaml";
      files.put(name, HEADER + yaml.writeValueAsString(of(kind)));
      index.withArrayProperty("resources").add(name);
    }
    WRITTEN_BY_HAND.forEach(index.withArrayProperty("resources")::add);
    files.put("kustomization.yaml", HEADER + yaml.writeValueAsString(index));
    return files;
  }

  public static ObjectNode of(ApiKind<?> kind) {
    Crd about = requireNonNull(kind.type().getAnnotation(Crd.class));
    ObjectNode crd = JsonNodeFactory.instance.objectNode();
    crd.put("apiVersion", "apiextensions.k8s.io/v1").put("kind", "CustomResourceDefinition");
    // `flux check` finds the CRDs by the first label, and `flux version` prints both.
    crd.putObject("metadata")
        .put("name", kind.plural() + "." + kind.group())
        .putObject("labels")
        .put("app.kubernetes.io/part-of", "flux")
        .put("app.kubernetes.io/version", FLUX_VERSION);
    ObjectNode spec = crd.putObject("spec").put("group", kind.group()).put("scope", "Namespaced");
    ObjectNode names =
        spec.putObject("names")
            .put("kind", kind.kind())
            .put("listKind", kind.kind() + "List")
            .put("plural", kind.plural())
            .put("singular", kind.kind().toLowerCase(Locale.ROOT));
    for (String shortName : about.shortNames()) {
      names.withArrayProperty("shortNames").add(shortName);
    }
    names.putArray("categories").add("all").add("fluxcd").add(about.category());
    ArrayNode versions = spec.putArray("versions");
    ObjectNode stored = version(kind.version(), Schemas.of(kind.type()), about);
    if (!about.successor().isEmpty()) {
      versions.add(
          version(about.successor(), Schemas.ofSuccessor(kind.type()), about)
              .put("storage", false));
      stored
          .put("deprecated", true)
          .put(
              "deprecationWarning",
              "%s %s is deprecated, upgrade to %s"
                  .formatted(kind.version(), kind.kind(), about.successor()));
    }
    versions.add(stored);
    return crd;
  }

  private static ObjectNode version(String name, ObjectNode schema, Crd about) {
    ObjectNode version = JsonNodeFactory.instance.objectNode();
    version.put("name", name).put("served", true).put("storage", true);
    ArrayNode columns = version.putArray("additionalPrinterColumns");
    for (Column column : about.columns()) {
      columns
          .addObject()
          .put("name", column.name())
          .put("type", column.type())
          .put("jsonPath", column.path());
    }
    schema.put("description", about.doc());
    ObjectNode properties = schema.withObjectProperty("properties");
    properties.set("apiVersion", Schemas.of(String.class));
    properties.set("kind", Schemas.of(String.class));
    ObjectNode subresources = version.putObject("subresources");
    if (properties.has("status")) {
      subresources.putObject("status");
    }
    version.putObject("schema").set("openAPIV3Schema", schema);
    return version;
  }
}
