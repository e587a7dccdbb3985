package dev.weir.clients.helmrepo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.yaml.JsonWriter;
import dev.weir.values.yaml.Yaml;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HelmIndexTest {
  private static final String INDEX =
      """
      entries:
        empty:
        app:
          - {version: 2.0.0-rc.1, urls: [rc]}
          - {version: 1.10.0+a, urls: [older], created: "2026-01-01T10:00:00+02:00"}
          - {version: 1.10.0+b, urls: [later, second], created: "2026-01-01T09:00:00.123456789Z"}
          - {version: 1.9.0, urls: [nine], dependencies: [{version: 7.0.0, urls: [nested]}]}
          - {version: "1.11", urls: [short]}
          - {version: 3.0.0}
          - {version: nonsense, urls: [invalid]}
          - null
      apiVersion: v1
      """;

  private static HelmIndex read(String text) {
    return HelmIndex.read(new ByteArrayInputStream(text.getBytes(UTF_8)), Limits.DEFAULT);
  }

  @Test
  void choosesVersionsAsFluxDoesInYamlAndJson() {
    for (String text :
        List.of(INDEX, JsonWriter.COMPACT.write(Yaml.KUBECTL.first(INDEX, "index")))) {
      HelmIndex index = read(text);
      assertThatThrownBy(() -> index.find("app", "3.0.0")).hasMessageContaining("no 'app' chart");
      assertThatThrownBy(() -> index.find("app", "nonsense")).isInstanceOf(WeirException.class);
      assertThat(List.of("", "*", "<1.10.0", "1.10.0+a", "1.11", ">=1.0.0-0"))
          .map(range -> index.find("app", range).url())
          .containsExactly("later", "later", "nine", "older", "short", "rc");
    }
  }

  @Test
  void readsAnIndexPastTheParsersOwnLimitWithEmojiAtEveryOffset() {
    StringBuilder text = new StringBuilder("apiVersion: v1\nentries:\n  app:\n");
    for (int i = 0; i < 12_000; i++) {
      text.append(
          "  - version: 1.0.%d\n    urls: [u]\n    description: %s🚀\n"
              .formatted(i, "x".repeat(200 + i % 97)));
    }
    assertThat(read(text.toString()).find("app", "").version()).isEqualTo("1.0.11999");
  }

  @Test
  void refusesWhatIsNotAnIndexWithoutQuotingIt() {
    assertThatThrownBy(() -> read("")).hasMessageContaining("no apiVersion");
    assertThatThrownBy(() -> read("apiVersion: v1\nhush: [\n"))
        .hasMessageContaining("not valid YAML")
        .hasMessageNotContaining("hush");
  }

  @Test
  void aDamagedIndexIsReadOrRefusedButNeverCrashes() {
    Random random = new Random(3);
    String noise = "{}[]:-,&*!\"'\n \t?|\0";
    int refused = 0;
    for (int i = 0; i < 500; i++) {
      StringBuilder text = new StringBuilder(INDEX);
      text.setCharAt(random.nextInt(text.length()), noise.charAt(random.nextInt(noise.length())));
      try {
        read(text.toString());
      } catch (WeirException _) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1, 499);
  }
}
