package dev.weir.services.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.values.fault.WeirException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class BatchedReadsTest {
  private final BatchedReads<String, String, Set<String>> reads = new BatchedReads<>();
  private final List<Set<String>> sent = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Boolean> inFlight = new CompletableFuture<>();
  private final CompletableFuture<Boolean> answered = new CompletableFuture<>();

  @Test
  void thoseWhoAskDuringAReadShareTheNextAndNeverGetThatOne() throws Exception {
    FutureTask<Set<String>> first = startSlowRead();
    FutureTask<Set<String>> second = queue("b");
    FutureTask<Set<String>> third = queue("c");

    answered.complete(true);

    assertThat(first.get()).containsExactly("slow");
    assertThat(second.get()).isEqualTo(third.get()).containsExactlyInAnyOrder("b", "c");
    assertThat(sent).hasSize(2);
  }

  @Test
  void anotherKeyNeitherWaitsNorShares() {
    var _ = startSlowRead();
    var _ = queue("b");

    assertThat(reads.read("other", "c", this::request)).containsExactly("c");

    answered.complete(true);
  }

  @Test
  void aQuestionThatIsRefusedFailsNoOther() throws Exception {
    var _ = startSlowRead();
    FutureTask<Set<String>> good = queue("b");
    FutureTask<Set<String>> bad = queue("bad");

    answered.complete(true);

    assertThat(good.get()).containsExactly("b");
    assertThatThrownBy(bad::get).hasCauseInstanceOf(WeirException.class);
  }

  @Test
  void aLoneFailureIsNotSentAgain() {
    assertThatThrownBy(() -> reads.read("key", "bad", this::request)).hasMessage("refused");

    assertThat(sent).hasSize(1);
    assertThat(reads.read("key", "b", this::request)).containsExactly("b");
  }

  private Set<String> request(Set<String> questions) {
    sent.add(Set.copyOf(questions));
    if (questions.contains("bad")) {
      throw new WeirException("refused");
    }
    if (questions.contains("slow")) {
      inFlight.complete(true);
      answered.join();
    }
    return Set.copyOf(questions);
  }

  private FutureTask<Set<String>> startSlowRead() {
    FutureTask<Set<String>> task = new FutureTask<>(() -> reads.read("key", "slow", this::request));
    Thread.ofPlatform().daemon().start(task);
    inFlight.join();
    return task;
  }

  /** Returns once the caller waits, for its turn or for its batch's answer. */
  private FutureTask<Set<String>> queue(String question) {
    FutureTask<Set<String>> task =
        new FutureTask<>(() -> reads.read("key", question, this::request));
    Thread caller = Thread.ofPlatform().daemon().start(task);
    while (caller.getState() != Thread.State.BLOCKED && caller.getState() != Thread.State.WAITING) {
      Thread.onSpinWait();
    }
    return task;
  }
}
