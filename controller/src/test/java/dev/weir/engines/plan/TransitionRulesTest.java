package dev.weir.engines.plan;

import static dev.weir.engines.plan.LeftoverRuleTest.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.clients.kube.KubeJson;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransitionRulesTest {
  private static final JsonNode CRD =
      yaml(
          """
          spec:
            versions:
            - name: v1
              schema:
                openAPIV3Schema:
                  properties:
                    spec:
                      x-kubernetes-validations:
                      - {rule: self.zone == oldSelf.zone, message: pick once, fieldPath: .zone}
                      properties:
                        diskSize:
                          x-kubernetes-validations: [{rule: self >= oldSelf, messageExpression: a}]
                        shards:
                          items:
                            properties:
                              hashKey:
                                x-kubernetes-validations: [{rule: self == oldSelf, messageExpression: b}]
          """);

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          self == oldSelf                                              ; true
          oldSelf.zone==self.zone                                      ; true
          oldSelf == '' || self == oldSelf                             ; true
          size(oldSelf) > 0 ? self == oldSelf : true                   ; true
          has(self.zone) == has(oldSelf.zone)                          ; true
          !has(oldSelf.zone) || has(self.zone)                         ; true
          self.?zone.orValue('') == oldSelf.?zone.orValue('')          ; true
          !has(oldSelf.all) || oldSelf.all.all(each, each in self.all) ; false
          self == oldSelf || (oldSelf == 'small' && self == 'large')   ; false
          self >= oldSelf                                              ; false
          !has(oldSelf.size) || self.size >= oldSelf.size              ; false
          self == oldSelf || quantity(self).isGreaterThan(quantity(oldSelf)) ; false
          oldSelf.all(each, each in self)                              ; false
          !(oldSelf == 'low' && self == 'high')                        ; false
          self.status.ready || self.spec == oldSelf.spec               ; false
          """)
  void judgesARuleThatTheServerQuotes(String rule, boolean isImmutability) {
    assertThat(
            TransitionRules.of(MissingNode.getInstance(), "v1")
                .isImmutability(cause("spec", "failed rule: " + rule)))
        .isEqualTo(isImmutability);
  }

  @ParameterizedTest
  @CsvSource({
    "spec.zone, pick once, true",
    "spec.shards[0].hashKey, was a, true",
    "spec.diskSize, was 10, false",
    "spec.zone, a webhook says that an upgrade is under way, false"
  })
  void findsAWordedRuleInTheCrd(String field, String message, boolean isImmutability) {
    assertThat(TransitionRules.of(CRD, "v1").isImmutability(cause(field, message)))
        .isEqualTo(isImmutability);
  }

  @ParameterizedTest
  @CsvSource({
    "spec.diskSize, cannot be changed to less, true",
    "spec.shards[0].hashKey, cannot be changed, false",
    "spec.zone, a webhook says immutable, false"
  })
  void aRuleThatWeighsTheChangeIsALimitWhateverItSays(
      String field, String message, boolean isLimit) {
    assertThat(TransitionRules.of(CRD, "v1").isLimit(cause(field, message))).isEqualTo(isLimit);
  }

  private static JsonNode cause(String field, String message) {
    return KubeJson.object().put("field", field).put("message", "Invalid value: 1: " + message);
  }
}
