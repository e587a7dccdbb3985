package dev.weir.features.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ObjectNamesTest {

  @ParameterizedTest
  @CsvSource({
    "Deployment.apps/shop/web, apps, Deployment, shop, web",
    "Pod/shop/web-1.a, '', Pod, shop, web-1.a",
    "Namespace/shop, '', Namespace, '', shop",
    "ClusterRole.rbac.authorization.k8s.io/system:a b?, rbac.authorization.k8s.io, ClusterRole, '', system:a b?"
  })
  void readsWhatItWrites(String text, String group, String kind, String namespace, String name) {
    ObjectId id = new ObjectId(group, kind, namespace, name);
    assertThat(ObjectNames.parse(text)).isEqualTo(id);
    assertThat(ObjectNames.of(id)).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "web",
        "Pod/",
        "/shop/web",
        "Pod/shop/..",
        "Pod/../web",
        "Pod/shop/web/log",
        "Pod/shop/a%2Fb"
      })
  void refusesWhatWouldAddressSomethingElse(String text) {
    assertThatThrownBy(() -> ObjectNames.parse(text)).hasMessageContaining("names no object");
  }

  @Test
  void anyTextIsRefusedOrIsTheNameOfWhatItGives() {
    Random random = new Random(1);
    int read = 0;
    for (int round = 0; round < 5000; round++) {
      String text =
          random
              .ints(random.nextInt(9), 0, 8)
              .mapToObj(index -> "Kaa.//%é".substring(index, index + 1))
              .collect(Collectors.joining());
      try {
        assertThat(ObjectNames.of(ObjectNames.parse(text))).isEqualTo(text);
        read++;
      } catch (WeirException e) {
        assertThat(e).hasMessageContaining("names no object");
      }
    }
    assertThat(read).isGreaterThan(100);
  }
}
