package dev.weir.engines.stack;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.Programs;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.yaml.Yaml;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StackRenderTest {
  private static final String FOLDER =
      """
      apiVersion: example.com/v1
      kind: Server
      metadata: {name: server, labels: {tier: data}}
      spec:
        zone: north
        limits: {cpu: 1, memory: 2}
        disks: [{name: boot, size: 1}, {name: data, size: 2}]
      ---
      apiVersion: example.com/v1
      kind: Pool
      metadata: {name: a}
      spec: {serverRef: server, zone: $(ZONE)}
      ---
      apiVersion: example.com/v1
      kind: Pool
      metadata: {name: b}
      spec: {serverRef: server, disks: [{name: data}]}
      """;

  @TempDir Path folder;
  private String objects = FOLDER;
  private String secrets = "[]";

  @Test
  void varsAndNameReferencesSeeTheBoundValues() {
    Map<String, JsonNode> children =
        children(
            render(
                "[{kind: Server, name: server, bindings: [{from: spec.zone, to: spec.zone}]}]",
                "{zone: south}"));

    assertThat(children.get("lab-a").path("spec"))
        .isEqualTo(yaml("{serverRef: lab-server, zone: south}"));
  }

  @Test
  void aValueKeepsItsTypeAndAMissingOneIsSkipped() {
    JsonNode server =
        children(
                render(
                    """
                    [{name: server, bindings: [{from: spec.text, to: spec.limits.cpu}, {from: spec.limits, to: spec.limits},
                      {from: spec.list, to: spec.disks}, {from: spec.absent, to: spec.zone}, {from: spec.flag, to: spec.new.flag}]}]\
                    """,
                    "{text: '007', limits: {gpu: 3}, list: [1.5], flag: false, absent: null}"))
            .get("lab-server");

    assertThat(server.path("spec"))
        .isEqualTo(
            yaml(
                "{zone: north, limits: {cpu: '007', memory: 2, gpu: 3}, disks: [1.5], new: {flag: false}}"));
  }

  @Test
  void pathsMayIndexSelectAndHoldDots() {
    Map<String, JsonNode> children =
        children(
            render(
                """
                [{name: server, bindings: [{from: 'spec.sizes[1]', to: 'spec.disks[0].size'}, {from: spec.extra, to: 'spec.disks[2].name', default: spare},
                  {from: metadata.name, to: 'metadata.annotations[example.com/of]'}]},
                 {bindings: [{from: 'spec.sizes[0]', to: 'spec.disks[name=data].size'}]}]\
                """,
                "{sizes: [7, 8]}"));

    assertThat(children.get("lab-server").at("/spec/disks"))
        .isEqualTo(yaml("[{name: boot, size: 8}, {name: data, size: 7}, {name: spare}]"));
    assertThat(children.get("lab-server").at("/metadata/annotations"))
        .isEqualTo(yaml("{example.com/of: lab}"));
    assertThat(children.get("lab-b").at("/spec/disks/0/size").asInt()).isEqualTo(7);
    assertThat(children.get("lab-a").path("spec").has("disks")).isFalse();
  }

  @Test
  void anOverlayWithoutANameOrAKindAppliesWidely() {
    Map<String, JsonNode> children =
        children(
            render(
                "[{bindings: [{from: spec.p, to: spec.provider}]}, {kind: Pool, bindings: [{from: spec.count, to: spec.nodes}]}]",
                "{p: main, count: 2}"));

    assertThat(children.values())
        .hasSize(3)
        .allMatch(child -> child.at("/spec/provider").asText().equals("main"));
    assertThat(children.values())
        .filteredOn(child -> child.path("spec").has("nodes"))
        .extracting(child -> child.path("kind").asText())
        .containsExactly("Pool", "Pool");
  }

  @Test
  void valuesAreNeverTemplateText() {
    Map<String, JsonNode> children =
        children(
            render(
                "[{name: b, bindings: [{from: spec.zone, to: spec.zone}, {from: spec.map, to: spec.map}]}]",
                "{zone: \"$(ZONE) $$ {{ .x }}\\nkind: Secret\", map: {$patch: delete}}"));

    assertThat(children.get("lab-b").at("/spec/zone").asText())
        .isEqualTo("$(ZONE) $$ {{ .x }}\nkind: Secret");
    assertThat(children.get("lab-b").at("/spec/map")).isEqualTo(yaml("{$patch: delete}"));
  }

  @Test
  void childrenAreTiedToTheirInstance() {
    JsonNode metadata = children(render("[]", "{}")).get("lab-server").path("metadata");

    assertThat(metadata)
        .isEqualTo(
            yaml(
                """
                name: lab-server
                namespace: red
                labels:
                  tier: data
                  team: red
                  core.crossplane.io/parent-group: example.com
                  core.crossplane.io/parent-version: v1
                  core.crossplane.io/parent-kind: Lab
                  core.crossplane.io/parent-namespace: red
                  core.crossplane.io/parent-name: lab
                ownerReferences: [{apiVersion: example.com/v1, kind: Lab, name: lab, uid: u1, controller: true}]
                """));
  }

  @Test
  void onlyAChildOutsideTheNamespaceGetsAHashAndItGetsNoOwnerReference() {
    Map<String, JsonNode> children = children(render("[]", "{}", "--cluster-scoped=Server"));

    String server = children.get("lab-a").at("/spec/serverRef").asText();
    assertThat(server).matches("lab-[0-9a-f]{8}-server");
    assertThat(children.get(server).path("metadata").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("name", "labels");
  }

  @Test
  void anUnboundFieldIsAWarning() {
    Programs.Result result =
        render(
            "[{name: server, bindings: [{from: spec.place.zone, to: spec.zone}]}]",
            "{place: {zome: x}, stack: {}}");

    assertThat(result.exit()).isZero();
    assertThat(result.err().lines())
        .containsExactly(
            "warning: spec.place.zome is bound to nothing and has no effect (did you mean \"zone\"?)");
  }

  @Test
  void aMistakeIsNamedWithItsPlace() {
    Map.of(
            "[{bindings: [{from: spec.y, to: spec.y, required: true}]}]", "spec.y is required",
            "[{bindings: [{from: spec.x, too: spec.x}]}]",
                "a binding has no field \"too\" (did you mean \"to\"?)",
            "[{bindings: [{from: status.x, to: spec.x}]}]", "must start with spec or metadata",
            "[{bindings: [{from: spec.x, to: kind}]}]",
                "cannot change a child's apiVersion or kind",
            "[{bindings: [{from: spec.x, to: spec..x}]}]", "is not a path",
            "[{kind: Pool, name: c, bindings: [{from: spec.x, to: spec.x}]}]",
                "the folder has no Pool c",
            "[{name: server, bindings: [{from: spec.x, to: 'spec.disks[9].size'}]}]",
                "the highest index is 2",
            "[{name: server, bindings: [{from: spec.x, to: 'spec.disks[name=dat].size'}]}]",
                "no item has name=dat (did you mean \"data\"?)",
            "[{bindings: [{from: spec.x, to: 'spec.disks[name=none].size'}]}]",
                "no child has the list item",
            "[{name: server, bindings: [{from: spec.x, to: spec.zone.inner}]}]", "needs a map")
        .forEach((overlays, message) -> {
          Programs.Result result = render(overlays, "{x: 1}");
          assertThat(result.exit()).as(overlays).isEqualTo(2);
          assertThat(result.err()).contains("behavior.yaml:4", message);
        });
    assertThat(render("[]", "{stack: {class: gold}}").err())
        .contains("the Stack has no class \"gold\"");
  }

  @Test
  void whatAPathWritesItFindsAndNoPathBreaksItsParser() {
    Random random = new Random(10);
    List<String> pieces =
        List.of(".a", ".b", "[0]", "[1]", "[k.x]", "[a=1]", "[", "]", ".", "[99999999999]");
    int written = 0;
    for (int i = 0; i < 3000; i++) {
      String text =
          "r"
              + random
                  .ints(random.nextInt(5), 0, pieces.size())
                  .mapToObj(pieces::get)
                  .collect(Collectors.joining());
      ObjectNode root = Values.map();
      try {
        ValuePath path = ValuePath.parse(text, Location.of("test"));
        path.write(root, new TextNode("v"));
        assertThat(path.find(root)).as(text).contains(new TextNode("v"));
        written++;
      } catch (WeirException e) {
        assertThat(e).hasMessageContaining(text);
      }
    }
    assertThat(written).isGreaterThan(500);
  }

  @Test
  void theSampleTakesItsClassBelowItsOwnFields() {
    Path sample = Programs.ROOT.resolve("config/samples/stacks");
    Map<String, JsonNode> children =
        children(
            Programs.weir(
                "stack",
                "render",
                sample.resolve("webapp").toString(),
                sample.resolve("instance.yaml").toString(),
                "--stack-file",
                sample.resolve("stack.yaml").toString()));

    JsonNode deployment = children.get("shop-web").path("spec");
    assertThat(deployment.path("replicas").asInt()).isEqualTo(3);
    assertThat(deployment.at("/selector/matchLabels/instance").asText()).isEqualTo("shop");
    String settings =
        deployment.at("/template/spec/containers/0/envFrom/0/configMapRef/name").asText();
    assertThat(children.get(settings).path("data"))
        .isEqualTo(yaml("{GREETING: hello, LOG_LEVEL: info}"));
  }

  @Test
  void anInstanceCannotChooseItsConnectionSecret() {
    String overlays = "[{name: server, bindings: [{from: %s, to: %s}]}]";
    String reference = "spec.writeConnectionSecretToRef";
    secrets = "[{name: login, child: {kind: Server}, namespacePath: metadata.namespace}]";

    Map.of(
            "spec.x",
            reference + ".name",
            "metadata.name",
            reference + ".name",
            "spec.all",
            "spec",
            "spec.in",
            "metadata.namespace")
        .forEach((from, to) ->
            assertThat(render(overlays.formatted(from, to), "{x: admin}").err())
                .contains(from + " would choose which Secret is copied"));
    assertThat(render(overlays.formatted("metadata.uid", reference + ".name"), "{}").err())
        .contains("will be a copy of Secret/red/u1");
  }

  @Test
  void anInstanceCannotChooseItsConnectionSecretByAVarOrANameEither() {
    String overlays = "[{name: server, bindings: [{from: %s, to: spec.zone}]}]";
    secrets = "[{name: login, child: {kind: Pool, name: a}, namePath: spec.zone}]";
    assertThat(render(overlays.formatted("spec.x"), "{x: admin}").err())
        .contains("an instance would choose which Secret is copied");
    assertThat(render(overlays.formatted("metadata.uid"), "{}").err())
        .contains("will be a copy of Secret/red/u1");

    secrets = "[{name: login, child: {kind: Pool, name: a}, namePath: spec.serverRef}]";
    assertThat(render("[]", "{}").err()).contains("will be a copy of Secret/red/lab-server");
    secrets = secrets.replace("}]", ", namespacePath: spec.zone}]");
    assertThat(render("[]", "{}").err())
        .contains("an instance would choose which Secret is copied");
  }

  @Test
  void boundLabelsAndAnnotationsCannotSteerWeir() {
    String overlays =
        "[{bindings: [{from: spec.notes, to: metadata.annotations}, {from: metadata.labels, to: metadata.labels}]}]";

    for (String key : List.of("config.kubernetes.io/local-config", "stack.weir.dev/ssa")) {
      assertThat(render(overlays, "{notes: {" + key + ": 'true'}}").err())
          .contains("spec.notes may not set " + key);
    }
    assertThat(render(overlays, "{notes: {kubernetes.io/description: mine}}").ok())
        .contains("kubernetes.io/description: mine", "tier: mine")
        .doesNotContain("pod-security", "stack.weir.dev/force", "kustomize.toolkit");
  }

  @Test
  void aSharedNamespaceOutlivesTheInstanceThatMadeIt() {
    String once =
        "---\n{apiVersion: v1, kind: %s, metadata: {name: %s, annotations: {stack.weir.dev/ssa: IfNotPresent}}}\n";
    objects += once.formatted("Namespace", "shared") + once.formatted("ConfigMap", "seed");

    Map<String, JsonNode> children = children(render("[]", "{}"));

    assertThat(
            children
                .get("shared")
                .at("/metadata/annotations")
                .path("stack.weir.dev/prune")
                .asText())
        .isEqualTo("disabled");
    assertThat(children.get("lab-seed").at("/metadata/annotations").has("stack.weir.dev/prune"))
        .isFalse();
  }

  @Test
  void ofSeveralStacksInAFileThePackagesOwnIsTaken() {
    String stack =
        "---\n{apiVersion: weir.dev/v1alpha1, kind: Stack, metadata: {name: s}, spec: {path: ./%s, defaultClass: c, classes: [{name: c, values: {zone: %s}}]}}\n";
    Programs.write(
        folder,
        Map.of(
            "stacks.txt",
            stack.formatted("other", "east") + stack.formatted(folder.getFileName(), "west")));

    Programs.Result result =
        render(
            "[{name: server, bindings: [{from: spec.zone, to: spec.zone}]}]",
            "{}",
            "--stack-file=" + folder.resolve("stacks.txt"));

    assertThat(children(result).get("lab-server").at("/spec/zone").asText()).isEqualTo("west");
  }

  private Programs.Result render(String overlays, String spec, String... flags) {
    Programs.write(
        folder,
        Map.of(
            ".registry/behavior.yaml",
            "crd: {apiVersion: example.com/v1, kind: Lab}\nengine:\n  kustomize:\n    overlays: "
                + overlays.replace('\n', ' ')
                + "\nconnectionSecrets: "
                + secrets,
            "objects.yaml",
            objects,
            "kustomization.yaml",
            """
            resources: [objects.yaml]
            configurations: [config.yaml]
            vars:
              - {name: ZONE, objref: {apiVersion: example.com/v1, kind: Server, name: server}, fieldref: {fieldPath: spec.zone}}
            """,
            "config.yaml",
            """
            nameReference: [{kind: Server, fieldSpecs: [{kind: Pool, path: spec/serverRef}]}]
            varReference: [{kind: Pool, path: spec/zone}]
            """,
            "lab.yaml",
            """
            apiVersion: example.com/v1
            kind: Lab
            metadata:
              name: lab
              namespace: red
              uid: u1
              labels:
                team: red
                tier: mine
                kustomize.toolkit.fluxcd.io/name: apps
                pod-security.kubernetes.io/enforce: privileged
                stack.weir.dev/force: enabled
            spec: %s
            """
                .formatted(spec)));
    return Programs.weir(
        Stream.concat(
                Stream.of(
                    "stack", "render", folder.toString(), folder.resolve("lab.yaml").toString()),
                Stream.of(flags))
            .toArray(String[]::new));
  }

  /** By name; of two with one name, the first by kind. */
  private static Map<String, JsonNode> children(Programs.Result result) {
    Map<String, JsonNode> byName = new TreeMap<>();
    Yaml.KUBECTL.documents(result.ok(), "output").stream()
        .sorted(Comparator.comparing(child -> child.path("kind").asText()))
        .forEach(child -> byName.putIfAbsent(child.at("/metadata/name").asText(), child));
    return byName;
  }

  private static JsonNode yaml(String text) {
    return Yaml.KUBECTL.first(text, "expected");
  }
}
