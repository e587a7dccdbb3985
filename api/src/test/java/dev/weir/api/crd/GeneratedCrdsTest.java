package dev.weir.api.crd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.weir.api.meta.ApiKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GeneratedCrdsTest {
  private static final Path ROOT =
      Path.of(System.getProperty("weir.root", ".")).toAbsolutePath().normalize();
  private static final Path FOLDER = ROOT.resolve("config/crd");

  static List<ApiKind<?>> fluxKinds() {
    return Crds.KINDS.stream().filter(kind -> kind.group().endsWith(".fluxcd.io")).toList();
  }

  @Test
  void theFilesAreThoseThatTheRecordsGive() throws IOException {
    Map<String, String> files = Crds.files();

    assertThat(FOLDER.toFile().list())
        .containsAll(Crds.WRITTEN_BY_HAND)
        .filteredOn(name -> !Crds.WRITTEN_BY_HAND.contains(name))
        .containsExactlyInAnyOrderElementsOf(files.keySet());
    files.forEach((name, text) ->
        assertThat(FOLDER.resolve(name)).as("stale: run make crds").hasContent(text));
  }

  @ParameterizedTest
  @MethodSource("fluxKinds")
  void hasFluxsSchemaAndNotOneFieldMore(ApiKind<?> kind) throws IOException {
    Path schemas = ROOT.resolveSibling("shared/flux-contract/schemas");
    assumeTrue(Files.exists(schemas), "needs " + schemas);
    YAMLMapper yaml = new YAMLMapper();

    JsonNode flux = yaml.readTree(schemas.resolve(kind.plural() + ".yaml").toFile());
    JsonNode ours = yaml.readTree(Crds.files().get(kind.plural() + ".yaml"));

    assertThat(schemas.toFile().list()).hasSameSizeAs(fluxKinds());
    assertThat(ours.at("/metadata/name")).isEqualTo(flux.at("/metadata/name"));
    assertThat(facts(ours.get("spec"), ""))
        .containsExactlyInAnyOrderEntriesOf(facts(FluxChanges.applyTo(flux.get("spec")), ""));
  }

  @Test
  void everyFieldHasADescription() {
    for (ApiKind<?> kind : Crds.KINDS) {
      for (JsonNode version : Crds.of(kind).at("/spec/versions")) {
        JsonNode fields = version.at("/schema/openAPIV3Schema/properties");
        assertDescribed(kind.kind() + ".spec", fields.path("spec"));
        assertDescribed(kind.kind() + ".status", fields.path("status"));
      }
    }
  }

  private static void assertDescribed(String path, JsonNode schema) {
    for (String container : List.of("items", "additionalProperties")) {
      if (schema.has(container)) {
        assertDescribed(path, schema.get(container));
      }
    }
    schema
        .path("properties")
        .forEachEntry((name, field) -> {
          assertThat(field.path("description").asText()).as(path + "." + name).isNotEmpty();
          assertDescribed(path + "." + name, field);
        });
  }

  /** Every leaf by its path, except the prose, which is our own. */
  private static Map<String, String> facts(JsonNode node, String path) {
    Map<String, String> facts = new TreeMap<>();
    if (node.isEmpty() && !path.matches(".*/(description|x-kubernetes-validations/\\d+/message)")) {
      facts.put(path, node.toString());
    }
    node.forEachEntry((name, child) -> facts.putAll(facts(child, path + "/" + name)));
    for (int index = 0; node.isArray() && index < node.size(); index++) {
      facts.putAll(facts(node.get(index), path + "/" + index));
    }
    return facts;
  }
}
