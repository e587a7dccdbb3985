package dev.weir.engines.plan;

import static dev.weir.engines.plan.FakeCluster.id;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.plan.LeftoverRule.Fault;
import dev.weir.values.yaml.Yaml;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeftoverRuleTest {
  private static final JsonNode LIVE =
      yaml(
          """
          metadata:
            labels: {team: a}
            managedFields:
            - manager: ours
              operation: Apply
              fieldsV1: {'f:spec': {'f:dropped': {}, 'f:probe': {'f:http': {'f:port': {}}},
                'f:ports': {'k:{"port":80}': {'.': {}, 'f:port': {}}}}}
            - manager: other
              operation: Update
              fieldsV1: {'f:metadata': {'f:labels': {'f:team': {}}},
                'f:spec': {'f:a': {}, 'f:b': {}, 'f:probe': {'f:timeout': {}, 'f:http': {'f:path': {}}},
                'f:mounts': {'k:{"path":"x"}': {}}, 'f:ports': {'k:{"port":81}': {}}}}
          spec:
            dropped: 1
            defaulted: 1
            a: 1
            b: 1
            probe: {timeout: 9, http: {port: 80, path: up}}
            ports: [{port: 81}, {port: 80, protocol: TCP}]
            mounts: [{path: x}]
          """);
  private static final JsonNode MANIFEST =
      yaml("{metadata: {}, spec: {probe: {tcp: {}}, ports: [{port: 80}]}}");

  @Test
  void anApplyDropsOnlyWhatIsOursAlone() {
    assertThat(without(List.of()).result().path("spec"))
        .isEqualTo(
            yaml(
                """
                {defaulted: 1, a: 1, b: 1, probe: {timeout: 9, http: {path: up}, tcp: {}},
                 ports: [{port: 80, protocol: TCP}, {port: 81}], mounts: [{path: x}]}
                """));
  }

  /** The object is refused for as long as it has any of the clashing fields. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          spec.probe.tcp         | Forbidden | /spec/probe/http      | /spec/probe/http      | true
          spec.probe.http.path   | Invalid   | /spec/probe/http/path | /spec/probe/http/path | true
          spec.Defaulted         | Forbidden | /spec/defaulted       | /spec/defaulted       | true
          spec                   | Invalid   | /spec/a /spec/b       | /spec/a /spec/b       | true
          <nil>                  | Invalid   | /spec/b               | /spec/b               | true
          spec.ports[1].name     | Duplicate | /spec/ports/1         | /spec/ports/0         | true
          spec.ports[1].name     | Required  | /spec/ports/1         | /spec/ports/0         | false
          spec.mounts[0].name    | NotFound  | /spec/mounts          | /spec/mounts          | false
          metadata.labels[team]  | Invalid   | /metadata/labels/team | /metadata/labels/team | false
          spec.probe.tcp         | Invalid   | /spec/probe/tcp       |                       | true
          spec.probe.tcp         | Invalid   | /spec/a               |                       | true
          """)
  void findsTheLeastThatIsInTheWay(
      String field, String reason, String clashing, String expected, boolean mayRemove) {
    List<Fault> faults = List.of(Fault.of(field, "FieldValue" + reason));
    LeftoverRule rule = new LeftoverRule(id("Deployment/ns/a"), faults, List.of());

    List<Leftover> going =
        rule.inTheWay(
            without(List.of()).leftovers(),
            some ->
                Stream.of(clashing.split(" ", -1))
                        .allMatch(pointer -> without(some).result().at(pointer).isMissingNode())
                    ? List.of()
                    : faults);

    assertThat(
            String.join(" ", going.stream().map(each -> each.field().toString()).sorted().toList()))
        .isEqualTo(Objects.toString(expected, ""));
    assertThat(going.stream().allMatch(rule::mayRemove)).isEqualTo(mayRemove);
  }

  @ParameterizedTest
  @CsvSource({
    "Deployment/ns/a, /spec/a, true",
    "Deployment/ns/a, /spec/probe, false",
    "Deployment/ns/a, /spec/probe/http/path, false",
    "PersistentVolumeClaim/ns/a, /spec/a, false"
  })
  void leavesIgnoredFieldsAndVolumes(String object, String ignored, boolean mayRemove) {
    LeftoverRule rule =
        new LeftoverRule(id(object), List.of(), List.of(JsonPointer.compile(ignored)));

    assertThat(rule.mayRemove(leftoverAt("/spec/probe/http"))).isEqualTo(mayRemove);
  }

  @Test
  void removesFieldsAndItemsFromACopy() {
    JsonNode rest =
        Leftover.removeAll(
            List.of(leftoverAt("/spec/ports/0"), leftoverAt("/spec/ports/1/protocol")), LIVE);

    assertThat(rest.at("/spec/ports")).isEqualTo(yaml("[{port: 80}]"));
    assertThat(LIVE.at("/spec/ports")).hasSize(2);
  }

  private static Leftover leftoverAt(String field) {
    return without(List.of()).leftovers().stream()
        .filter(leftover -> leftover.field().toString().equals(field))
        .findFirst()
        .orElseThrow();
  }

  private static LocalApply without(List<Leftover> leftovers) {
    return new LocalApply(MANIFEST, LIVE, "ours", leftovers);
  }

  /** Through JSON, so that its numbers are of the types that the server's are. */
  static JsonNode yaml(String text) {
    return KubeJson.read(
            KubeJson.write(KubeJson.object().set("value", Yaml.KUBECTL.first(text, "test"))))
        .path("value");
  }
}
