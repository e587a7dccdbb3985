package dev.weir.features.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.clients.kube.Impersonation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SessionsTest {
  private Instant now = Instant.EPOCH;
  private final Sessions sessions = new Sessions(Duration.ofHours(1), 100_000, () -> now);

  private String open(String user) {
    return sessions.open(new Impersonation(user, List.of()));
  }

  @Test
  void aSessionEndsAfterItsLifeHoweverMuchItIsUsed() {
    String id = open("ann");

    now = now.plusSeconds(3599);
    assertThat(sessions.find(id)).isPresent();
    now = now.plusSeconds(1);
    assertThat(sessions.find(id)).isEmpty();
  }

  @Test
  void oneUserPushesOutOnlyTheirOwnSessions() {
    String others = open("bob");
    List<String> own = IntStream.range(0, 100).mapToObj(_ -> open("ann")).toList();

    assertThat(sessions.find(others)).isPresent();
    assertThat(own)
        .filteredOn(id -> sessions.find(id).isPresent())
        .isEqualTo(own.subList(100 - Sessions.MOST_OF_ONE_USER, 100));
  }

  @Test
  void theOldestEndWhenItIsFull() {
    List<String> ids = IntStream.range(0, 100).mapToObj(n -> open("user" + n)).toList();

    assertThat(ids).filteredOn(id -> sessions.find(id).isPresent()).isEqualTo(ids.subList(50, 100));
  }
}
