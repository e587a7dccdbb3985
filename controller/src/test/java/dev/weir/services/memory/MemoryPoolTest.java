package dev.weir.services.memory;

import static dev.weir.services.memory.MemoryPool.State.TURNED_AWAY;
import static dev.weir.services.memory.MemoryPool.State.WAITING;
import static dev.weir.services.memory.MemoryPool.State.WORKING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.services.memory.MemoryPool.Share;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** In this pool a share is small up to 10, and the large ones have 280. */
class MemoryPoolTest {
  private Instant now = Instant.EPOCH;
  private final MemoryPool pool = new MemoryPool(320, () -> now);

  @Test
  void keepsRoomForSmallSharesWhileLargeOnesWait() {
    holding(280);
    Share large = holding(0);
    pool.request(large, 11, 22, 22);

    for (int i = 0; i < 4; i++) {
      holding(10);
    }

    assertThat(pool.stateOf(large)).isEqualTo(WAITING);
    assertThat(pool.tryRaise(holding(0), 1)).isFalse();
  }

  @Test
  void servesASmallRequestAheadOfAnOlderLargeOne() {
    holding(280);
    Share large = holding(0);
    Share leaving = holding(10);
    holding(10);
    holding(10);
    holding(10);
    Share small = holding(0);
    pool.request(large, 100, 100, 100);
    pool.request(small, 5, 5, 5);

    pool.lower(leaving, 0);

    assertThat(pool.stateOf(small)).isEqualTo(WORKING);
    assertThat(pool.stateOf(large)).isEqualTo(WAITING);
  }

  @Test
  void servesTheOldestLargeShareFirstAndLetsNoNewOnePass() {
    Share working = holding(200);
    Share older = holding(0);
    Share younger = holding(0);
    pool.request(younger, 150, 150, 150);
    pool.request(older, 150, 150, 150);
    assertThat(pool.tryRaise(holding(0), 20)).isFalse();

    pool.lower(working, 0);

    assertThat(pool.stateOf(older)).isEqualTo(WORKING);
    assertThat(pool.stateOf(younger)).isEqualTo(WAITING);
  }

  @Test
  void letsOthersPassARequestThatAHealthCheckBlocks() {
    Share checking = holding(100);
    Share blocked = holding(0);
    Share next = holding(0);
    pool.request(blocked, 250, 250, 250);
    pool.request(next, 50, 50, 50);
    assertThat(pool.stateOf(next)).isEqualTo(WAITING);

    pool.setIdle(checking, true);

    assertThat(pool.stateOf(blocked)).isEqualTo(WAITING);
    assertThat(pool.stateOf(next)).isEqualTo(WORKING);
  }

  @Test
  void letsOthersPassARequestThatHasWaitedLong() {
    holding(100);
    Share blocked = holding(0);
    Share next = holding(0);
    pool.request(blocked, 250, 250, 250);
    pool.request(next, 50, 50, 50);
    assertThat(pool.stateOf(next)).isEqualTo(WAITING);

    now = now.plus(MemoryPool.PATIENCE);

    assertThat(pool.stateOf(blocked)).isEqualTo(WAITING);
    assertThat(pool.stateOf(next)).isEqualTo(WORKING);
  }

  @Test
  void givesLessThanWantedIfTheRestIsWithAShareThatWaitsToo() {
    Share first = holding(100);
    Share second = holding(100);
    pool.request(first, 150, 280, 280);
    assertThat(pool.stateOf(first)).isEqualTo(WAITING);

    pool.request(second, 250, 250, 250);

    assertThat(pool.stateOf(first)).isEqualTo(WORKING);
    assertThat(pool.heldBy(first)).isEqualTo(180);
  }

  @Test
  void turnsTheYoungerAwayWhenTwoWaitForEachOther() {
    Share older = holding(100);
    Share younger = holding(100);
    Share bystander = holding(1);
    pool.request(bystander, 200, 200, 200);
    pool.request(younger, 200, 200, 200);
    pool.request(older, 200, 200, 200);
    assertThat(pool.stateOf(younger)).isEqualTo(TURNED_AWAY);

    pool.lower(younger, 0);

    assertThat(pool.stateOf(older)).isEqualTo(WORKING);
    assertThat(pool.stateOf(bystander)).isEqualTo(WAITING);
  }

  @Test
  void admitsNoNewcomerWhileOlderSharesAreShortOfWhatEachOtherHold() {
    Share older = holding(100);
    Share younger = holding(100);
    Share working = holding(80);
    Share newcomer = holding(0);
    pool.request(newcomer, 50, 50, 50);
    pool.request(older, 200, 200, 200);
    pool.request(younger, 200, 200, 200);

    pool.lower(working, 0);

    assertThat(pool.stateOf(younger)).isEqualTo(TURNED_AWAY);
    assertThat(pool.stateOf(newcomer)).isEqualTo(WAITING);
  }

  private Share holding(long bytes) {
    Share share = pool.open(() -> {});
    assertThat(pool.tryRaise(share, bytes)).isTrue();
    return share;
  }
}
