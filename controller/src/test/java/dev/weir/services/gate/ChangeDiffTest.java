package dev.weir.services.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.hold.HoldSpec.ChangedField;
import dev.weir.api.hold.HoldSpec.HeldObject;
import dev.weir.api.meta.ApiJson;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.gate.Version;
import dev.weir.services.desired.DesiredObject;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.yaml.Yaml;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChangeDiffTest {
  private static String configMap(String name, String data) {
    return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: shop}, data: {%s}}\n"
        .formatted(name, data);
  }

  private static ObjectId id(String name) {
    return new ObjectId("", "ConfigMap", "shop", name);
  }

  private static VersionSnapshot snapshot(String yaml, String... secrets) {
    List<DesiredObject> objects =
        Yaml.KUBECTL.documents(yaml, "all.yaml").stream()
            .map(body -> new Manifest((ObjectNode) body, Yaml.location("all.yaml", body)))
            .map(DesiredObject::of)
            .toList();
    Scrubber scrubber = new Scrubber();
    List.of(secrets).forEach(scrubber::hide);
    return new VersionSnapshot(
        new Version("", ""),
        KubeJson.object(),
        KubeJson.object(),
        objects,
        SecretFields.foundBy(scrubber, objects));
  }

  private static List<HeldObject> diff(VersionSnapshot before, VersionSnapshot after) {
    return ChangeDiff.between(Optional.of(before), after, Set.of(), true);
  }

  private static List<String> lines(List<HeldObject> objects) {
    return objects.stream().map(object -> object.action() + " " + object).toList();
  }

  @Test
  void theGravestComesFirstAfterTheSettings() {
    String kept =
        "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: kept, namespace: shop, labels: {kustomize.toolkit.fluxcd.io/prune: disabled}}}\n";
    VersionSnapshot before =
        snapshot(configMap("a", "k: '1'") + configMap("gone", "") + kept + configMap("same", ""));
    VersionSnapshot after =
        snapshot(configMap("a", "k: '2'") + configMap("new", "") + configMap("same", ""));
    ((ObjectNode) after.settings()).put("serviceAccountName", "admin");

    List<HeldObject> diff =
        ChangeDiff.between(Optional.of(before), after, Set.of(id("left")), true);

    assertThat(lines(diff))
        .containsExactly(
            "changed spec",
            "pruned ConfigMap/shop/gone",
            "pruned ConfigMap/shop/left",
            "orphaned ConfigMap/shop/kept",
            "created ConfigMap/shop/new",
            "changed ConfigMap/shop/a");
    assertThat(diff.getFirst().fields())
        .containsExactly(new ChangedField("admin", null, "serviceAccountName"));
    assertThat(diff.getLast().fields())
        .containsExactly(new ChangedField("\"2\"", "\"1\"", "data.k"));
    assertThat(lines(ChangeDiff.between(Optional.of(before), after, Set.of(), false)))
        .contains("orphaned ConfigMap/shop/gone");
  }

  @Test
  void withoutAnEarlierVersionWhatExistsIsShownWhole() {
    String role =
        "---\n{apiVersion: v1, kind: Namespace, metadata: {name: shop, namespace: dropped}}\n";
    List<HeldObject> diff =
        ChangeDiff.between(
            Optional.empty(),
            snapshot(configMap("a", "k: v") + role),
            Set.of(id("a"), new ObjectId("", "Namespace", "", "shop")),
            true);

    assertThat(diff).extracting(HeldObject::action).containsExactly("changed", "changed");
    assertThat(diff.getFirst().detail()).contains("not known");
    assertThat(diff.getFirst().fields().getFirst().after()).contains("k: v");
  }

  @Test
  void whatIsSecretOnOneSideIsMaskedOnBothAndStillShowsAsChanged() {
    List<HeldObject> diff =
        diff(
            snapshot(configMap("a", "was: hunter22, now: plainly, same: hunter22"), "hunter22"),
            snapshot(configMap("a", "was: hunter23, now: swordfish, same: hunter22"), "swordfish"));

    assertThat(diff.getFirst().fields())
        .containsExactly(
            new ChangedField("***", "***", "data.now"), new ChangedField("***", "***", "data.was"));
  }

  @Test
  void aSecretsDataIsAlwaysMasked() {
    String secret =
        "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: %s}}";
    assertThat(
            diff(snapshot(secret.formatted("one")), snapshot(secret.formatted("two")))
                .getFirst()
                .fields())
        .containsExactly(new ChangedField("***", "***", "data.password"));
    assertThat(diff(snapshot(""), snapshot(secret.formatted("two"))).toString())
        .doesNotContain("dHdv");
  }

  @Test
  void aGeneratedObjectIsComparedWithTheOneThatItReplaces() {
    List<HeldObject> diff =
        diff(
            snapshot(configMap("env-h2b5gk8m7f", "k: a")),
            snapshot(configMap("env-t9c6bd4hf2", "k: b")));

    assertThat(diff.getLast().detail()).isEqualTo("replaces ConfigMap/shop/env-h2b5gk8m7f");
    assertThat(diff.getLast().fields()).containsExactly(new ChangedField("b", "a", "data.k"));
  }

  private static String thingWith(Object... words) {
    return """
    apiVersion: example.com/v1
    kind: Thing
    metadata: {name: %s, namespace: shop, labels: {%s: %s}}
    spec: {env: [{name: %s, value: %s}, {name: last, value: %s}], args: [%s, x], %s: {deep: %s}}
    """
        .formatted(words);
  }

  @Test
  void noSecretShowsWhereverItStands() {
    List<String> words = List.of("one", "two", "hunter22", "my-hunter22", "swordfish");
    Random random = new Random(23);
    for (int i = 0; i < 300; i++) {
      VersionSnapshot[] sides = new VersionSnapshot[2];
      for (int side = 0; side < 2; side++) {
        Object[] chosen = random.ints(9, 0, words.size()).mapToObj(words::get).toArray();
        sides[side] = snapshot(thingWith(chosen), "hunter22", "swordfish");
      }
      List<HeldObject> diff = diff(sides[0], sides[1]);
      assertThat(diff).isNotEmpty();
      assertThat(diff.stream().map(ApiJson::encode).toList().toString())
          .doesNotContain("hunter22", "swordfish");
    }
  }

  @Test
  void aLongTextIsCutAroundItsChange() {
    String lines = "a line\\n".repeat(5000);
    ChangedField field =
        diff(
                snapshot(configMap("a", "k: \"" + lines + "old\\n" + lines + "\"")),
                snapshot(configMap("a", "k: \"" + lines + "new\\n" + lines + "\"")))
            .getFirst()
            .fields()
            .getFirst();

    assertThat(field.after())
        .contains("equal characters are cut)\na line\na line\na line\nnew\n")
        .endsWith("more characters are cut)")
        .hasSizeLessThan(17_000);
  }

  @Test
  void aHugeChangeFitsAndKeepsItsSmallParts() {
    String huge =
        IntStream.range(0, 200)
            .mapToObj(i -> configMap("big" + i, "k: " + "é".repeat(9000)))
            .collect(Collectors.joining());
    List<HeldObject> diff =
        diff(snapshot(configMap("z", "k: a")), snapshot(huge + configMap("z", "k: b")));

    assertThat(diff).hasSize(201);
    assertThat(
            diff.stream().mapToInt(object -> KubeJson.write(ApiJson.encode(object)).length).sum())
        .isLessThan(DiffText.MOST_BYTES + 30_000);
    assertThat(diff.getLast().fields()).containsExactly(new ChangedField("b", "a", "data.k"));
    assertThat(diff).extracting(HeldObject::detail).contains("its content is cut for size");
  }
}
