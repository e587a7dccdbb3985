package dev.weir.services.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.values.yaml.Yaml;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiveStateTest {
  @ParameterizedTest
  @CsvSource({
    "deprecated.daemonset.template.generation, false",
    "autoscaling.alpha.kubernetes.io/behavior, false",
    "example.com/note, true"
  })
  void anAnnotationThatOnlyWholeObjectsHaveIsNoDrift(String key, boolean counts) {
    assertThat(!fingerprintOf(key + ": '1'").equals(fingerprintOf(""))).isEqualTo(counts);
  }

  private static String fingerprintOf(String annotations) {
    String object = "metadata: {generation: 1, annotations: {%s}}".formatted(annotations);
    return LiveState.of(Yaml.KUBECTL.first(object, "live.yaml"), "weir").fingerprint();
  }
}
