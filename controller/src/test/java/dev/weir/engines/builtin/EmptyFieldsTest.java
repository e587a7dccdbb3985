package dev.weir.engines.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.builtin.EmptyFields.Placeholders;
import dev.weir.values.yaml.JsonWriter;
import dev.weir.values.yaml.Yaml;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EmptyFieldsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration | webhooks: [{clientConfig: {caBundle: ""}}] | webhooks: [{clientConfig: {}}]
          apiregistration.k8s.io/v1 APIService | spec: {caBundle: "\\n", insecureSkipTLSVerify: false} | spec: {}
          v1 PersistentVolumeClaim | spec: {storageClassName: null, volumeName: ""} | spec: {}
          v1 Service | spec: {clusterIP: "", selector: {}, ports: [{port: 80, nodePort: 0}]} | spec: {ports: [{port: 80}]}
          v1 Service | spec: {ports: [{port: null, targetPort: null}]} | spec: {ports: [{port: 0, targetPort: 0}]}
          v1 ServiceAccount | secrets: [], imagePullSecrets: [null] | imagePullSecrets: [{}]
          v1 ConfigMap | data: {a: null, b: ""}, binaryData: null | data: {a: "", b: ""}
          v1 Pod | spec: {hostNetwork: false, containers: [{args: [null], resources: null}]} | spec: {containers: [{args: [""], resources: {}}]}
          v1 ResourceQuota | spec: {hard: {pods: null}} | spec: {hard: {pods: "0"}}
          apps/v1 Deployment | spec: {replicas: null, template: {metadata: {creationTimestamp: null}}} | spec: {template: {metadata: {}}}
          rbac.authorization.k8s.io/v1 ClusterRole | aggregationRule: {}, rules: [] | aggregationRule: {}
          rbac.authorization.k8s.io/v1 ClusterRole | aggregationRule: null, rules: [] | rules: []
          """)
  void leavesOutWhatIsAsGoodAsUnset(String kind, String written, String sent) {
    assertNormalized(kind, written, Placeholders.AS_WRITTEN, sent);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          v1 PersistentVolumeClaim | spec: {storageClassName: ""}
          v1 Pod | spec: {volumes: [{emptyDir: {}}], automountServiceAccountToken: false}
          v1 Secret | data: {a: "", b: null}
          apps/v1 Deployment | spec: {replicas: 0}
          networking.k8s.io/v1 NetworkPolicy | spec: {podSelector: {}, ingress: [{from: [{namespaceSelector: {}}]}]}
          scheduling.k8s.io/v1 PriorityClass | value: 0
          v1 Service | spec: {fieldOfTomorrow: "", structOfTomorrow: {name: null}}
          v1 Service | spec: {clusterIP: 0, ports: {}, selector: [], publishNotReadyAddresses: ""}
          apps/v2 Deployment | spec: {paused: false}
          example.com/v1 Service | metadata: {labels: {}}, spec: {clusterIP: ""}
          """)
  void keepsMeaningfulZerosAndWhatItDoesNotKnow(String kind, String written) {
    assertNormalized(kind, written, Placeholders.AS_WRITTEN, written);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          batch/v1 Job | spec: {template: {spec: {containers: [{name: a}]}}} | metadata: {}, spec: {template: {metadata: {}, spec: {containers: [{name: a, resources: {}}]}}}
          apps/v1 Deployment | spec: {replicas: 2} | metadata: {}, spec: {replicas: 2, strategy: {}, template: {metadata: {}, spec: {containers: null}}}
          v1 Service | spec: {ports: [{port: 80}]} | metadata: {}, spec: {ports: [{port: 80}]}
          rbac.authorization.k8s.io/v1 RoleBinding | metadata: {name: a} | metadata: {name: a}
          """)
  void addsAndRemovesOnlyPlaceholdersThatOverwriteNothing(String kind, String bare, String full) {
    assertNormalized(kind, bare, Placeholders.ADDED, full);
    assertNormalized(kind, full, Placeholders.REMOVED, bare);
  }

  @Test
  void anEmptyStructGetsTheFieldsThatFluxOwnsInIt() {
    assertNormalized(
        "batch/v1 Job",
        "spec: {podFailurePolicy: {}, template: {spec: {containers: [], securityContext: {}}}}",
        Placeholders.ADDED,
        """
        metadata: {}, spec: {podFailurePolicy: {rules: null},
          template: {metadata: {}, spec: {containers: [], securityContext: {}}}}
        """);
  }

  @Test
  void tellsWhatItLeftOutAndWhetherThatMerges() {
    ObjectNode pod = object("v1 Pod", "spec: {containers: [{env: null, args: []}]}");
    assertThat(EmptyFields.normalize(pod, Placeholders.ADDED))
        .map(field -> String.join(".", field.path()) + " " + field.written() + " " + field.merges())
        .containsExactly("spec.containers.0.env null true", "spec.containers.0.args [] false");
  }

  private static void assertNormalized(
      String kind, String written, Placeholders placeholders, String expected) {
    ObjectNode object = object(kind, written);
    EmptyFields.normalize(object, placeholders);
    assertThat(JsonWriter.COMPACT.write(object))
        .isEqualTo(JsonWriter.COMPACT.write(object(kind, expected)));
  }

  private static ObjectNode object(String kind, String fields) {
    String yaml = "{apiVersion: %s, %s}".formatted(kind.replace(" ", ", kind: "), fields);
    return (ObjectNode) Yaml.KUBECTL.first(yaml, "object.yaml");
  }
}
