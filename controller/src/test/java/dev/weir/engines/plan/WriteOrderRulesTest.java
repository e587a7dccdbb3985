package dev.weir.engines.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteOrderRulesTest {
  private static final Map<String, String> GROUPS =
      Map.of(
          "Role",
          "rbac.authorization.k8s.io",
          "PriorityClass",
          "scheduling.k8s.io",
          "Ingress",
          "networking.k8s.io");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          RoleBinding/ns/b | Role/ns/reader        | roles "reader" not found                  | true
          RoleBinding/ns/b | Role/ns/reader        | is attempting to grant RBAC permissions   | true
          RoleBinding/ns/b | Role/ns/reader        | cannot change roleRef                     | false
          RoleBinding/ns/b | Role/ns/writer        | roles "reader" not found                  | false
          RoleBinding/ns/b | Role/other/reader     | roles "reader" not found                  | false
          Pod/ns/p         | ServiceAccount/ns/web | serviceaccount "web" not found            | true
          Pod/ns/p         | ServiceAccount/ns/web | serviceaccount "web-2" not found          | false
          Pod/ns/p         | ConfigMap/ns/web      | serviceaccount "web" not found            | false
          Pod/ns/p         | PriorityClass/high    | no PriorityClass with name high was found | true
          Pod/ns/p         | ResourceQuota/ns/cpu  | exceeded quota: cpu, requested: cpu=2     | true
          Pod/ns/p         | LimitRange/ns/limits  | maximum cpu usage per Container is 1      | true
          Pod/ns/p         | LimitRange/ns/limits  | spec.containers: Required value           | false
          Pod/ns/p         | RoleBinding/ns/b      | User "system:serviceaccount:ns:me" cannot | true
          Pod/ns/p         | RoleBinding/ns/b      | User "system:serviceaccount:ns:it" cannot | false
          """)
  void tellsWhatARefusedObjectNeeds(String refused, String other, String refusal, boolean needs) {
    String binding = "roleRef: {kind: Role, name: reader}, subjects: [{name: me}]";

    assertThat(PrerequisiteRule.needs(object(refused, binding), refusal, object(other, binding)))
        .isEqualTo(needs);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Service/ns       | spec: {ports: [{nodePort: 1}]}  | spec: {ports: [{nodePort: 2}, {nodePort: 1}]} | already allocated | true
          Service/ns       | spec: {ports: [{nodePort: 1}]}  | spec: {ports: [{nodePort: 2}]}  | already allocated | false
          Service/ns       | spec: {ports: [{nodePort: 1}]}  | spec: {ports: [{nodePort: 1}]}  | Required value    | false
          Service/ns       | spec: {ports: [{port: 1}]}      | spec: {ports: [{port: 1}]}      | already allocated | false
          Service/ns       | spec: {healthCheckNodePort: 1}  | spec: {ports: [{nodePort: 1}]}  | already allocated | true
          Service/ns       | spec: {clusterIPs: [a, b]}      | spec: {clusterIP: b}            | already allocated | true
          Service/ns       | spec: {clusterIP: None}         | spec: {clusterIP: None}         | already allocated | false
          PriorityClass    | globalDefault: true             | globalDefault: true             | already marked as default | true
          PriorityClass    | globalDefault: false            | globalDefault: true             | already marked as default | false
          Ingress/ns | spec: {rules: [{host: h, http: {paths: [{path: /}]}}]} | spec: {rules: [{host: h, http: {paths: [{}]}}]} | already defined in ingress ns/old   | true
          Ingress/ns | spec: {rules: [{host: h, http: {paths: [{path: /}]}}]} | spec: {rules: [{host: h, http: {paths: [{}]}}]} | already defined in ingress ns/old-2 | false
          """)
  void tellsWhoHoldsAValue(String kind, String held, String asked, String refusal, boolean blocks) {
    ObjectNode holder = object(kind + "/old", held);
    ObjectNode manifest = object(kind + "/new", asked);

    assertThat(ExclusiveValues.blocks(holder, manifest, refusal)).isEqualTo(blocks);
    assertThat(ExclusiveValues.overlap(holder, ExclusiveValues.without(manifest, List.of(holder))))
        .isFalse();
  }

  private static ObjectNode object(String name, String fields) {
    ObjectNode object = new FakeCluster().add(name, fields);
    String group = GROUPS.get(object.path("kind").asText());
    return group == null ? object : object.put("apiVersion", group + "/v1");
  }
}
