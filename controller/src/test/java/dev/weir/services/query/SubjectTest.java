package dev.weir.services.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubjectTest {
  @ParameterizedTest
  @CsvSource({
    "deploy/web, '', own, false",
    "deploy web, shop, shop, true",
    "deploy/shop/web, '', shop, true",
    "deploy/shop/web, shop, shop, true"
  })
  void readsANameAsKubectlDoes(String words, String given, String namespace, boolean isPlaced) {
    assertThat(Subject.parse(List.of(words.split(" ", -1)), given, "own"))
        .isEqualTo(new Subject("deploy", namespace, "web", isPlaced));
  }

  @ParameterizedTest
  @CsvSource({
    "web, KIND/NAME",
    "deploy/, KIND/NAME",
    "a/b/c/d, KIND/NAME",
    "deploy/x/web, drop -n"
  })
  void saysHowToWriteIt(String text, String advice) {
    assertThatThrownBy(() -> Subject.parse(List.of(text), "shop", "own"))
        .hasMessageContaining(advice);
  }
}
