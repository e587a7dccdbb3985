package dev.weir.features.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.clients.kube.Impersonation;
import dev.weir.values.fault.WeirException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClaimMappingTest {
  private static final ClaimMapping PREFIXED = mapping("oidc:", Set.of());
  private static final ClaimMapping BARE = mapping("", Set.of());

  private static ClaimMapping mapping(String prefix, Set<String> onlyGroups) {
    return new ClaimMapping("email", prefix, "groups", prefix, onlyGroups);
  }

  @Test
  void prefixesTheUserAndOneGroupOrMany() {
    assertThat(PREFIXED.of(Map.of("email", "ann", "groups", List.of("a", "system:masters"))))
        .isEqualTo(new Impersonation("oidc:ann", List.of("oidc:a", "oidc:system:masters")));
    assertThat(PREFIXED.of(Map.of("email", "ann", "groups", "a")).groups())
        .containsExactly("oidc:a");
    assertThat(PREFIXED.of(Map.of("email", "ann")).groups()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "system:masters", " system:masters", "a ", "a\nb"})
  void refusesSuchAUserAndLeavesOutSuchAGroup(String name) {
    assertThatThrownBy(() -> BARE.of(Map.of("email", name))).isInstanceOf(WeirException.class);
    assertThat(BARE.of(Map.of("email", "ann", "groups", List.of(name, "a", 1))).groups())
        .containsExactly("a");
  }

  @Test
  void aPrefixMakesNoReservedNameAndIsNoName() {
    assertThatThrownBy(() -> mapping("sys", Set.of()).of(Map.of("email", "tem:admin")))
        .hasMessageContaining("system:");
    assertThatThrownBy(() -> mapping("system:", Set.of())).hasMessageContaining("reserves");
    assertThatThrownBy(() -> PREFIXED.of(Map.of("email", ""))).hasMessageContaining("'email'");
    assertThatThrownBy(() -> PREFIXED.of(Map.of("sub", "1"))).hasMessageContaining("'email'");
  }

  @Test
  void refusesAnAddressThatIsNotVerified() {
    for (Object verified : List.of(false, "false", 1)) {
      assertThatThrownBy(() -> BARE.of(Map.of("email", "ann", "email_verified", verified)))
          .hasMessageContaining("not verified");
    }
  }

  @Test
  void takesTooManyGroupsOnlyIfFewOfThemCount() {
    Map<String, Object> claims =
        Map.of("email", "ann", "groups", IntStream.range(0, 1001).mapToObj(n -> "g" + n).toList());

    assertThatThrownBy(() -> PREFIXED.of(claims)).hasMessageContaining("more than 1000 groups");
    assertThat(mapping("oidc:", Set.of("oidc:g7", "oidc:x")).of(claims).groups())
        .containsExactly("oidc:g7");
  }
}
