package dev.weir.services.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.values.manifest.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OtherShardsTest {
  private Instant now = Instant.EPOCH;
  private final OtherShards<Watch> others =
      new OtherShards<>(Query.all(ResourceType.SECRET, ""), Watch::new, _ -> false, () -> now);

  private static final class Watch implements OtherShards.Watch {
    private final Query query;
    private boolean isObserved;
    private boolean isClosed;

    Watch(Query query) {
      this.query = query;
    }

    @Override
    public boolean closeIfIdle() {
      isClosed |= !isObserved;
      return isClosed;
    }

    @Override
    public void close() {
      isClosed = true;
    }
  }

  @Test
  void aSingleWatchEndsOnceNobodyAsksOrObserves() {
    Watch asked = watchFor("asked");
    Watch observed = watchFor("observed");
    Watch unused = watchFor("unused");
    observed.isObserved = true;

    pass(70);
    watchFor("asked");
    pass(10);

    assertThat(List.of(asked, observed, unused))
        .filteredOn(watch -> watch.isClosed)
        .containsExactly(unused);
    assertThat(watchFor("unused").isClosed).isFalse();
  }

  @Test
  void aDependantDoesNotKeepTheWholeKindOpenAfterAPrune() {
    Watch whole = others.whole();
    assertThat(watchFor("base")).isSameAs(whole);
    whole.isObserved = true;
    pass(2);
    assertThat(whole.isClosed).isFalse();

    whole.isObserved = false;
    watchFor("base").isObserved = true;
    pass(0);

    assertThat(whole.isClosed).isTrue();
    assertThat(others.whole().isClosed).isFalse();
  }

  @Test
  void theWholeKindServesTheObjectsBeyond32WhileTheyAreAskedFor() {
    assertThat(IntStream.range(0, 32).mapToObj(i -> watchFor("app-" + i).query.name()))
        .doesNotContain("");

    Watch whole = watchFor("one-more");
    assertThat(whole.query.name()).isEmpty();
    pass(70);
    assertThat(whole.isClosed).isFalse();
    pass(10);

    assertThat(whole.isClosed).isTrue();
    assertThat(watchFor("one-more").query.name()).isEqualTo("one-more");
  }

  private Watch watchFor(String name) {
    return others.watchFor(new Key("team", name)).orElseThrow();
  }

  private void pass(int minutes) {
    now = now.plus(Duration.ofMinutes(minutes));
    others.closeUnused();
  }
}
