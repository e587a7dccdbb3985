package dev.weir.clients.kube;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeenVersionsTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "nothing happened,                    100 a=90, 100 a=90,       false",
    "objects changed and came,            100 a=90, 120 a=110 b=115, false",
    "an object went,                      100 a=90, 120,            false",
    "the first list,                      '',       120 a=90,       false",
    "the list is older,                   100 a=40, 50 a=40,        true",
    "overtaken but an object is older,    100 a=90, 500 a=40,       true",
    "overtaken but a deleted one is back, 100 a=90, 500 a=90 b=40,  true",
    "versions without an order,           x a=y,    w a=v,          false"
  })
  void aRestoreShowsInTheNextList(String name, String seen, String listed, boolean isUndone) {
    assertThat(parse(seen).isUndoneBy(parse(listed), Set.of())).as(name).isEqualTo(isUndone);
  }

  @Test
  void anOldObjectThatTheQueryLackedIsNoSignOfARestore() {
    SeenVersions seen = parse("100 a=90");

    assertThat(seen.isUndoneBy(parse("500 a=90 b=40"), Set.of("b"))).isFalse();
    assertThat(seen.isUndoneBy(parse("500 a=30 b=40"), Set.of("b"))).isTrue();
  }

  private static SeenVersions parse(String text) {
    SeenVersions versions = new SeenVersions();
    for (String word : text.split(" ", -1)) {
      String[] parts = word.split("=", -1);
      if (parts.length == 1) {
        versions.reach(new ResourceVersion(word));
      } else {
        versions.put(parts[0], new ResourceVersion(parts[1]));
      }
    }
    return versions;
  }
}
